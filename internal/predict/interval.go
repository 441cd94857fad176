package predict

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/predictor"
)

// coverage is the share of new targets that the intervals should hold, in percent.
const coverage = 90

// intervals returns the CV+ bounds of Barber et al., new samples × targets: the
// quantiles of each fold's prediction, less and plus the errors that it made on
// the samples it held out. The bounds are
// infinite where too few samples were held out to promise the coverage.
func intervals(ctx context.Context, folds []*predictor.Predictor, linear []*data.Matrix, samples, targets int) (lower, upper *data.Matrix, err error) {
	outputs := make([]*data.Matrix, len(folds))
	errors := make([][][]float64, targets) // by target and fold, ascending
	for f, p := range folds {
		outputs[f] = p.Outputs(linear[f])
		for t := range errors {
			errors[t] = append(errors[t], slices.Sorted(slices.Values(p.Errors.Col(t))))
		}
	}
	lower, upper = linalg.New(samples, targets), linalg.New(samples, targets)
	return lower, upper, parallel.For(ctx, samples, func(_, i int) error {
		centres := make([]float64, len(folds))
		for t := range targets {
			for f := range folds {
				centres[f] = outputs[f].At(i, t)
			}
			upper.Set(i, t, conformalQuantile(errors[t], centres))
			floats.Scale(-1, centres)
			lower.Set(i, t, -conformalQuantile(errors[t], centres))
		}
		return nil
	})
}

// errorQuantile bounds a target's errors on the samples that the folds held out. About the final
// prediction, it makes an interval that needs none of the features which only the folds use.
func errorQuantile(folds []*predictor.Predictor, target int) float64 {
	var errors []float64
	for _, p := range folds {
		errors = append(errors, p.Errors.Col(target)...)
	}
	slices.Sort(errors)
	return conformalQuantile([][]float64{errors}, []float64{0})
}

// conformalQuantile is that of each fold's ascending errors plus its centre. It merges them from the top.
func conformalQuantile(errors [][]float64, centres []float64) (quantile float64) {
	left, tops, count := make([]int, len(errors)), make([]float64, len(errors)), 0
	next := func(f int) {
		if tops[f] = math.Inf(-1); left[f] > 0 {
			left[f]--
			tops[f] = errors[f][left[f]] + centres[f]
		}
	}
	for f, own := range errors {
		left[f], count = len(own), count+len(own)
		next(f)
	}
	quantile = math.Inf(1)
	for rank := (coverage*(count+1) + 99) / 100; rank <= count; rank++ {
		f := floats.MaxIdx(tops)
		quantile = tops[f]
		next(f)
	}
	return quantile
}
