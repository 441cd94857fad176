package pls

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// innerFits has a regression in each inner fold. They grow together, by one product with the
// problem's Gram matrix: a fold's own is that between two removals of its mean and confounds.
type innerFits struct {
	g    *linalg.Matrix
	fits []innerFit
}

type innerFit struct {
	*regression
	folds.Split
	confounding   *gram.Confounding
	testConfounds *linalg.Matrix
	own           *gram.Fold // if it has chosen features of its own
}

func newInnerFits(problem learn.Problem, y *linalg.Matrix) (inner innerFits, err error) {
	inner.g = problem.Gram
	for _, split := range problem.InnerSplits(innerFolds(y.Rows)) {
		fit, g := innerFit{Split: split, testConfounds: problem.Confounds.PickRows(split.Test)}, problem.Gram
		if problem.Reselect != nil {
			_, views, err := problem.Split(split)
			if err != nil {
				return inner, err
			}
			fit.own, g = &views[0], views[0].Gram
		} else if fit.confounding, err = gram.NewConfounding(problem.Confounds.PickRows(split.Train)); err != nil {
			return inner, err
		}
		fit.regression = newRegression(y.PickRows(split.Train), len(split.Test), g.Trace())
		inner.fits = append(inner.fits, fit)
	}
	return inner, nil
}

// heldOutScores grows each fold to count components, and returns samples × linear scores.
func (inner innerFits) heldOutScores(ctx context.Context, count int) (*linalg.Matrix, error) {
	for ctx.Err() == nil {
		growing := slices.DeleteFunc(slices.Clone(inner.fits), func(f innerFit) bool { return f.spent || len(f.components) >= count })
		if len(growing) == 0 {
			break
		}
		if err := inner.step(ctx, growing); err != nil {
			return nil, err
		}
	}
	scores := linalg.New(inner.g.Rows, len(inner.fits[0].mean))
	for _, fit := range inner.fits {
		for o := range fit.mean {
			for t, score := range fit.dual.Row(o)[len(fit.Train):] {
				scores.Set(fit.Test[t], o, score)
			}
		}
	}
	return scores, ctx.Err()
}

// step adds a component to some of the fits.
func (inner innerFits) step(ctx context.Context, fits []innerFit) error {
	if fits[0].own != nil {
		return parallel.For(ctx, len(fits), func(_, f int) error {
			fit := fits[f]
			return fit.step(productsWith(fit.own.Gram, fit.residuals), productsWith(fit.own.Products, fit.residuals))
		})
	}
	outputs, lifted := len(fits[0].mean), make([]*linalg.Matrix, len(fits))
	for f, fit := range fits {
		lifted[f] = fit.confounding.RegressOut(fit.residuals.Clone()).Spread(fit.Train, inner.g.Rows)
	}
	products := productsWith(inner.g, linalg.Stack(lifted...))
	return parallel.For(ctx, len(fits), func(_, f int) error {
		return fits[f].step(fits[f].split(products.RowRange(f*outputs, (f+1)*outputs)))
	})
}

// split takes products with all samples, and returns those with the training and the test
// samples, less what the training samples' mean and confounds account for.
func (f innerFit) split(products *linalg.Matrix) (train, test *linalg.Matrix) {
	all := data.Indices(products.Rows)
	_, explained := f.confounding.Predict(products, f.Train, f.testConfounds, len(f.Test))
	test = products.Pick(all, f.Test)
	floats.Sub(test.Data, explained.Data)
	return f.confounding.RegressOut(products.Pick(all, f.Train)), test
}
