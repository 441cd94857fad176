package net

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/minimize"
)

var (
	rough = minimize.Effort{Tolerance: 1e-4, Rounds: 4, Steps: 40}    // enough to rank decays
	exact = minimize.Effort{Tolerance: 1e-16, Rounds: 20, Steps: 200} // for a fit that is kept
)

// descend moves θ towards a minimum of the cost, and returns the cost there.
func (n *network) descend(ctx context.Context, theta []float64, decay float64, e minimize.Effort) (float64, error) {
	cost := func(theta, gradient []float64) float64 { return n.cost(theta, gradient, decay) }
	result, err := minimize.InRounds(ctx, cost, theta, func() []float64 { return n.curvature(theta, decay) }, e)
	return result.Loss, err
}

// curvature estimates the diagonal of the Hessian. As the inputs are orthogonal,
// that of a hidden weight is about c·energy + decay, which takes the condition
// of the spectrum out of the descent. All units share the sum of their c: units
// are often alike, and then the loss feels them move together.
func (n *network) curvature(theta []float64, decay float64) []float64 {
	s := n.sensitivity(theta)
	curvature := make([]float64, len(theta))
	hidden, output := n.layers(curvature)
	c := floats.Dot(s.byUnit.Data, s.byUnit.Data) / float64(n.samples())
	for j := range n.units {
		floats.ScaleTo(hidden.Row(j), c, n.energy)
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
