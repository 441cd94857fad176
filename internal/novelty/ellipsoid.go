package novelty

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// Ellipsoid gives the positions of [Locate] from the features × features scatter
// of the training samples, for when they are too many for a Gram matrix.
type Ellipsoid struct {
	Samples int          `json:"samples"`
	Spread  []float64    `json:"spread"` // the scatter's eigenvalues
	Axes    *data.Matrix `json:"-"`      // its eigenvectors, one per row
}

// NewEllipsoid takes the sum and the summed outer products of samples, about any one origin.
func NewEllipsoid(samples int, sum []float64, outer *data.Matrix) (*Ellipsoid, error) {
	scatter := outer.Clone()
	for j, s := range sum {
		floats.AddScaled(scatter.Row(j), -s/float64(samples), sum)
	}
	spread, axes, err := linalg.EigenSym(scatter)
	for k, s := range spread {
		if s < 1e-14*spread[0] { // rounding, which the leverage would magnify
			spread[k] = 0
		}
	}
	return &Ellipsoid{samples, spread, axes}, err
}

// Locate places the samples of src, given the mean of the training samples.
func (e *Ellipsoid) Locate(ctx context.Context, src data.Source, mean []float64) ([]data.Position, error) {
	const batch = 1 << 13
	samples, _ := src.Dims()
	lambda := max(Regularisation*floats.Sum(e.Spread)/float64(e.Samples), 1e-150)
	positions := make([]data.Position, 0, samples)
	for lo := 0; lo < samples; lo += batch {
		along, err := gram.Apply(ctx, data.Slice(src, data.Span{Lo: lo, Hi: min(lo+batch, samples)}), mean, data.MatrixRows(e.Axes))
		if err != nil {
			return nil, err
		}
		for i, norm := range along.Norms {
			squaredDistance, leverage := 0.0, 1/float64(e.Samples)
			for k, t := range along.Values.Row(i) {
				gain := 1 / (e.Spread[k] + lambda)
				squaredDistance += t * t * gain * lambda
				leverage += t * t * gain * gain * e.Spread[k]
			}
			positions = append(positions, position(squaredDistance, norm, leverage))
		}
	}
	return positions, nil
}
