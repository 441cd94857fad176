package sigspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/internal/design"
	"example.org/sigspace/learn"
	"example.org/sigspace/validate"
)

// study is a set's design: what is learned, and how it is validated.
type study struct {
	target   *design.Target
	groups   *design.Groups
	request  design.Folds
	plan     *design.Plan
	warnings []string
}

// Fit learns the target from all samples of the set, and cross-validates the
// whole procedure, tuning included. It reads the values three times, and all
// else costs nothing per feature. The model's alarm uses the set while it is open.
func Fit(ctx context.Context, set *Set, options FitOptions) (*Result, error) {
	if err := cmp.Or(options.Check(), checkSize(set)); err != nil {
		return nil, err
	}
	study, err := readStudy(set, options)
	if err != nil {
		return nil, err
	}
	space, err := newSignalSpace(ctx, set, study.groups)
	if err != nil {
		return nil, err
	}
	if err := study.keepDuplicatesTogether(space); err != nil {
		return nil, err
	}
	learner, _ := options.learner()
	problem := learn.Problem{Gram: space.G, Target: study.target.Target, Groups: space.groups.Of, Seed: options.Seed}
	validated, err := validate.Run(ctx, learner, problem, study.plan.Splits)
	if err != nil {
		return nil, err
	}
	model, err := space.newModel(ctx, validated.Model.Dual)
	if err != nil {
		return nil, err
	}
	options.Task, options.Model = study.target.Task, cmp.Or(options.Model, Ridge)
	model.saved.Options, model.saved.Classes, model.saved.head = options, study.target.ClassNames, validated.Model.Head
	model.saved.Maps = mapNames(study.target, validated.Model)
	return newResult(model, space, study, validated), nil
}

// readStudy finds what is wrong with the sheet before the costly work starts.
func readStudy(set *Set, options FitOptions) (s *study, err error) {
	s = &study{}
	s.request, _ = design.ParseFolds(options.Folds, options.Seed)
	if s.target, err = design.ReadTarget(set.Sheet, options.Target, options.Task); err != nil {
		return nil, err
	}
	if s.groups, err = design.ReadGroups(set, options.Group); err != nil {
		return nil, err
	}
	s.plan, err = design.NewPlan(set.Sheet, s.target, s.groups, s.request)
	return s, err
}

// keepDuplicatesTogether makes our own folds again if they might cut a set of
// copies. Folds that the user chose are left as they are.
func (s *study) keepDuplicatesTogether(space *signalSpace) (err error) {
	if len(space.duplicates) == 0 {
		return nil
	}
	if s.request.Column == "" {
		s.plan, err = design.NewPlan(space.set.Sheet, s.target, space.groups, s.request)
		return err
	}
	if cut := slices.IndexFunc(space.duplicates, s.plan.Cuts); cut >= 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("The score is optimistic: column %s puts the identical samples %s in different folds. Drop a copy, or leave out --folds.",
			s.request.Column, space.list(space.duplicates[cut])))
	}
	return nil
}

func mapNames(target *design.Target, model *learn.Model) []string {
	switch {
	case model.Forms != nil:
		return model.Forms
	case target.Task == Regress:
		return []string{target.Name}
	}
	// Two classes share one map, which points to the second.
	return target.ClassNames[target.Classes-model.Dual.Rows:]
}
