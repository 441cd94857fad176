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

	trials []*trial // of the permutations, if any follow; several only for blocks
}

// Run fits the learner on all samples and, afresh, in each outer fold. It also returns
// what keep makes of each of those.
func Run[T any](ctx context.Context, f *Folds, learner learn.Learner, keep func(context.Context, Trained) (T, error)) (Result, []T, error) {
	splits := f.allSplits()
	outputs, advance := make([]*data.Matrix, len(splits)), progress.Start(ctx, "Validating", len(splits))
	fits, trial, err := f.shareWork(ctx, learner)
	if err != nil {
		return Result{}, nil, err
	}
	priorOffsets := make([][]float64, len(splits))
	result, learners := Result{}, handOut(learner, fits, len(splits))
	if trial != nil {
		result.trials = append(result.trials, trial)
	} else if f.Shuffles > 0 {
		if result.trials, err = f.blockTrials(learner); err != nil {
			return Result{}, nil, err
		}
	}
	kept, err := Each(ctx, f, splits, func(ctx context.Context, s int, fold *Fold) (none T, err error) {
		defer advance(1)
		if s > 0 && trial != nil && trial.started != nil {
			fold.Problem = fold.Problem.DecomposedOnce()
		}
		trained, err := fold.Learn(ctx, learners[s])
		if err != nil {
			return none, err
		}
		if outputs[s] = trained.Decided(); floats.HasNaN(outputs[s].Data) {
			return none, errNoNumber
		}
		if priorOffsets[s] = trained.Fit.PriorOffset; s == 0 {
			result.Whole = trained
			return none, nil
		}
		if trial != nil {
			if err := trial.alongside(ctx, s-1, fold); err != nil {
				return none, err
			}
		}
		return keep(ctx, trained)
	})
	if err != nil {
		return Result{}, nil, err
	}
	result.HeldOut = f.Scored(outputs[1:])
	result.HeldOut.PriorOffsets = priorOffsets[1:]
	return result, kept[1:], nil
}

// allSplits returns that of all samples, and then the outer ones.
func (f *Folds) allSplits() []folds.Split { return append([]folds.Split{f.Whole.Split}, f.Splits...) }

// shareWork does the work that folds share. It returns the fits to allSplits which that gives, and
// the trial if there are Shuffles and no blocks. Its first batch is open if validation's decompositions can serve it.
func (f *Folds) shareWork(ctx context.Context, learner learn.Learner) (fits []*learn.Fit, t *trial, err error) {
	if f.Shuffles > 0 && f.blocks == nil {
		if t, err = f.newTrial(learner); err != nil {
			return nil, nil, err
		}
	}
	all, splits := f.Whole.Problem, f.allSplits()
	switch {
	case t == nil || t.many == nil:
		fits, err = f.fitFolds(ctx, learner, all, splits)
		return fits, t, err
	case f.Target.Columns() > 1: // draw fits only the first
		all = all.DecomposedOnce()
		if fits, err = f.fitFolds(ctx, learner, all, splits); err == nil {
			_, err = t.draw(ctx, all, 0)
		}
	default:
		if fits, err = t.draw(ctx, all, 0); err == nil && fits == nil {
			fits, err = f.fitFolds(ctx, learner, all, splits)
		}
	}
	if err == nil && !t.exchanges[0].MovesFolds {
		t.started, err = t.newBatch(ctx, 0)
	}
	return fits, t, err
}
