// Package pcr is principal component regression: least squares on the scores of
// the leading components, which it combines into one linear form.
package pcr

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/learn"
	"example.org/sigspace/learn/pca"
)

const (
	mostFolds = 10
	nearTie   = 1.05 // fewer components win if their error is within this factor of the least
)

// Learner fits one numeric target, or two classes, with a form that is positive
// towards the second.
type Learner struct {
	Components int // the leading ones to use, capped at the rank; 0: tuned on inner folds, up to 50
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Model, error) {
	if err := l.check(problem.Target); err != nil {
		return nil, err
	}
	count := l.Components
	if count == 0 {
		count = pca.MostChosen
	}
	basis, err := pca.Leading(problem.Gram, problem.Gram, count)
	if err != nil {
		return nil, err
	}
	count = len(basis.Values)
	y := learn.Code(problem.Target).Col(0)
	mean, slopes := regress(basis, y)

	model := &learn.Model{Dual: linalg.New(1, len(y)), Head: learn.Head{Weights: linalg.Identity(1), Intercept: []float64{mean}}}
	missed := slices.Clone(y) // held-out residuals: those of the mean, if there are no components
	floats.AddConst(-mean, missed)
	if count > 0 && (l.Components == 0 || problem.Target.IsClass()) {
		residuals, err := heldOutResiduals(ctx, problem, y, count)
		if err != nil {
			return nil, err
		}
		if l.Components == 0 {
			count, model.Tuning = fewest(residuals)
		}
		missed = residuals.Row(count - 1)
	}
	if problem.Target.IsClass() {
		model.Head = learn.ClassHead(problem.Target, linalg.Wrap(len(y), 1, y), linalg.Wrap(len(y), 1, missed), []float64{mean})
	}
	for k, slope := range slopes[:count] {
		floats.AddScaled(model.Dual.Row(0), slope, basis.Dual.Row(k))
	}
	model.Components, model.EffectiveParameters = count, float64(count)
	return model, ctx.Err()
}

func (l Learner) check(target learn.Target) error {
	switch {
	case l.Components < 0:
		return fmt.Errorf("--components %d: the number is negative; ask for 1 or more", l.Components)
	case target.IsClass() && target.Classes != 2:
		return fmt.Errorf("one pattern parts two classes, and the target has %d; keep the samples of two of them", target.Classes)
	case !target.IsClass() && target.Outputs() != 1:
		return fmt.Errorf("one pattern follows one target, and there are %d; name one with --target", target.Outputs())
	}
	return nil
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

// heldOutResiduals returns count × samples: the residuals with 1, 2, …
// components, refitted in each inner fold.
func heldOutResiduals(ctx context.Context, problem learn.Problem, y []float64, count int) (*data.Matrix, error) {
	splits := folds.Inner(len(y), problem.Groups, problem.Target.Labels, min(mostFolds, pca.Affordable(len(y))), problem.Seed)
	residuals := linalg.New(count, len(y))
	return residuals, parallel.For(ctx, len(splits), func(_, f int) error {
		part, views, err := problem.Split(splits[f])
		if err != nil {
			return err
		}
		basis, err := pca.Leading(part.Gram, problem.Gram, count)
		if err != nil {
			return err
		}
		mean, slopes := regress(basis, data.Pick(y, splits[f].Train))
		scores := basis.Scores(views[0])
		for t, i := range splits[f].Test {
			residual := y[i] - mean
			for k := range count {
				if k < len(slopes) {
					residual -= slopes[k] * scores.At(t, k)
				}
				residuals.Set(k, i, residual)
			}
		}
		return nil
	})
}

// fewest returns the least number of components whose error is near the best, and all that were tried.
func fewest(residuals *data.Matrix) (int, []learn.Trial) {
	sums, trials := make([]float64, residuals.Rows), make([]learn.Trial, residuals.Rows)
	for k := range sums {
		sums[k] = floats.Dot(residuals.Row(k), residuals.Row(k))
		trials[k] = learn.Trial{Components: k + 1, Error: sums[k] / float64(residuals.Cols)}
	}
	enough := nearTie * floats.Min(sums)
	chosen := max(0, slices.IndexFunc(sums, func(sum float64) bool { return sum <= enough }))
	trials[chosen].Chosen = true
	return chosen + 1, trials
}
