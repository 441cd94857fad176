package learn

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/minimize"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// Descents keeps a fit on [Inputs] in each inner fold, for a learner that starts each setting from the last.
//
// Each fold has coordinates of its own. Those of all samples would have the same optimum, but tuning
// stops short of it, and their energies would steer the weights clear of the held-out samples' noise.
type Descents[T any] struct {
	Splits []folds.Split
	Fits   []T
}

// DescentsWorking is the number of values that [Descents] hold, for [Kind.Working].
func DescentsWorking(k, samples, scores int) int {
	// A fold keeps its coordinates and its test samples' products, and a few vectors per score.
	return k*samples*(samples+5*scores) + parallel.Workers(k)*minimize.Vectors*samples*scores
}

// NewDescents starts a fit in each of up to k inner folds of a problem.
func NewDescents[T any](ctx context.Context, p Problem, k int, start func(*Inputs, targets.Target) T) (Descents[T], error) {
	splits := p.InnerSplits(k)
	d := Descents[T]{Splits: splits, Fits: make([]T, len(splits))}
	return d, parallel.For(ctx, len(splits), func(_, f int) error {
		part, views, err := p.Split(splits[f])
		if err != nil {
			return err
		}
		inputs, err := NewInputs(ctx, part.Gram)
		if err == nil {
			inputs.products = views[0].Products
			d.Fits[f] = start(inputs, part.Target)
		}
		return err
	})
}

// HeldOut is [Problem.HeldOut] for the kept fits, which predict may train further.
func (d Descents[T]) HeldOut(ctx context.Context, predict func(fit T) ([]*data.Matrix, error)) ([]*data.Matrix, error) {
	return gather(ctx, d.Splits, len(d.Splits), func(f int) ([]*data.Matrix, error) { return predict(d.Fits[f]) })
}
