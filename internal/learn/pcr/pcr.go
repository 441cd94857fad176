// Package pcr is principal component regression: least squares on the scores of
// the leading components, which it combines into one linear score.
package pcr

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	mostFolds = 10
	// mostTuned bounds only the cost. It is high because a component for each subject
	// or session may come before the one that follows the target.
	mostTuned = 300
	nearTie   = 1.05 // fewer components win if their error is within this factor of the least
)

// Learner fits one continuous target, or two classes, with a linear score that is positive
// towards the second.
type Learner struct {
	Components int // the leading ones to use, capped at the rank; 0 tunes it, up to mostTuned
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	count := cmp.Or(l.Components, mostTuned)
	basis, err := pca.Leading(problem.Gram, problem.Gram, count)
	if err != nil {
		return nil, err
	}
	count = len(basis.Values)
	y := problem.Target.Kind().Code().Col(0)
	mean, slopes := regress(basis, y)

	fit := &learn.Fit{Dual: linalg.New(1, len(y)), Head: learn.Head{Weights: linalg.Identity(1), Intercept: []float64{mean}}}
	linear := make([]float64, len(y)) // of each sample when it is held out
	if count > 0 && (l.Components == 0 || problem.Target.IsClass()) {
		residuals, err := heldOutResiduals(ctx, problem, y, basis)
		if err != nil {
			return nil, err
		}
		if l.Components == 0 {
			count, fit.Tuning = fewest(residuals.RowRange(1, residuals.Rows))
		}
		floats.SubTo(linear, residuals.Row(0), residuals.Row(count))
	}
	if problem.Target.IsClass() {
		fit.CalibrateCodes(problem.Target, linalg.Wrap(len(y), 1, linear))
	}
	for k, slope := range slopes[:count] {
		floats.AddScaled(fit.Dual.Row(0), slope, basis.Dual.Row(k))
	}
	fit.Components, fit.EffectiveParameters, fit.Decay = count, float64(count), math.NaN()
	return fit, ctx.Err()
}

// regress fits y to the training scores. They are orthogonal, so no slope
// depends on how many components are kept.
func regress(basis pca.Basis, y []float64) (mean float64, slopes []float64) {
	mean, slopes = floats.Sum(y)/float64(len(y)), make([]float64, len(basis.Values))
	centred := slices.Clone(y)
	floats.AddConst(-mean, centred)
	for k := range slopes {
		slopes[k] = floats.Dot(basis.Dual.Row(k), centred)
	}
	return mean, slopes
}

// heldOutResiduals returns components × samples: the residuals that stand for the
// first 0, 1, 2, … components of whole, the basis of all the problem's samples.
//
// Each inner fold finds its own components, and uses as many as it shares with those
// of whole. The same number would mislead: a subject that is held out takes its own
// component along, so the later ones move up, and a number that is enough in the fold
// stops short of the same direction in whole.
func heldOutResiduals(ctx context.Context, problem learn.Problem, y []float64, whole pca.Basis) (*data.Matrix, error) {
	k := min(mostFolds, pca.Affordable(len(y)))
	heldOut, err := problem.HeldOut(ctx, k, k, func(part learn.Problem, fold learn.InnerFold) ([]*data.Matrix, error) {
		basis, err := pca.Leading(part.Gram, problem.Gram, max(len(whole.Values), mostTuned))
		if err != nil {
			return nil, err
		}
		mean, slopes := regress(basis, data.Pick(y, fold.Train))
		scores, used := basis.Scores(fold.Views[0]), append([]int{0}, basis.Shared(whole, fold.Train)...)
		missed := linalg.New(len(fold.Test), 1+len(slopes)) // with 0, 1, 2, … of its components
		for t, i := range fold.Test {
			missed.Set(t, 0, y[i]-mean)
			for j, slope := range slopes {
				missed.Set(t, j+1, missed.At(t, j)-slope*scores.At(t, j))
			}
		}
		return []*data.Matrix{missed.Pick(data.Indices(missed.Rows), used)}, nil
	})
	if err != nil {
		return nil, err
	}
	return heldOut[0].Transposed(), nil
}

// fewest returns the least number of components whose error is near the best, and all that were
// tried.
func fewest(residuals *data.Matrix) (int, []data.Trial) {
	sums, trials := make([]float64, residuals.Rows), make([]data.Trial, residuals.Rows)
	for k := range sums {
		sums[k] = floats.Dot(residuals.Row(k), residuals.Row(k))
		trials[k] = data.Trial{Components: k + 1, Error: sums[k] / float64(residuals.Cols)}
	}
	enough := nearTie * floats.Min(sums)
	chosen := max(0, slices.IndexFunc(sums, func(sum float64) bool { return sum <= enough }))
	trials[chosen].Chosen = true
	return chosen + 1, trials
}
