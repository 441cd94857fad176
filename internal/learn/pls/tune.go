package pls

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

const (
	mostTried = 50      // components, besides one per target
	patience  = 12      // components past the best so far: the error of spectra may rise before it falls
	foldWork  = 400_000 // inner folds times samples², where that allows more than five
)

// choice is a number of components, and how it did on held-out samples.
type choice struct {
	components int
	linear     *linalg.Matrix // samples × targets
	trials     []data.Trial
}

// choose tunes the number of components, unless it is fixed.
func (l Learner) choose(ctx context.Context, problem learn.Problem, y *linalg.Matrix) (best choice, err error) {
	inner, err := newInnerFolds(ctx, problem, y)
	if err != nil {
		return best, err
	}
	if l.Components > 0 {
		linear, _, err := inner.holdOut(ctx, y, l.Components)
		return choice{components: l.Components, linear: linear}, err
	}
	var trials []data.Trial
	for count := 1; count <= min(mostTried+y.Cols, best.components+patience); count++ {
		linear, residuals, err := inner.holdOut(ctx, y, count)
		if err != nil {
			return best, err
		}
		if count > 1 && !inner.reach(count) {
			break
		}
		loss := floats.Dot(residuals.Data, residuals.Data) / float64(y.Rows)
		trials = append(trials, data.Trial{Components: count, Error: loss})
		if count == 1 || loss < (1-1e-4)*trials[best.components-1].Error {
			best = choice{components: count, linear: linear}
		}
	}
	trials[best.components-1].Chosen = true
	best.trials = trials
	return best, nil
}

// innerFold is a fit to part of a problem, and the rest to test it on.
type innerFold struct {
	*regression
	test     []int
	products *linalg.Matrix
}

type innerFolds []innerFold

// newInnerFolds makes five or more. Few samples are left out one group at a time:
// that is cheap, and their choice would otherwise hang on the luck of the split.
func newInnerFolds(ctx context.Context, problem learn.Problem, y *linalg.Matrix) (innerFolds, error) {
	if y.Rows < 2 {
		return nil, nil // nothing can be held out
	}
	splits := problem.InnerSplits(max(5, foldWork/y.Rows/y.Rows))
	inner := make(innerFolds, len(splits))
	return inner, parallel.For(ctx, len(splits), func(_, f int) error {
		part, views, err := problem.Split(splits[f])
		if err == nil {
			inner[f] = innerFold{newRegression(part.Gram, y.PickRows(splits[f].Train)), splits[f].Test, views[0].Products}
		}
		return err
	})
}

// holdOut grows each fold to count components, and returns its test samples' linear scores
// and what it misses of y.
func (inner innerFolds) holdOut(ctx context.Context, y *linalg.Matrix, count int) (linear, residuals *linalg.Matrix, err error) {
	linear, residuals = linalg.New(y.Rows, y.Cols), y.Clone()
	return linear, residuals, parallel.For(ctx, len(inner), func(_, f int) error {
		fold := inner[f]
		err := fold.grow(ctx, count)
		own := linalg.MulT(fold.products, fold.dual)
		for t, i := range fold.test {
			copy(linear.Row(i), own.Row(t))
			floats.Sub(residuals.Row(i), fold.mean)
			floats.Sub(residuals.Row(i), own.Row(t))
		}
		return err
	})
}

// reach reports whether any fold has so many components.
func (inner innerFolds) reach(count int) bool {
	for _, fold := range inner {
		if len(fold.components) >= count {
			return true
		}
	}
	return false
}
