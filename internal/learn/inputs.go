package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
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
	multiply    func(way direction, product, factor *data.Matrix)
	train       []int     // the columns of the training samples
	scratch     []float64 // for a factor or product with a column for every sample

	// A fold that has its own coordinates reaches its test samples by their products.
	products *data.Matrix
	// One that borrows those of a larger problem takes its own mean and confounds out of the scores.
	borrowed *borrowed
}

type borrowed struct {
	confounding *gram.Confounding
	test        []int        // columns
	confounds   *data.Matrix // of those samples
}

// direction says which way a product with the coordinates goes.
type direction bool

const (
	toScores  direction = false
	toWeights direction = true
)

// NewInputs takes the Gram matrix of a problem.
func NewInputs(ctx context.Context, g *data.Matrix) (*Inputs, error) {
	coordinates, err := gram.NewCoordinates(ctx, g)
	if err != nil {
		return nil, err
	}
	in := inputsAt(coordinates, data.Indices(g.Rows))
	in.setScale(gram.Scale(g))
	return in, nil
}

func inputsAt(coordinates *gram.Coordinates, train []int) *Inputs {
	multiply := func(way direction, product, factor *data.Matrix) {
		if way == toScores {
			coordinates.Scores(product, factor)
		} else {
			coordinates.Slopes(product, factor)
		}
	}
	return &Inputs{coordinates: coordinates, multiply: multiply, train: coordinates.Columns(train)}
}

func (in *Inputs) setScale(scale float64) {
	in.Scale, in.Energy = scale, append([]float64{float64(len(in.train))}, in.coordinates.Energy...)
	floats.Scale(float64(len(in.train))/float64(len(in.coordinates.Order))/scale, in.Energy[1:])
}

// lend returns the inputs of a split of the problem p, whose own inputs these are. The axes
// are a rotation that uses no label, so the split's optimum is the same as with its own.
func (in *Inputs) lend(p Problem, split folds.Split) (*Inputs, error) {
	const rounding = 1e-12 // which must not be magnified if the training samples do not differ
	confounding, err := gram.NewConfounding(p.Confounds.PickRows(split.Train))
	if err != nil {
		return nil, err
	}
	part := inputsAt(in.coordinates, split.Train)
	part.setScale(max(confounding.ScaleWithin(p.Gram, split.Train), rounding*in.Scale))
	part.borrowed = &borrowed{confounding, in.coordinates.Columns(split.Test), p.Confounds.PickRows(split.Test)}
	return part, nil
}

// Samples is the number of training samples.
func (in *Inputs) Samples() int { return len(in.train) }

// Components is the number of inputs, after the 1, that are principal components.
func (in *Inputs) Components() int { return in.coordinates.Components.Rows }

// Component returns the training samples' values along component k, from 0, in any unit.
func (in *Inputs) Component(k int) []float64 {
	return data.Pick(in.coordinates.Components.Row(k), in.train)
}

// Scores sets scores, with a column per training sample, to their inputs' weighted sums.
func (in *Inputs) Scores(scores, weights *data.Matrix) {
	all, unit := in.scoreAll(weights), 1/math.Sqrt(in.Scale)
	for k := range scores.Rows {
		from, to := all.Row(k), scores.Row(k)
		for i, column := range in.train {
			to[i] = unit * from[column]
		}
	}
	if in.borrowed != nil {
		in.borrowed.confounding.RegressOut(scores)
	}
	for k := range scores.Rows {
		floats.AddConst(weights.At(k, 0), scores.Row(k))
	}
}

// Slopes sets the derivatives of a loss by the weights, given those by the scores.
func (in *Inputs) Slopes(byWeight, byScore *data.Matrix) {
	for k := range byScore.Rows {
		byWeight.Set(k, 0, floats.Sum(byScore.Row(k)))
	}
	if in.borrowed != nil {
		byScore = in.borrowed.confounding.RegressOut(byScore.Clone())
	}
	byAxis := WithoutBias(byWeight)
	in.multiply(toWeights, byAxis, in.spread(byScore))
	for k := range byAxis.Rows {
		floats.Scale(1/math.Sqrt(in.Scale), byAxis.Row(k))
	}
}

// HeldOut returns test samples × linear scores, without the biases, for the inputs of an inner fold.
func (in *Inputs) HeldOut(weights *data.Matrix) *data.Matrix {
	b := in.borrowed
	if b == nil {
		return linalg.MulT(in.products, in.Dual(weights))
	}
	all := in.scoreAll(weights)
	scores := all.Pick(data.Indices(weights.Rows), b.test)
	_, explained := b.confounding.Predict(all, in.train, b.confounds, len(b.test))
	floats.Sub(scores.Data, explained.Data)
	floats.Scale(1/math.Sqrt(in.Scale), scores.Data)
	return scores.Transposed()
}

// Dual returns weights, without their biases, as a [Fit] states them. It is not for borrowed coordinates.
func (in *Inputs) Dual(weights *data.Matrix) *data.Matrix {
	byAxis := WithoutBias(weights)
	dual := in.coordinates.Dual(byAxis)
	floats.Scale(1/math.Sqrt(in.Scale), dual.Data)
	return dual
}

// WithoutBias returns a view of weights without their first column.
func WithoutBias(weights *data.Matrix) *data.Matrix {
	return weights.View(0, weights.Rows, 1, weights.Cols)
}

// scoreAll returns the weighted sums of all samples' coordinates, in scratch memory.
func (in *Inputs) scoreAll(weights *data.Matrix) *data.Matrix {
	all, byAxis := in.room(weights.Rows), WithoutBias(weights)
	in.multiply(toScores, all, byAxis)
	return all
}

// spread gives rows with a value per training sample a 0 for each other one, in scratch memory.
func (in *Inputs) spread(rows *data.Matrix) *data.Matrix {
	all := in.room(rows.Rows)
	clear(all.Data)
	for k := range rows.Rows {
		to := all.Row(k)
		for i, v := range rows.Row(k) {
			to[in.train[i]] = v
		}
	}
	return all
}

func (in *Inputs) room(rows int) *data.Matrix {
	samples := len(in.coordinates.Order)
	if len(in.scratch) < rows*samples {
		in.scratch = make([]float64, rows*samples)
	}
	return linalg.Wrap(rows, samples, in.scratch)
}
