package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// Head turns the values h of a fit's linear scores into its outputs:
// Weights·h + Intercept, or Weights·tanh(h + HiddenBias) + Intercept. An output
// is a target in its own units, or a class's log probability plus a constant.
type Head struct {
	HiddenBias []float64    // one per linear score; nil for a linear fit
	Weights    *data.Matrix // outputs × linear scores
	Intercept  []float64    // one per output
}

// Apply maps samples × linear scores to samples × outputs.
func (h Head) Apply(linear *data.Matrix) *data.Matrix {
	outputs := linalg.New(linear.Rows, h.Weights.Rows)
	units := make([]float64, linear.Cols)
	for i := range linear.Rows {
		copy(units, linear.Row(i))
		for j, bias := range h.HiddenBias {
			units[j] = math.Tanh(units[j] + bias)
		}
		for k, intercept := range h.Intercept {
			outputs.Set(i, k, intercept+floats.Dot(h.Weights.Row(k), units))
		}
	}
	return outputs
}

// LinearHead adds an intercept to each linear score. Two classes have one linear score, which
// sets the second against the first.
func LinearHead(target targets.Target, intercept []float64) Head {
	if target.Classes == 2 {
		return Head{Weights: linalg.Wrap(2, 1, []float64{0, 1}), Intercept: []float64{0, intercept[0]}}
	}
	return Head{Weights: linalg.Identity(len(intercept)), Intercept: intercept}
}

// Scaled returns a copy of h whose outputs are multiplied by a factor.
func (h Head) Scaled(factor float64) Head {
	h = Head{HiddenBias: slices.Clone(h.HiddenBias), Weights: h.Weights.Clone(), Intercept: slices.Clone(h.Intercept)}
	floats.Scale(factor, h.Weights.Data)
	floats.Scale(factor, h.Intercept)
	return h
}
