package net

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// network evaluates weights θ on a training set, in scratch memory of its own.
type network struct {
	*trainingSet
	units int

	activity *linalg.Matrix // a row of ones, then one row per hidden unit
	outputs  *linalg.Matrix
	deltas   *linalg.Matrix // derivative of the loss by each hidden unit's input
}

func newNetwork(set *trainingSet, units int) *network {
	n := &network{
		trainingSet: set,
		units:       units,
		activity:    linalg.New(1+units, set.samples()),
		outputs:     linalg.New(set.targets.Rows, set.samples()),
		deltas:      linalg.New(units, set.samples()),
	}
	floats.AddConst(1, n.activity.Row(0))
	return n
}

// parameters is the length of θ.
func (n *network) parameters() int {
	return n.units*len(n.inputs.Energy) + n.outputs.Rows*n.activity.Rows
}

// layers views θ as two matrices with a row per unit and the biases in column 0.
func (n *network) layers(theta []float64) (hidden, output *linalg.Matrix) {
	hidden = linalg.Wrap(n.units, len(n.inputs.Energy), theta)
	return hidden, linalg.Wrap(n.outputs.Rows, n.activity.Rows, theta[len(hidden.Data):])
}

// forward fills activity and outputs.
func (n *network) forward(theta []float64) {
	hidden, output := n.layers(theta)
	units := n.activity.RowRange(1, n.activity.Rows)
	n.inputs.Scores(units, hidden)
	linalg.Tanh(units.Data)
	setProduct(n.outputs, output, linalg.AsIs, n.activity, linalg.AsIs)
}

// backward follows forward. It returns the loss, leaves its derivatives in outputs, and fills the deltas.
func (n *network) backward(theta []float64) float64 {
	loss := n.link.loss(n.outputs, n.targets)
	_, output := n.layers(theta)
	setProduct(n.deltas, learn.WithoutBias(output), linalg.Transpose, n.outputs, linalg.AsIs)
	for i, t := range n.activity.Data[n.samples():] {
		n.deltas.Data[i] *= 1 - t*t
	}
	return loss
}

// cost returns the loss plus (decay/2)|θ|², and fills in its gradient.
func (n *network) cost(theta, gradient []float64, decay float64) float64 {
	n.forward(theta)
	loss := n.backward(theta)
	byHidden, byOutput := n.layers(gradient)
	n.inputs.Slopes(byHidden, n.deltas)
	setProduct(byOutput, n.outputs, linalg.AsIs, n.activity, linalg.Transpose)
	floats.AddScaled(gradient, decay, theta)
	return loss + decay/2*floats.Dot(theta, theta)
}

// sensitivity holds the factors of the Gauss–Newton Hessian JᵀJ. J has freedom
// rows for each sample i: byUnit ⊗ inputsᵢ beside byOutput ⊗ activityᵢ.
type sensitivity struct {
	freedom          int
	byUnit, byOutput *linalg.Matrix
}

// sensitivity also leaves activity and outputs as they are at θ.
func (n *network) sensitivity(theta []float64) sensitivity {
	n.forward(theta)
	_, output := n.layers(theta)
	freedom := n.link.freedom(n.outputs.Rows)
	byOutput := linalg.New(n.samples()*freedom, n.outputs.Rows)
	outputs := n.outputs.Transposed()
	for i := range n.samples() {
		n.link.root(byOutput.RowRange(i*freedom, (i+1)*freedom), outputs.Row(i))
	}
	byUnit := linalg.Mul(byOutput, learn.WithoutBias(output))
	for r := range byUnit.Rows {
		row := byUnit.Row(r)
		for j := range row {
			t := n.activity.At(1+j, r/freedom)
			row[j] *= 1 - t*t
		}
	}
	return sensitivity{freedom: freedom, byUnit: byUnit, byOutput: byOutput}
}

// setProduct overwrites the contiguous c with op(a)·op(b).
func setProduct(c, a *linalg.Matrix, opA linalg.Op, b *linalg.Matrix, opB linalg.Op) {
	clear(c.Data)
	linalg.AddProduct(c, 1, a, opA, b, opB)
}
