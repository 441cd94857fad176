package ridge

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// holdOut returns the samples × targets residuals of fits that did not see the
// samples: at each decay, and with only the intercept and the confounds.
func (p *path) holdOut(ctx context.Context, problem learn.Problem, kernel Kernel, decays []float64) (residuals []*data.Matrix, featureless *data.Matrix, err error) {
	if problem.Reselect != nil {
		return refitInnerFolds(problem, kernel, decays)
	}
	units, err := newUnits(problem)
	if err != nil {
		return nil, nil, err
	}
	equal := linalg.Wrap(1, p.projected.Rows, slices.Repeat([]float64{1}, p.projected.Rows)) // the gains of an endless decay
	residuals, err = p.leaveOut(ctx, units, linalg.Stack(p.gains(decays), equal))
	return residuals[:len(decays)], residuals[len(decays)], err
}

// refitInnerFolds is holdOut where each inner fold has features of its own.
func refitInnerFolds(problem learn.Problem, kernel Kernel, decays []float64) (residuals []*data.Matrix, featureless *data.Matrix, err error) {
	y := problem.Target.Kind().Code()
	featureless = y.Clone()
	for range decays {
		residuals = append(residuals, y.Clone())
	}
	for _, split := range problem.InnerSplits(y.Rows) {
		part, views, err := problem.Split(split)
		if err != nil {
			return nil, nil, err
		}
		confounding, err := gram.NewConfounding(part.Confounds)
		if err != nil {
			return nil, nil, err
		}
		fold, trained := kernel(views), y.PickRows(split.Train)
		spectrum, err := confounding.Decompose(fold.Gram)
		if err != nil {
			return nil, nil, err
		}
		path := newPath(spectrum, trained)
		baseline := confounding.Predict(trained.Transposed(), problem.Confounds.PickRows(split.Test), len(split.Test)).Transposed()
		for t, i := range split.Test {
			floats.Sub(featureless.Row(i), baseline.Row(t))
		}
		for l, decay := range decays {
			linear := linalg.MulT(fold.Products, path.dual(decay))
			for t, i := range split.Test {
				floats.SubTo(residuals[l].Row(i), featureless.Row(i), linear.Row(t))
			}
		}
	}
	return residuals, featureless, nil
}
