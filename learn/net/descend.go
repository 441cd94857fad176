package net

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/minimize"
)

// effort says how far a descent goes: for at most so many rounds, each with a
// new estimate of the curvature.
type effort struct {
	tolerance     float64
	rounds, steps int
}

var (
	rough = effort{tolerance: 1e-4, rounds: 4, steps: 40}    // enough to rank decays
	exact = effort{tolerance: 1e-12, rounds: 20, steps: 200} // for a model that is kept
)

// descend moves θ towards a minimum of the cost.
func (n *network) descend(ctx context.Context, theta []float64, decay float64, e effort) error {
	for range e.rounds {
		frame, err := n.newFrame(theta, decay)
		if err != nil {
			return err
		}
		x, gradient := make([]float64, len(theta)), make([]float64, len(theta))
		cost := func(x, byX []float64) float64 {
			frame.turn(theta, x, linalg.Transpose)
			cost := n.cost(theta, gradient, decay)
			frame.turn(byX, gradient, linalg.AsIs)
			return cost
		}
		frame.turn(x, theta, linalg.AsIs)
		result, err := minimize.LBFGS(ctx, cost, x, minimize.Settings{Curvature: frame.curvature, Tolerance: e.tolerance, MaxSteps: e.steps})
		frame.turn(theta, x, linalg.Transpose)
		if err != nil || result.Converged {
			return err
		}
	}
	return nil
}

// frame is a rotation of θ after which the Hessian is nearly diagonal.
//
// The hidden layer's Hessian is close to C ⊗ diag(energy) + decay, where C is
// units × units. C is far from diagonal: when units are alike, the loss feels
// only their sum. So the frame mixes the units by the eigenvectors of C.
type frame struct {
	*network
	mix       *linalg.Matrix
	curvature []float64
}

func (n *network) newFrame(theta []float64, decay float64) (frame, error) {
	s := n.sensitivity(theta)
	values, mix, err := linalg.EigenSym(linalg.TMul(s.byUnit, s.byUnit))
	if err != nil {
		return frame{}, err
	}
	curvature := make([]float64, len(theta))
	hidden, output := n.layers(curvature)
	for j, value := range values {
		floats.ScaleTo(hidden.Row(j), (max(value, 0)+1e-3*values[0])/float64(n.samples()), n.energy)
	}
	activity := n.activity.Transposed()
	floats.Mul(activity.Data, activity.Data)
	for r := range s.byOutput.Rows {
		for o, l := range s.byOutput.Row(r) {
			floats.AddScaled(output.Row(o), l*l, activity.Row(r/s.freedom))
		}
	}
	floats.AddConst(max(decay, leastDecay), curvature)
	return frame{network: n, mix: mix, curvature: curvature}, nil
}

// turn writes from into to: AsIs leads into the frame, Transpose out of it.
func (f frame) turn(to, from []float64, op linalg.Op) {
	toHidden, toOutput := f.layers(to)
	fromHidden, fromOutput := f.layers(from)
	setProduct(toHidden, f.mix, op, fromHidden, linalg.AsIs)
	copy(toOutput.Data, fromOutput.Data)
}
