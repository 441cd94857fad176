package linalg

import (
	"math"

	"example.org/sigspace/internal/numeric/kernel"
)

// secular is the equation f(λ) = 1/ρ + Σ zᵢ²/(dᵢ − λ) = 0, whose roots are the
// eigenvalues of D + ρzzᵀ. With ρ > 0, f rises from −∞ to +∞ between any two
// poles, so one root follows each pole.
type secular struct {
	poles   []float64 // d, strictly ascending
	weights []float64 // z, without zeros
	rho     float64
}

// secularRoot is the number origin + offset, where origin is the nearest pole.
// In this form its distance to every pole is known to full relative precision.
type secularRoot struct{ origin, offset float64 }

// minus returns the root minus the pole.
func (r secularRoot) minus(pole float64) float64 { return (r.origin - pole) + r.offset }

// solve returns the roots, ascending, and the weights for which these rounded
// roots are exact. Eigenvectors made from those weights are orthogonal however
// close the roots lie (Gu and Eisenstat, 1994).
func (s secular) solve() (roots []secularRoot, exact []float64) {
	k := len(s.poles)
	roots, exact = make([]secularRoot, k), make([]float64, k)
	eachRange(k, 8*k, func(lo, hi int) {
		scratch := make([]float64, k)
		for j := lo; j < hi; j++ {
			roots[j] = s.root(j, scratch)
		}
	})
	eachRange(k, 2*k, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			exact[i] = s.exactWeight(i, roots)
		}
	})
	return roots, exact
}

// exactWeight solves ρzᵢ² = Πⱼ(λⱼ − dᵢ) / Πⱼ≠ᵢ(dⱼ − dᵢ), ratio by ratio to stay in range.
func (s secular) exactWeight(i int, roots []secularRoot) float64 {
	pole := s.poles[i]
	square := roots[i].minus(pole) / s.rho
	for j, other := range s.poles {
		if j != i {
			square *= roots[j].minus(pole) / (other - pole)
		}
	}
	return math.Copysign(math.Sqrt(square), s.weights[i])
}

// root finds the root that follows pole j. It steps to the root of a model with
// two poles, and keeps a bracket to bisect when the model fails or is slow.
func (s secular) root(j int, scratch []float64) secularRoot {
	const trustedSteps = 40 // the model seldom needs more than 5
	k := len(s.poles)
	if k == 1 {
		return secularRoot{s.poles[0], s.rho * s.weights[0] * s.weights[0]}
	}
	m := twoPoles{lower: min(j, k-2), outside: j == k-1}
	x, low, high := secularRoot{origin: s.poles[j]}, 0.0, 0.0
	if m.outside {
		x.offset = s.rho * Dot(s.weights, s.weights) // no root lies beyond
		high = 2 * x.offset
	} else {
		high = s.poles[j+1] - s.poles[j]
		x.offset = high / 2
	}
	for step := 0; ; step++ {
		f, noise := m.fit(s, x, scratch, step == 0)
		if step == 0 && f < 0 && !m.outside { // the upper pole is the nearer
			x, low, high = secularRoot{s.poles[j+1], -x.offset}, -high, 0
		}
		if f < 0 {
			low = x.offset
		} else {
			high = x.offset
		}
		next := m.offsetOfRoot(s, x.origin)
		if !(low < next && next < high) || (step > trustedSteps && step%2 == 0) {
			next = low + (high-low)/2
		}
		if math.Abs(f) <= noise || !(low < next && next < high) {
			return x
		}
		x.offset = next
	}
}

// twoPoles models f near a root as constant + below/(d₁ − λ) + above/(d₂ − λ),
// where d₁ and d₂ are the poles at lower and lower+1.
type twoPoles struct {
	lower                  int
	outside                bool // the root follows d₂ instead of lying between the two
	constant, below, above float64
}

// fit makes the model agree with f at x, and returns f there with a bound on its
// rounding error. At the start, far from the root, the two poles keep their own
// weights. Later each stands for all the poles on its side and matches their
// slope, which converges quadratically (Li's "middle way", 1993).
func (m *twoPoles) fit(s secular, x secularRoot, scratch []float64, start bool) (f, noise float64) {
	upper := m.lower + 1
	sumBelow, slopeBelow := kernel.SumPoles(scratch, s.weights, s.poles[:upper], x.origin, x.offset)
	sumAbove, slopeAbove := kernel.SumPoles(scratch, s.weights[upper:], s.poles[upper:], x.origin, x.offset)
	f = 1/s.rho + sumBelow + sumAbove
	fromLower, fromUpper := x.minus(s.poles[m.lower]), x.minus(s.poles[upper])
	if start {
		m.below, m.above = s.weights[m.lower]*s.weights[m.lower], s.weights[upper]*s.weights[upper]
		m.constant = f + m.below/fromLower + m.above/fromUpper
	} else {
		m.below, m.above = slopeBelow*fromLower*fromLower, slopeAbove*fromUpper*fromUpper
		m.constant = f + slopeBelow*fromLower + slopeAbove*fromUpper
	}
	return f, 2 * epsilon * (1/s.rho + math.Abs(sumBelow) + math.Abs(sumAbove))
}

// offsetOfRoot returns the model's root, measured from origin, one of its poles.
func (m *twoPoles) offsetOfRoot(s secular, origin float64) float64 {
	near, far, gap := m.below, m.above, s.poles[m.lower+1]-origin
	if origin != s.poles[m.lower] {
		near, far, gap = m.above, m.below, s.poles[m.lower]-origin
	}
	// Solve constant·t² − b·t + near·gap = 0 in the forms that do not cancel.
	rest := m.constant*gap + far
	b, radical := rest+near, math.Sqrt((rest-near)*(rest-near)+4*near*far)
	if m.outside {
		radical = -radical
	}
	if (b > 0) != m.outside {
		return 2 * near * gap / (b + radical)
	}
	return (b - radical) / (2 * m.constant)
}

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
	slight := epsilon * math.Sqrt(Dot(z, z)/rho)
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
