package learn

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// InnerFold is one of a problem's inner splits, with its views as [Problem.Split] makes them.
type InnerFold struct {
	folds.Split
	Views []gram.Fold
}

// HeldOut returns samples × outputs for each setting that a learner tries, every row from a
// fit that did not see the sample. In each of up to k inner folds, predict learns from part
// and returns the test samples' rows. No more than atOnce folds are in memory at a time.
func (p Problem) HeldOut(ctx context.Context, k, atOnce int, predict func(part Problem, fold InnerFold) ([]*data.Matrix, error)) ([]*data.Matrix, error) {
	splits := p.InnerSplits(k)
	return gather(ctx, splits, atOnce, func(f int) ([]*data.Matrix, error) {
		part, views, err := p.Split(splits[f])
		if err != nil {
			return nil, err
		}
		return predict(part, InnerFold{splits[f], views})
	})
}

// gather puts the rows that each split predicts for its test samples in the samples' order.
func gather(ctx context.Context, splits []folds.Split, atOnce int, predict func(split int) ([]*data.Matrix, error)) ([]*data.Matrix, error) {
	bySplit := make([][]*data.Matrix, len(splits))
	err := parallel.Limit(ctx, parallel.Workers(min(atOnce, len(splits))), len(splits), func(_, f int) (err error) {
		bySplit[f], err = predict(f)
		return err
	})
	if err != nil {
		return nil, err
	}
	all, parts := make([]*data.Matrix, len(bySplit[0])), make([]*data.Matrix, len(splits))
	for setting := range all {
		for f := range parts {
			parts[f], bySplit[f][setting] = bySplit[f][setting], nil // so that none is held twice
		}
		all[setting] = targets.Gather(splits, parts).Outputs
	}
	return all, nil
}

// Overfitting reports that the held-out loss, along ever weaker decays, has fallen clearly and
// then risen three times running, so that the rest, which are the slow ones, can be skipped. A
// rise alone is not enough: faint components or a non-linear rule may be found further down.
func Overfitting(curve []float64) bool {
	const fall, rises = 0.8, 3
	turn := len(curve) - 1 - rises
	return turn > 0 && curve[turn] < fall*curve[0] && slices.IsSorted(curve[turn:])
}

// UnitGains returns by how much the samples' errors are below a baseline's, summed within each of [folds.Units].
func UnitGains(errors, baseline []float64, groups []int) []float64 {
	units := folds.Units(len(errors), groups)
	gains := make([]float64, len(units))
	for u, members := range units {
		for _, i := range members {
			gains[u] += baseline[i] - errors[i]
		}
	}
	return gains
}
