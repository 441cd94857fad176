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
// samples: at each decay and, last, with only the intercept and the confounds.
func (p *path) holdOut(ctx context.Context, problem learn.Problem, kernel Kernel, decays []float64) ([]*data.Matrix, error) {
	if problem.Reselect != nil {
		return refitInnerFolds(ctx, problem, kernel, decays)
	}
	units, err := unitsOf(problem)
	if err != nil {
		return nil, err
	}
	// An endless decay has equal gains.
	equal := linalg.Wrap(1, p.projected.Rows, slices.Repeat([]float64{1}, p.projected.Rows))
	return p.leaveOut(ctx, units, linalg.Stack(gainsAt(p.spectrum, decays), equal))
}

// refitInnerFolds is holdOut where each inner fold has features of its own. It takes
// one fold at a time, as each holds a copy of them.
func refitInnerFolds(ctx context.Context, problem learn.Problem, kernel Kernel, decays []float64) ([]*data.Matrix, error) {
	y := problem.Target.Kind().Code()
	return problem.HeldOut(ctx, y.Rows, 1, func(part learn.Problem, fold learn.InnerFold) (residuals []*data.Matrix, err error) {
		confounding, err := gram.NewConfounding(part.Confounds)
		if err != nil {
			return nil, err
		}
		view, trained, featureless := kernel(fold.Views), y.PickRows(fold.Train), y.PickRows(fold.Test)
		spectrum, err := confounding.DecomposeRange(view.Gram)
		if err != nil {
			return nil, err
		}
		path := newPath(spectrum, trained)
		_, baseline := confounding.Predict(y.Transposed(), fold.Train, problem.Confounds.PickRows(fold.Test), len(fold.Test))
		floats.Sub(featureless.Data, baseline.Transposed().Data)
		for _, decay := range decays {
			missed := featureless.Clone()
			floats.Sub(missed.Data, linalg.MulT(view.Products, path.dual(decay)).Data)
			residuals = append(residuals, missed)
		}
		return append(residuals, featureless), nil
	})
}
