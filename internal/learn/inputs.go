package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// Inputs are training samples as a learner that descends on weights sees them: a 1, for a
// bias, and then their [gram.Coordinates], scaled to a mean squared length of 1. Weights have
// a row per linear score and a column per input. Inputs are not for concurrent use.
type Inputs struct {
	// Energy is about the sum of each input's squares. The inputs are nearly orthogonal, so that
	// gives the curvature of a loss along each.
	Energy []float64
	Scale  float64 // the samples' mean squared length, before it was made 1

	coordinates *gram.Coordinates
	scratch     []float64    // for a factor or product in the coordinates' order of samples
	products    *data.Matrix // of an inner fold's test samples
}

// NewInputs takes the Gram matrix of a problem.
func NewInputs(ctx context.Context, g *data.Matrix) (*Inputs, error) {
	coordinates, err := gram.NewCoordinates(ctx, g)
	if err != nil {
		return nil, err
	}
	in := &Inputs{Energy: append([]float64{float64(g.Rows)}, coordinates.Energy...), Scale: gram.Scale(g), coordinates: coordinates}
	floats.Scale(1/in.Scale, in.Energy[1:])
	return in, nil
}

// Samples is the number of training samples.
func (in *Inputs) Samples() int { return len(in.coordinates.Order) }

// Components is the number of inputs, after the 1, that are principal components.
func (in *Inputs) Components() int { return in.coordinates.Components.Rows }

// Component returns the training samples' values along component k, from 0, in any unit.
func (in *Inputs) Component(k int) []float64 {
	return in.coordinates.Components.RowRange(k, k+1).Spread(in.coordinates.Order, in.Samples()).Data
}

// Leading returns inputs that are only the first principal components, scaled to the given variances.
func (in *Inputs) Leading(variances []float64) *Inputs {
	k := len(variances)
	samples, components := in.Samples(), in.coordinates.Components.RowRange(0, k)
	// The components serve as dual coefficients, which also improves any that are approximate.
	axes, z := linalg.New(k, len(in.coordinates.Energy)), linalg.New(k, samples)
	in.coordinates.Slopes(axes, components)
	in.coordinates.Scores(z, axes)
	z, dual := z.Spread(in.coordinates.Order, samples), components.Spread(in.coordinates.Order, samples)
	for j, variance := range variances {
		factor := math.Sqrt(variance*float64(samples)) / floats.Norm(z.Row(j), 2)
		floats.Scale(factor, z.Row(j))
		floats.Scale(factor, dual.Row(j))
	}
	coordinates := gram.CoordinatesAlong(z, dual)
	return &Inputs{Energy: append([]float64{float64(samples)}, coordinates.Energy...), Scale: 1, coordinates: coordinates, products: in.products}
}

// Scores sets scores, with a column per training sample, to their inputs' weighted sums.
func (in *Inputs) Scores(scores, weights *data.Matrix) {
	ordered, unit := in.room(weights.Rows), 1/math.Sqrt(in.Scale)
	in.coordinates.Scores(ordered, WithoutBias(weights))
	for k := range scores.Rows {
		from, to, bias := ordered.Row(k), scores.Row(k), weights.At(k, 0)
		for column, i := range in.coordinates.Order {
			to[i] = unit*from[column] + bias
		}
	}
}

// Slopes sets the derivatives of a loss by the weights, given those by the scores.
func (in *Inputs) Slopes(byWeight, byScore *data.Matrix) {
	ordered, byAxis := in.room(byScore.Rows), WithoutBias(byWeight)
	for k := range byScore.Rows {
		from, to := byScore.Row(k), ordered.Row(k)
		for column, i := range in.coordinates.Order {
			to[column] = from[i]
		}
		byWeight.Set(k, 0, floats.Sum(from))
	}
	in.coordinates.Slopes(byAxis, ordered)
	for k := range byAxis.Rows {
		floats.Scale(1/math.Sqrt(in.Scale), byAxis.Row(k))
	}
}

// HeldOut returns test samples × linear scores, without the biases, for the inputs of an inner fold.
func (in *Inputs) HeldOut(weights *data.Matrix) *data.Matrix {
	return linalg.MulT(in.products, in.Dual(weights))
}

// Dual returns weights, without their biases, as a [Fit] states them.
func (in *Inputs) Dual(weights *data.Matrix) *data.Matrix {
	dual := in.coordinates.Dual(WithoutBias(weights))
	floats.Scale(1/math.Sqrt(in.Scale), dual.Data)
	return dual
}

// WithoutBias returns a view of weights without their first column.
func WithoutBias(weights *data.Matrix) *data.Matrix {
	return weights.View(0, weights.Rows, 1, weights.Cols)
}

func (in *Inputs) room(rows int) *data.Matrix {
	samples := in.Samples()
	if len(in.scratch) < rows*samples {
		in.scratch = make([]float64, rows*samples)
	}
	return linalg.Wrap(rows, samples, in.scratch)
}
