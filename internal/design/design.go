// Package design reads a study's design from its sample sheet: what is to be
// learned, which samples belong together, and which are held out in turn.
package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

const leastSamples = 3

// Spec names the columns that a design is read from.
type Spec struct {
	Targets   []string
	Task      data.Task
	Group     string // a column, NoGroup, or empty to have it inferred
	Folds     FoldSpec
	Confounds []string
	Levels    []string // whose levels are prepared whole
	By        string   // for whose levels the scores are given too
}

// GroupColumn returns the column of the groups, if any. Folds of subjects, runs or sessions are groups too.
func (s Spec) GroupColumn() string {
	switch {
	case strings.EqualFold(s.Group, NoGroup):
		return ""
	case s.Group == "" && namesGroups(s.Folds.Column):
		return s.Folds.Column
	}
	return s.Group
}

// Design is what is learned from a set, if anything, and how that is validated.
type Design struct {
	Spec       Spec // with a column of repeated subjects as its Group, if that was inferred
	Target     targets.Target
	Groups     *Groups
	GroupCount int // before duplicates joined any; 0 if each sample stands alone
	Confounds  []Confound
	By         targets.Levels
	Plan       *Plan   // nil without a target
	Duplicates [][]int // sets of identical samples
	Unscored   []int   // samples that lack too much to be predicted
	Filled     int     // the missing values of the features that are learned from
	Notes      words.Notes
}

// New reads a design, and so finds what is wrong with a sheet before the costly work starts.
// It needs none of the set's values.
func New(set *data.Set, spec Spec) (d Design, err error) {
	if samples := len(set.IDs); samples < leastSamples {
		return d, fmt.Errorf("validation needs at least %d samples, and there are %d; add samples, or widen --where", leastSamples, samples)
	}
	if d.Spec = spec; spec.Targets != nil {
		if d.Target, err = targets.Read(set.Sheet, spec.Targets, spec.Task); err != nil {
			return d, err
		}
	}
	if d.By, err = readBy(set.Sheet, spec.By); err != nil {
		return d, err
	}
	if d.Groups, err = readGroups(set, spec.GroupColumn(), spec.Levels); err != nil {
		return d, err
	}
	asked := d.Groups.Column
	if spec.Targets != nil {
		if d, err = d.planned(set); err != nil {
			return d, err
		}
	}
	if d.Groups.Column != "" {
		d.GroupCount = len(d.Groups.Names)
	}
	if parts := d.Groups.Parts; parts != nil {
		d.Notes = d.Notes.With(words.Remark, "Preparation ties together samples of different %s, so each group that is held out is a whole %s.", data.Quote(parts.Column), d.Groups.Column)
	} else if d.Groups.Column != asked {
		d.Notes = d.Notes.With(words.Remark, "Samples of the same %s count as one group.", d.Groups.Column)
	}
	if d.Confounds, err = readConfounds(set.Sheet, spec.Confounds, d.Groups); err != nil || d.Plan == nil {
		return d, err
	}
	d.Notes = slices.Concat(d.Notes, d.partedRepeats(set.Sheet))
	return d, stratify(&d.Plan.Nesting, set.Sheet, d.Confounds)
}

// planned settles what is held out whole, and makes the folds. Without a word on groups or folds,
// repeated subjects are an error. With folds, they become the groups if the folds can keep them whole.
func (d Design) planned(set *data.Set) (_ Design, err error) {
	regroup := func(column string) bool {
		groups, err := readGroups(set, column, d.Spec.Levels)
		if err != nil {
			return false
		}
		plan, err := NewPlan(set.Sheet, d.Target, groups, d.Spec.Folds)
		if err == nil {
			d.Groups, d.Plan = groups, plan
		}
		return err == nil
	}
	if d.Spec.Group == "" {
		switch repeated := repeated(set.Sheet, d.Groups, d.Target); {
		case repeated == "":
		case d.Spec.Folds.Column == "" && d.Spec.Folds.Count == 0:
			return d, errRepeats(set.Sheet, repeated, "would give each other's answers away; hold them out together")
		case regroup(repeated):
			d.Spec.Group = repeated // so that the model keeps the column, and adding samples needs it
		}
	}
	if d.Plan == nil {
		if d.Plan, err = NewPlan(set.Sheet, d.Target, d.Groups, d.Spec.Folds); err != nil {
			return d, err
		}
	}
	// Where the target belongs to whole sites, tuning must not meet a site on both sides either.
	if column := d.Spec.Folds.Column; column != "" && d.Plan.Nesting.Group == column && d.Groups.Column != column {
		regroup(column)
	}
	return d, nil
}

func errRepeats(sheet *data.Sheet, column, harmAndRemedy string) error {
	return fmt.Errorf("%s: column %s has repeats, and such samples %s with --group %s, or give --group %s if they are independent",
		cmp.Or(sheet.Path, "sample sheet"), data.Quote(column), harmAndRemedy, words.Shell(column), NoGroup)
}

// UnitNames returns the name of each sample's unit of evidence, or nil if each sample stands alone.
func (d Design) UnitNames() []string {
	column, of := d.Plan.Unit()
	if column == "" && len(d.Plan.UnitNames) == len(of) {
		return nil
	}
	return data.Pick(d.Plan.UnitNames, of)
}

// partedRepeats warns of what the folds part though they should not. Other groups may be
// meant, such as runs of known subjects, unless a subject's label is its answer.
func (d Design) partedRepeats(sheet *data.Sheet) (notes words.Notes) {
	if strings.EqualFold(d.Spec.Group, NoGroup) {
		return nil
	}
	column := repeated(sheet, d.Groups, d.Target)
	members := levels(sheet, column)
	if column == "" || !slices.ContainsFunc(members, d.Plan.cuts) || d.Spec.Group != "" && !folds.MostlyUniform(members, d.Target.Kind().Numbers()) {
		return nil
	}
	return notes.WithGrave(words.Warning, "the folds part samples of the same "+Noun(column)+", which makes it optimistic",
		"The folds part samples of the same %s, so the score is optimistic for a new one. Give --group %s to hold them out together.", column, words.Shell(column))
}

// WithDuplicates names sets of identical samples, and makes each one group. Our own
// folds are made again; folds that the user chose are left as they are. If a block
// is named, the samples are identical only there.
func (d Design) WithDuplicates(set *data.Set, duplicates [][]int, block string) (_ Design, err error) {
	if len(duplicates) == 0 {
		return d, nil
	}
	where := ""
	if d.Duplicates = slices.Concat(d.Duplicates, duplicates); block != "" {
		where = " in block " + block
	}
	const named = 3
	list := func(samples []int) string { return data.List(data.Pick(set.IDs, samples)) }
	for _, copies := range duplicates[:min(named, len(duplicates))] {
		d.Notes = d.Notes.WithGrave(words.Caution, "some samples are copies of others"+where, "Samples %s are identical%s: duplicates count as one group.", list(copies), where)
	}
	if more := len(duplicates) - named; more > 0 {
		d.Notes = d.Notes.With(words.Remark, "The summary lists %d more sets of duplicates.", more)
	}
	switch d.Groups = d.Groups.Join(duplicates); {
	case len(d.Groups.Names) < 2:
		err = fmt.Errorf("samples %s are identical, and such copies link all the groups, so none can be held out; remove the copies", list(duplicates[0]))
	case d.Plan == nil:
	case len(duplicates) <= 2 && len(set.IDs)-len(slices.Concat(duplicates...))+len(duplicates) == 2:
		err = fmt.Errorf("there are only two distinct samples, since %s are identical, so holding one out leaves nothing to learn from; check the files, or add samples", list(duplicates[0]))
	case d.Spec.Folds.Column != "" && slices.ContainsFunc(duplicates, d.Plan.cuts):
		d.Notes = d.Notes.WithGrave(words.Warning, "copies of a sample are both learned from and tested, which makes it optimistic",
			"The score is optimistic: column %s puts the identical samples %s in different folds. Drop a copy, or leave out --folds.",
			d.Spec.Folds.Column, list(duplicates[slices.IndexFunc(duplicates, d.Plan.cuts)]))
	default:
		if d.Plan, err = NewPlan(set.Sheet, d.Target, d.Groups, d.Spec.Folds); err != nil {
			return d, fmt.Errorf("identical samples, such as %s, count as one: %w", list(duplicates[0]), err)
		}
		err = stratify(&d.Plan.Nesting, set.Sheet, d.Confounds)
	}
	return d, err
}
