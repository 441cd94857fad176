package validate

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
)

// foldLearners returns a learner for each split's fold. Where the given one can fit them all
// together, it has, and they only hand out its fits.
func (f *Folds) foldLearners(ctx context.Context, learner learn.Learner, splits []folds.Split) ([]learn.Learner, error) {
	fits, err := f.fitFolds(ctx, learner, f.Whole.Problem, splits)
	return handOut(learner, fits, len(splits)), err
}

// fitFolds is [learn.FoldLearner] for any learner and splits, given the problem of all samples.
func (f *Folds) fitFolds(ctx context.Context, learner learn.Learner, all learn.Problem, splits []folds.Split) ([]*learn.Fit, error) {
	together, ok := learner.(learn.FoldLearner)
	if !ok || !f.shareGram() {
		return nil, nil
	}
	trained := make([]bool, f.Len())
	for _, split := range splits {
		for _, i := range split.Train {
			trained[i] = true
		}
	}
	used := slices.DeleteFunc(data.Indices(f.Len()), func(i int) bool { return !trained[i] })
	if len(used) < f.Len() {
		fold, err := f.Fold(ctx, folds.Split{Train: used})
		if err != nil {
			return nil, err
		}
		all = fold.Problem
	}
	return together.FitFolds(ctx, all, trainingSets(splits, used))
}

// shareGram reports whether every fold's Gram matrix is part of that of all samples.
func (f *Folds) shareGram() bool { return !f.Tall() && !f.OwnGrams() }

// trainingSets returns the splits' training samples, as places among the used ones.
func trainingSets(splits []folds.Split, used []int) [][]int {
	trains := make([][]int, len(splits))
	for s, split := range splits {
		trains[s] = folds.Places(used, split.Train)
	}
	return trains
}

func handOut(learner learn.Learner, fits []*learn.Fit, count int) []learn.Learner {
	learners := slices.Repeat([]learn.Learner{learner}, count)
	for s, fit := range fits {
		if fit != nil {
			learners[s] = fitted{fit}
		}
	}
	return learners
}

// fitted is a learner that has done its work.
type fitted struct{ fit *learn.Fit }

func (f fitted) Fit(context.Context, learn.Problem) (*learn.Fit, error) { return f.fit, nil }
