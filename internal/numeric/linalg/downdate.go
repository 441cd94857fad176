package linalg

import (
	"math"

	"example.org/sigspace/internal/numeric/kernel"
)

// Downdater finds the leading eigenpairs of D − ρzzᵀ for a diagonal D, in O(n)
// each. It keeps scratch memory between calls; the zero value is ready for use.
type Downdater struct {
	poles, weights, settled, terms []float64
}

// Leading fills values with the largest eigenvalues of D − ρzzᵀ, descending, and
// lengths with |z·v| for their unit eigenvectors v. The diagonal of D must be
// positive, descending and no shorter than values, and ρ positive.
func (d *Downdater) Leading(values, lengths, diagonal, z []float64, rho float64) {
	d.deflate(diagonal, z, rho)
	equation, settled, k := secular{d.poles, d.weights, rho}, d.settled, 0
	for j := 0; k < len(values); j++ {
		value, length := math.Inf(-1), 0.0
		if j < len(d.poles) {
			// With v ∝ z/(pole − root), the secular equation itself gives z·v.
			root := equation.root(j, d.terms)
			_, squares := kernel.SumPoles(d.terms, d.weights, d.poles, root.origin, root.offset)
			value, length = -(root.origin + root.offset), 1/(rho*math.Sqrt(squares))
		}
		for ; k < len(values) && len(settled) > 0 && settled[0] >= value; k++ {
			values[k], lengths[k], settled = settled[0], 0, settled[1:]
		}
		if k < len(values) {
			values[k], lengths[k] = value, length
			k++
		}
	}
}

// deflate sets up the secular equation of −D + ρzzᵀ. It sets aside the
// eigenvalues that z leaves as they are: those of no weight, and all but one of
// each run of ties, whose vectors can be turned so that one takes all the weight.
func (d *Downdater) deflate(diagonal, z []float64, rho float64) {
	if n := len(z); len(d.terms) < n {
		d.poles, d.weights, d.terms = make([]float64, n), make([]float64, n), make([]float64, n)
	}
	poles, weights, settled := d.poles[:0], d.weights[:0], d.settled[:0]
	slight := epsilon * math.Sqrt(dot(z, z)/rho)
	for i, value := range diagonal {
		last := len(poles) - 1
		switch {
		case math.Abs(z[i]) <= slight:
			settled = append(settled, value)
		case last >= 0 && -poles[last]-value <= 8*epsilon*value:
			settled = append(settled, value)
			weights[last] = math.Hypot(weights[last], z[i])
		default:
			poles, weights = append(poles, -value), append(weights, z[i])
		}
	}
	d.poles, d.weights, d.settled = poles, weights, settled
}
