// Package validate cross-validates any learner, and says how sure its scores are.
package validate

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// Above this many samples a fit keeps every core busy by itself, and each one
// running beside it would hold several more copies of the Gram matrix.
const sideBySideSamples = 3000

var errNoNumber = errors.New("rounding has left the model without predictions; give a larger --decay, or leave it out to have it tuned")

// Job is a validation: what learns which target, on which splits. No two splits
// may hold out the same sample.
type Job struct {
	*Samples
	Learner learn.Learner
	Target  targets.Target
	Splits  []folds.Split
	Nesting folds.Nesting
	// Unscored samples are learned from, but their held-out predictions do not count.
	Unscored []int
}

// Judge returns the outputs of a model on a fold's views, as they are scored: the
// largest is the class that is decided on.
func Judge(model *learn.Fit, views []gram.Fold) *data.Matrix {
	return model.Decide(model.PredictFold(views))
}

// Workers is the number of fits to run at a time, of so many.
func (s *Samples) Workers(fits int) int {
	if s.Prep.Learned() { // each fold would hold a copy of the data
		return 1
	}
	return s.learners(fits)
}

// learners is Workers for fits that hold no copy of the data.
func (s *Samples) learners(fits int) int {
	if s.Len() > sideBySideSamples {
		return 1
	}
	return parallel.Workers(min(fits, s.sideBySide))
}

// Fit learns from a split's training samples alone.
func (j Job) Fit(ctx context.Context, split folds.Split) (*Fold, *learn.Fit, error) {
	fold, err := j.Fold(ctx, split, j.Target)
	if err != nil {
		return nil, nil, split.Blame(err)
	}
	model, err := j.Learner.Fit(ctx, fold.Problem)
	return fold, model, split.Blame(err)
}

// Result is a model and the evidence about it.
type Result struct {
	Fold     *Fold               // of all samples
	Model    *learn.Fit          // fitted on it
	HeldOut  targets.Predictions // each by a model that never saw the sample
	Training targets.Predictions // by Model itself, so optimistic
}

// Run fits the learner on all samples and, afresh, on the training samples of
// each split. It shows each split's fit to visit, perhaps several at a time, and
// then lets go of it.
func (j Job) Run(ctx context.Context, visit func(split int, fold *Fold, model *learn.Fit) error) (*Result, error) {
	splits, result := slices.Insert(slices.Clone(j.Splits), 0, j.Everyone()), &Result{}
	outputs, advance := make([]*data.Matrix, len(splits)), progress.Start(ctx, "Validating", len(splits))
	ctx = progress.With(ctx, nil)
	err := parallel.Limit(ctx, j.Workers(len(splits)), len(splits), func(_, s int) error {
		defer advance(1)
		fold, model, err := j.Fit(ctx, splits[s])
		if err != nil {
			return err
		}
		views := fold.Views
		if s == 0 {
			views = fold.Own()
		}
		if outputs[s] = Judge(model, views); floats.HasNaN(outputs[s].Data) {
			return splits[s].Blame(errNoNumber)
		}
		if s == 0 {
			result.Fold, result.Model = fold, model
			return nil
		}
		return visit(s-1, fold, model)
	})
	if err != nil {
		return nil, err
	}
	result.HeldOut, result.Training = j.Scored(outputs[1:]), targets.OnAll(outputs[0])
	return result, nil
}

// Scored gathers each of the job's splits' outputs on the samples that count.
func (j Job) Scored(outputs []*data.Matrix) targets.Predictions {
	return targets.Gather(j.Splits, outputs).Without(j.Unscored)
}
