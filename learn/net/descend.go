package net

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/minimize"
)

// effort says how far a descent goes: for at most so many rounds of so many
// steps, each round with a new estimate of the curvature.
type effort struct {
	tolerance     float64
	rounds, steps int
}

var (
	rough = effort{tolerance: 1e-4, rounds: 4, steps: 40}    // enough to rank decays
	exact = effort{tolerance: 1e-16, rounds: 20, steps: 200} // for a model that is kept
)

// descend moves θ towards a minimum of the cost, and returns the cost there.
func (n *network) descend(ctx context.Context, theta []float64, decay float64, e effort) (float64, error) {
	cost := func(theta, gradient []float64) float64 { return n.cost(theta, gradient, decay) }
	for round := 1; ; round++ {
		settings := minimize.Settings{Curvature: n.curvature(theta, decay), Tolerance: e.tolerance, MaxSteps: e.steps}
		result, err := minimize.LBFGS(ctx, cost, theta, settings)
		if err != nil || result.Converged || round == e.rounds {
			return result.Loss, err
		}
	}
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
