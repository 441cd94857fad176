package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/kernel"
)

// Dot returns the inner product of x and the start of y.
func Dot(x, y []float64) float64 { return kernel.Dot(x, y) }

// scaleVector multiplies x by scale.
func scaleVector(x []float64, scale float64) { kernel.SubtractRows(x, 0, nil, 0, nil, 0, scale) }

// SubtractMultiple subtracts weight·x from y.
func SubtractMultiple(y []float64, weight float64, x []float64) {
	kernel.SubtractRows(y, 1, []float64{weight}, 0, x, 0, 1)
}

// rotate replaces x and y by cos·x + sin·y and cos·y − sin·x.
func rotate(x, y []float64, cos, sin float64) {
	y = y[:len(x)]
	for i, u := range x {
		x[i], y[i] = cos*u+sin*y[i], cos*y[i]-sin*u
	}
}

// Median returns the middle of values, which it sorts.
func Median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// Exp replaces each value by its exponential, to about an ulp. On more than a
// few values it is many times as fast as math.Exp.
func Exp(values []float64) { kernel.Exp(values) }

// Tanh replaces each value by its hyperbolic tangent, to a few ulps.
func Tanh(values []float64) { kernel.Tanh(values) }

// Softmax replaces one sample's class outputs by probabilities. It returns the
// log of the normalising sum, so that log pₖ = outputₖ − logSum exactly.
func Softmax(outputs []float64) (logSum float64) {
	largest, sum := floats.Max(outputs), 0.0
	for k := range outputs {
		outputs[k] -= largest
	}
	Exp(outputs)
	for _, v := range outputs {
		sum += v
	}
	scale := 1 / sum
	for k := range outputs {
		outputs[k] *= scale
	}
	return largest + math.Log(sum)
}

// AddProducts adds x[j]·y[j] to each sums[j].
func AddProducts(sums, x, y []float64) { kernel.AddProducts(sums, x, y) }
