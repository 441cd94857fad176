package net

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/numeric/minimize"
)

var (
	rough = minimize.Effort{Tolerance: 1e-4, Rounds: 4, Steps: 40}    // enough to rank decays
	exact = minimize.Effort{Tolerance: 1e-16, Rounds: 20, Steps: 200} // for a fit that is kept
)

// descend moves θ towards a minimum of the cost, and returns the cost there.
func (n *network) descend(ctx context.Context, theta []float64, decay float64, e minimize.Effort) (float64, error) {
	cost := func(theta, gradient []float64) float64 { return n.cost(theta, gradient, decay) }
	result, err := minimize.InRounds(ctx, cost, theta, func() (_ []float64, rotation *minimize.Rotation, err error) {
		s := n.sensitivity(theta)
		byRow := n.together(s)
		if e == exact {
			byRow, rotation, err = n.apart(s, theta)
		}
		return n.curvature(s, byRow, decay), rotation, err
	}, e)
	return result.Loss, err
}

// curvature estimates the diagonal of the Hessian. As the inputs are nearly orthogonal, that of
// a hidden weight is about c·energy + decay, with a c for each row of them. That takes the
// condition of the spectrum out of the descent.
func (n *network) curvature(s sensitivity, byRow []float64, decay float64) []float64 {
	curvature := make([]float64, n.parameters())
	hidden, output := n.layers(curvature)
	for j, sum := range byRow {
		floats.ScaleTo(hidden.Row(j), sum/float64(n.samples()), n.inputs.Energy)
	}
	squares := n.activity.Transposed()
	floats.Mul(squares.Data, squares.Data)
	for r := range s.byOutput.Rows {
		for o, l := range s.byOutput.Row(r) {
			floats.AddScaled(output.Row(o), l*l, squares.Row(r/s.freedom))
		}
	}
	floats.AddConst(max(decay, leastDecay), curvature)
	return curvature
}

// together gives each unit the summed curvature of the loss by all units' scores. Units are
// often alike, and then the loss feels them move together.
func (n *network) together(s sensitivity) []float64 {
	return slices.Repeat([]float64{floats.Dot(s.byUnit.Data, s.byUnit.Data)}, n.units)
}

// apart returns that curvature for mixes of the units instead. Little but the decay resists
// the parting of like units, so this reaches an optimum in a half to a quarter of the steps.
// A rough descent gains nothing by it.
func (n *network) apart(s sensitivity, theta []float64) ([]float64, *minimize.Rotation, error) {
	byMix, mixes, err := linalg.EigenSym(linalg.TMul(s.byUnit, s.byUnit))
	if err != nil {
		return nil, nil, err
	}
	// Gauss–Newton leaves out the bend of tanh, which is all that some mixes feel.
	n.backward(theta)
	bend := 0.0
	for i, t := range n.activity.Data[n.samples():] {
		bend += math.Abs(2 * t * n.deltas.Data[i])
	}
	for m := range byMix {
		byMix[m] = max(byMix[m], 0) + bend/float64(n.units)
	}
	return byMix, &minimize.Rotation{Mixes: mixes, Cols: len(n.inputs.Energy)}, nil
}
