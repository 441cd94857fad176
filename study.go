package sigspace

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/internal/design"
	"example.org/sigspace/learn"
	"example.org/sigspace/validate"
)

// study is a set's design: what is learned, if anything, and how it is validated.
type study struct {
	groups  *design.Groups
	target  *design.Target // nil without one, as are the rest
	request design.Folds
	plan    *design.Plan
}

// readStudy finds what is wrong with the sheet before the costly work starts.
func readStudy(set *Set, options Study) (s *study, err error) {
	s = &study{}
	if s.groups, err = design.ReadGroups(set, options.Group); err != nil || options.Target == "" {
		return s, err
	}
	if s.target, err = design.ReadTarget(set.Sheet, options.Target, options.Task); err != nil {
		return nil, err
	}
	s.request, _ = design.ParseFolds(options.Folds, options.Seed)
	s.plan, err = design.NewPlan(set.Sheet, s.target, s.groups, s.request)
	return s, err
}

// validate fits the learner to all samples and within each fold.
func (s *study) validate(ctx context.Context, space *signalSpace, learner learn.Learner) (*validate.Result, error) {
	if err := s.keepDuplicatesTogether(space); err != nil {
		return nil, err
	}
	problem := learn.Problem{Gram: space.G, Target: s.target.Target, Groups: space.groups.Of, Seed: s.request.Seed}
	return validate.Run(ctx, learner, problem, s.plan.Splits)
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
		space.summary.Warnings = append(space.summary.Warnings, fmt.Sprintf(
			"The score is optimistic: column %s puts the identical samples %s in different folds. Drop a copy, or leave out --folds.",
			s.request.Column, space.list(space.duplicates[cut])))
	}
	return nil
}

// report adds a validated model, and the evidence about it, to a result.
func (s *study) report(r *Result, name string, validated *validate.Result) {
	target, model := s.target, validated.Model
	r.Model.saved.Task, r.Model.saved.Classes, r.Model.saved.head = target.Task, target.ClassNames, model.Head
	learned := &Learned{
		Target: target.Name, Task: target.Task, Classes: target.ClassNames,
		Model: name, Decay: new(model.Decay), EffectiveParameters: validate.Defined(model.EffectiveParameters),
		Validation: s.plan.Scheme, Folds: len(s.plan.Splits),
	}
	learned.CV, learned.Chance = validate.Score(target.Target, validated.HeldOut)
	learned.TrainingFit, _ = validate.Score(target.Target, validated.Training)
	r.Summary.Learned, r.Summary.Notes = learned, slices.Concat(r.Summary.Notes, s.plan.Notes, model.Notes)

	r.HeldOut, r.TrainingFit = s.outcomes(r.ids, validated.HeldOut), s.outcomes(r.ids, validated.Training)
	for i, fold := range validated.HeldOut.Folds {
		r.HeldOut[i].Fold = s.plan.Splits[fold].Name
	}
}

func (s *study) outcomes(ids []string, p validate.Predictions) []Outcome {
	outcomes := make([]Outcome, len(p.Samples))
	for row, i := range p.Samples {
		outcomes[row] = Outcome{ID: ids[i], Predicted: decide(p.Outputs.Row(row), s.target.ClassNames)}
		if s.target.IsClass() {
			outcomes[row].Observed.Class = s.target.ClassNames[s.target.Labels[i]]
		} else {
			outcomes[row].Observed.Number = s.target.Values.At(i, 0)
		}
	}
	return outcomes
}
