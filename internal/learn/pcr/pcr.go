// Package pcr is principal component regression: least squares on the scores of
// the leading components, which it combines into one linear score.
package pcr

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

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
	y := problem.Target.Kind().Code().Col(0)
	chosen, err := l.chooseBySketch(ctx, problem, y)
	if chosen == nil && err == nil {
		chosen, err = l.chooseExactly(ctx, problem, y)
	}
	if err != nil {
		return nil, err
	}
	mean, slopes := regress(chosen.basis, y)
	fit := &learn.Fit{
		Dual:       combine(chosen.basis, slopes),
		Head:       learn.Head{Weights: linalg.Identity(1), Intercept: []float64{mean}},
		Components: len(slopes), EffectiveParameters: float64(len(slopes)), Decay: math.NaN(), Tuning: chosen.trials,
	}
	if problem.Target.IsClass() {
		fit.CalibrateCodes(problem.Target, linalg.Wrap(len(y), 1, chosen.linear))
	}
	return fit, ctx.Err()
}

// choice is the components to use, and how they did on held-out samples.
type choice struct {
	basis  pca.Basis
	linear []float64 // the score of each sample when it is held out
	trials []data.Trial
}

func (l Learner) chooseExactly(ctx context.Context, problem learn.Problem, y []float64) (*choice, error) {
	whole, err := pca.Leading(problem.Gram, problem.Gram, cmp.Or(l.Components, mostTuned))
	if err != nil {
		return nil, err
	}
	return l.choose(ctx, problem, y, whole, 0)
}

// choose tunes the number of whole's components, unless it is fixed. With a size above 0 the
// folds are sketched, and it returns nil unless they resolve the number that it comes to.
func (l Learner) choose(ctx context.Context, problem learn.Problem, y []float64, whole pca.Basis, size int) (*choice, error) {
	chosen, count := &choice{basis: whole, linear: make([]float64, len(y))}, len(whole.Values)
	if count == 0 || l.Components > 0 && !problem.Target.IsClass() {
		return chosen, nil
	}
	residuals, resolved, err := heldOutResiduals(ctx, problem, y, whole, size)
	if err != nil {
		return nil, err
	}
	if l.Components == 0 {
		count, chosen.trials = fewest(residuals.RowRange(1, residuals.Rows))
		chosen.trials = chosen.trials[:resolved]
	}
	if count > resolved {
		return nil, nil
	}
	floats.SubTo(chosen.linear, residuals.Row(0), residuals.Row(count))
	chosen.basis, err = whole.Exact(problem.Gram, count)
	return chosen, err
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

// combine returns the dual coefficients of a regression.
func combine(basis pca.Basis, slopes []float64) *data.Matrix {
	return linalg.Mul(linalg.Wrap(1, len(slopes), slopes), basis.Dual)
}

// heldOutResiduals returns components × samples: the residuals that stand for the
// first 0, 1, 2, … components of whole, the basis of all the problem's samples. Those
// of sketches go on through each fold's further directions. Resolved is the number of
// whole's components that every fold has resolved its share of.
//
// Each inner fold finds its own components, and uses as many as it shares with those
// of whole. The same number would mislead: a subject that is held out takes its own
// component along, so the later ones move up, and a number that is enough in the fold
// stops short of the same direction in whole.
func heldOutResiduals(ctx context.Context, problem learn.Problem, y []float64, whole pca.Basis, size int) (_ *data.Matrix, resolved int, err error) {
	var mu sync.Mutex
	k, resolved := min(mostFolds, pca.Affordable(len(y))), len(whole.Values)
	heldOut, err := problem.HeldOut(ctx, k, k, func(part learn.Problem, fold learn.InnerFold) ([]*data.Matrix, error) {
		training := data.Pick(y, fold.Train)
		var basis pca.Basis
		var err error
		if size > 0 {
			basis, err = pca.SketchAlong(part.Gram, problem.Gram, size, training)
		} else {
			basis, err = pca.Leading(part.Gram, problem.Gram, max(len(whole.Values), mostTuned))
		}
		if err != nil {
			return nil, err
		}
		mean, slopes := regress(basis, training)
		scores, used := basis.Scores(fold.Views[0]), append([]int{0}, basis.Shared(whole, fold.Train)...)
		if size > 0 {
			mu.Lock()
			for resolved > 1 && used[resolved] > basis.Resolved {
				resolved--
			}
			mu.Unlock()
			for range size {
				used = append(used, min(used[len(used)-1]+1, len(slopes)))
			}
		}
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
		return nil, 0, err
	}
	return heldOut[0].Transposed(), resolved, nil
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

// Describe is as [learn.Kind.Describe].
func (l Learner) Describe() string {
	rule := fmt.Sprintf("the fewest whose squared error was within %.0f%% of the least", 100*(nearTie-1))
	return "the expression of one pattern, which combined the leading principal components by least squares. " + learn.DescribeComponents("The number of components in the pattern", rule, l.Components)
}
