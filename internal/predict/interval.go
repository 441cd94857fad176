package predict

import (
	"context"
	"math"
	"slices"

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
	for f, p := range folds {
		outputs[f] = p.Outputs(linear[f])
	}
	lower, upper = linalg.New(samples, targets), linalg.New(samples, targets)
	return lower, upper, parallel.For(ctx, samples, func(_, i int) error {
		for t := range targets {
			var negatedLows, highs []float64
			for f, p := range folds {
				for held := range p.Errors.Rows {
					size, centre := p.Errors.At(held, t), outputs[f].At(i, t)
					negatedLows, highs = append(negatedLows, size-centre), append(highs, size+centre)
				}
			}
			lower.Set(i, t, -conformalQuantile(negatedLows))
			upper.Set(i, t, conformalQuantile(highs))
		}
		return nil
	})
}

func conformalQuantile(values []float64) float64 {
	rank := (coverage*(len(values)+1) + 99) / 100
	if rank > len(values) {
		return math.Inf(1)
	}
	slices.Sort(values)
	return values[rank-1]
}
