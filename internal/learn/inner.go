package learn

import (
	"context"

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

// InnerFits keeps a fit in each inner fold, for a learner that starts each setting from the last.
type InnerFits[T any] struct {
	Splits []folds.Split
	Fits   []T
	views  [][]gram.Fold
}

// NewInnerFits starts a fit in each of up to k inner folds.
func NewInnerFits[T any](ctx context.Context, p Problem, k int, start func(part Problem, fold InnerFold) (T, error)) (InnerFits[T], error) {
	splits := p.InnerSplits(k)
	inner := InnerFits[T]{splits, make([]T, len(splits)), make([][]gram.Fold, len(splits))}
	return inner, parallel.For(ctx, len(splits), func(_, f int) (err error) {
		var part Problem
		if part, inner.views[f], err = p.Split(splits[f]); err == nil {
			inner.Fits[f], err = start(part, InnerFold{splits[f], inner.views[f]})
		}
		return err
	})
}

// HeldOut is [Problem.HeldOut] for the kept fits, which predict may train further.
func (inner InnerFits[T]) HeldOut(ctx context.Context, predict func(fit T, fold InnerFold) ([]*data.Matrix, error)) ([]*data.Matrix, error) {
	return gather(ctx, inner.Splits, len(inner.Splits), func(f int) ([]*data.Matrix, error) {
		return predict(inner.Fits[f], InnerFold{inner.Splits[f], inner.views[f]})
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
