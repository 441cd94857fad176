package net

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// largestOrder bounds the matrix that is inverted to count effective parameters,
// unless the samples are so many that their own decomposition costs as much.
const largestOrder = 3000

// residuals is the number of rows of the Jacobian J.
func (n *network) residuals() int { return n.samples() * n.link.freedom(n.outputs.Rows) }

// countable reports whether the effective parameters are cheap enough to count.
func (n *network) countable() bool { return countable(min(n.residuals(), n.parameters()), n.samples()) }

func countable(order, samples int) bool { return order <= max(largestOrder, 2*samples) }

// effectiveParameters returns Σ (e/(e + decay))² over the eigenvalues e of the
// Gauss–Newton Hessian JᵀJ, or NaN if they are not countable. JJᵀ has the same
// eigenvalues, so the smaller of the two serves as K, and the sum is the squared
// norm of I − decay·(K + decay)⁻¹. The training samples have the Gram matrix g.
func (n *network) effectiveParameters(g *linalg.Matrix, theta []float64, decay float64) (float64, error) {
	if !n.countable() {
		return math.NaN(), nil
	}
	var k *linalg.Matrix
	if s := n.sensitivity(theta); n.parameters() < n.residuals() {
		k = n.parameterProducts(s)
	} else {
		if n.leading {
			g = linalg.Gram(learn.WithoutBias(n.inputsBySample()))
		}
		k = n.residualProducts(g, s)
	}
	// Eigenvalues that are mere rounding must neither count nor break the inverse.
	decay = max(decay, 1e-13*k.Trace(), 1e-100)
	k.AddDiagonal(decay)
	if err := linalg.InvertPositive(k); err != nil {
		return 0, err
	}
	floats.Scale(-decay, k.Data)
	k.AddDiagonal(1)
	return floats.Dot(k.Data, k.Data), nil
}

// residualProducts returns JJᵀ = (g/scale + 1)∘DDᵀ + (TTᵀ + 1)∘LLᵀ, without forming J.
func (n *network) residualProducts(g *linalg.Matrix, s sensitivity) *linalg.Matrix {
	activity := linalg.Gram(n.activity.Transposed())
	k, byOutput := linalg.Gram(s.byUnit), linalg.Gram(s.byOutput)
	for r := range k.Rows {
		row, l, t := k.Row(r), byOutput.Row(r), activity.Row(r/s.freedom)
		for i, product := range g.Row(r / s.freedom) {
			inputs := product/n.inputs.Scale + 1
			for c := i * s.freedom; c < (i+1)*s.freedom; c++ {
				row[c] = inputs*row[c] + t[i]*l[c]
			}
		}
	}
	return k
}

// parameterProducts returns JᵀJ.
func (n *network) parameterProducts(s sensitivity) *linalg.Matrix {
	inputs, activity := n.inputsBySample(), n.activity.Transposed()
	jacobian := linalg.New(n.residuals(), n.parameters())
	for r := range jacobian.Rows {
		hidden, output := n.layers(jacobian.Row(r))
		for j, d := range s.byUnit.Row(r) {
			floats.ScaleTo(hidden.Row(j), d, inputs.Row(r/s.freedom))
		}
		for o, l := range s.byOutput.Row(r) {
			floats.ScaleTo(output.Row(o), l, activity.Row(r/s.freedom))
		}
	}
	return linalg.TMul(jacobian, jacobian)
}
