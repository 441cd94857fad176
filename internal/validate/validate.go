// Package validate cross-validates any learner, and tests its scores by permutation.
package validate

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

var errNoNumber = errors.New("rounding has left the model without predictions; give a larger --decay, or leave it out to have it tuned")

// Result is a learner's fit to all samples, and its predictions of samples that it never saw.
type Result struct {
	Whole   Trained
	HeldOut targets.Predictions
	Reduced []*Reduced // of each outer fold, for the permutations; nil where they must make it again

	trial *trial // if the permutations have been started
}

// Run fits the learner on all samples and, afresh, in each outer fold. It also returns
// what keep makes of each of those.
func Run[T any](ctx context.Context, f *Folds, learner learn.Learner, keep func(context.Context, Trained) (T, error)) (Result, []T, error) {
	splits := f.allSplits()
	result, outputs := Result{Reduced: make([]*Reduced, len(f.Splits))}, make([]*data.Matrix, len(splits))
	advance := progress.Start(ctx, "Validating", len(splits))
	learners, err := result.startLearning(ctx, f, learner)
	if err == nil {
		err = result.startPermuting(ctx, f, learner)
	}
	if err != nil {
		return Result{}, nil, err
	}
	kept, err := Each(ctx, f, splits, func(ctx context.Context, s int, fold *Fold) (none T, err error) {
		defer advance(1)
		if s > 0 && result.trial != nil {
			fold.Problem = fold.Problem.DecomposedOnce()
		}
		trained, err := fold.Learn(ctx, learners[s])
		if err != nil {
			return none, err
		}
		if outputs[s] = trained.Decided(); floats.HasNaN(outputs[s].Data) {
			return none, errNoNumber
		}
		if s == 0 {
			result.Whole = trained
			return none, nil
		}
		permuted, err := result.trial.alongside(ctx, s-1, fold)
		if err != nil {
			return none, err
		}
		if f.keep && !permuted {
			result.Reduced[s-1] = &Reduced{Prep: fold.Reduced.Prep, Grams: fold.Reduced.Grams} // its sources may be copies of the data
		}
		return keep(ctx, trained)
	})
	if err != nil {
		return Result{}, nil, err
	}
	result.HeldOut = f.Scored(outputs[1:])
	return result, kept[1:], nil
}

// allSplits returns that of all samples, and then the outer ones.
func (f *Folds) allSplits() []folds.Split { return append([]folds.Split{f.Whole.Split}, f.Splits...) }

// startLearning is [Folds.Learners] for allSplits. If the same work can tune the permutations, it does.
func (r *Result) startLearning(ctx context.Context, f *Folds, learner learn.Learner) (_ []learn.Learner, err error) {
	var fits []*learn.Fit
	if _, ok := learner.(learn.ManyLearner); ok && f.Shuffles > 0 && f.shareGram() {
		if r.trial, err = f.newTrial(learner, f.Shuffles); err == nil {
			fits, err = r.trial.draw(ctx, 0)
		}
	}
	if err != nil || fits != nil {
		return handOut(learner, fits, len(fits)), err
	}
	return f.Learners(ctx, learner, f.allSplits())
}

// startPermuting opens the first batch of labelings, if each fold's decomposition can serve it.
func (r *Result) startPermuting(ctx context.Context, f *Folds, learner learn.Learner) (err error) {
	if f.Shuffles == 0 || f.manyLearner(learner) == nil {
		return nil
	}
	if r.trial == nil {
		r.trial, err = f.newTrial(learner, f.Shuffles)
	}
	if err == nil && !r.trial.exchanges[0].MovesFolds {
		r.trial.started, err = r.trial.newBatch(ctx, 0)
	}
	return err
}
