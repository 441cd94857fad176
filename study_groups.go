package sigspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/words"
)

// readGroups settles what is held out whole. Without a word on groups or folds, repeated
// subjects are an error. With folds, they become the groups if the folds can keep them whole.
func (s *study) readGroups(options Study) (err error) {
	if s.groups, err = design.ReadGroups(s.set, options.groupColumn(), s.chain.Levels()); err != nil || s.target.Names == nil {
		return err
	}
	if repeated := design.Repeated(s.set.Sheet, s.groups, s.target); repeated != "" && options.Group == "" {
		if options.Folds == "" {
			return fmt.Errorf("%s: column %s has repeats, and such samples would give each other's answers away; hold them out together with --group %s, or give --group %s if they are independent",
				cmp.Or(s.set.Sheet.Path, "sample sheet"), data.Quote(repeated), words.Shell(repeated), design.NoGroup)
		}
		if s.tryGroups(repeated) {
			s.asked.stated().Group = repeated // so that the model keeps the column, and adding samples needs it
		}
	}
	if s.folds.Column == "" {
		return nil
	}
	// Where the target belongs to whole sites, tuning must not meet a site on both sides either.
	plan, err := design.NewPlan(s.set.Sheet, s.target, s.groups, s.folds)
	if err == nil && plan.Nesting.Group == s.folds.Column {
		s.tryGroups(s.folds.Column)
	}
	return err
}

// tryGroups makes a column's levels the groups, if the folds allow that.
func (s *study) tryGroups(column string) bool {
	groups, err := design.ReadGroups(s.set, column, s.chain.Levels())
	if err == nil {
		_, err = design.NewPlan(s.set.Sheet, s.target, groups, s.folds)
	}
	if err == nil {
		s.groups, s.inferred = groups, s.inferred || column != s.groups.Column
	}
	return err == nil
}

// describeGroups says what is held out whole, where that is not what was asked for,
// and what the folds part though they should not.
func (s *study) describeGroups(summary *Summary) {
	asked := s.asked.study().Group
	if summary.Group = s.groups.Column; summary.Group != "" {
		summary.Groups = len(s.groups.Names)
	}
	if parts := s.groups.Parts; parts != nil {
		summary.note("Preparation ties together samples of different %s, so each group that is held out is a whole %s.", data.Quote(parts.Column), s.groups.Column)
	} else if s.inferred {
		summary.note("Samples of the same %s count as one group.", summary.Group)
	}
	if s.target.Names == nil || strings.EqualFold(asked, design.NoGroup) {
		return
	}
	// Other groups may be meant, such as runs of known subjects, unless a subject's label is its answer.
	repeated := design.Repeated(s.set.Sheet, s.groups, s.target)
	members := design.Levels(s.set.Sheet, repeated)
	if repeated != "" && slices.ContainsFunc(members, s.plan.Cuts) && (asked == "" || folds.MostlyUniform(members, s.target.Kind().Numbers())) {
		summary.Warnings = append(summary.Warnings, fmt.Sprintf(
			"The folds part samples of the same %s, so the score is optimistic for a new one. Give --group %s to hold them out together.", repeated, words.Shell(repeated)))
	}
}
