package gram

import (
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
)

// Standardise returns training sets × features: one over the deviation that each feature has in the set once
// the confounds, if not nil, are regressed out. That is 0 for one which has none left. Origin is near the
// features' mean, and is taken as [Back] takes that. It reads src once.
func Standardise(ctx context.Context, src data.Source, origin []float64, confounds *data.Matrix, trains [][]int) (*data.Matrix, error) {
	const rounding = 1e-12 // of the squares about the origin
	samples, _ := src.Dims()
	designs, members := make([]*data.Matrix, len(trains)), make([]*data.Matrix, len(trains))
	for t, train := range trains {
		confounding, err := NewConfounding(confounds.PickRows(train))
		if err != nil {
			return nil, err
		}
		designs[t] = confounding.Design(len(train)).Transposed().Spread(train, samples)
		members[t] = linalg.Wrap(1, len(train), slices.Repeat([]float64{1}, len(train))).Spread(train, samples)
	}
	dual, factors := linalg.Stack(slices.Concat(designs, members)...), linalg.New(len(trains), len(origin))
	plain := dual.Rows - len(trains)
	return factors, backBlocks(progress.With(ctx, nil), src, origin, dual, plain, func(features data.Span, block *data.Matrix) {
		first := 0
		for t, design := range designs {
			for j, squares := range block.Row(plain + t) {
				left := squares
				for k := range design.Rows {
					left -= block.At(first+k, j) * block.At(first+k, j)
				}
				if left > rounding*squares {
					factors.Set(t, features.Lo+j, math.Sqrt(float64(len(trains[t]))/left))
				}
			}
			first += design.Rows
		}
	})
}
