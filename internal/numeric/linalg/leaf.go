package linalg

import "math"

// solveLeaf solves a small subproblem by QR iteration: sweeps of rotations
// shrink the last element of off until its eigenvalue splits away.
func (p subproblem) solveLeaf() error {
	const maxSweeps = 60 // an eigenvalue takes about 2
	p.vectors.AddDiagonal(1)
	for last := len(p.values) - 1; last > 0; last-- {
		for sweeps := 0; math.Abs(p.off[last]) > p.negligible; sweeps++ {
			if sweeps == maxSweeps {
				return errNotConverged
			}
			first := last - 1
			for first > 0 && math.Abs(p.off[first]) > p.negligible {
				first--
			}
			p.sweep(first, last)
		}
	}
	return nil
}

// sweep makes one implicit QR step on rows first to last. The shift decides the
// first rotation, which leaves a bulge outside the three diagonals; the others
// chase the bulge down and out (Golub and Van Loan, section 8.3).
func (p subproblem) sweep(first, last int) {
	d, e := p.values, p.off
	x, bulge := d[first]-wilkinsonShift(d[last-1], e[last], d[last]), e[first+1]
	for i := first; i < last; i++ {
		cos, sin, norm := givens(x, bulge)
		if i > first {
			e[i] = norm
		}
		mixed := sin*(d[i+1]-d[i]) + 2*cos*e[i+1]
		d[i] += sin * mixed
		d[i+1] -= sin * mixed
		e[i+1] = cos*mixed - e[i+1]
		if i+1 < last {
			x, bulge = e[i+1], sin*e[i+2]
			e[i+2] *= cos
		}
		rotate(p.vectors.Row(i), p.vectors.Row(i+1), cos, sin)
	}
}

// wilkinsonShift returns the eigenvalue of [a b; b c] that is nearer to c.
func wilkinsonShift(a, b, c float64) float64 {
	half := (a - c) / 2
	return c - b*b/(half+math.Copysign(math.Sqrt(half*half+b*b), half))
}

// givens returns the rotation that takes (x, y) to (norm, 0). A pair whose
// squares would underflow counts as there already.
func givens(x, y float64) (cos, sin, norm float64) {
	norm = math.Sqrt(x*x + y*y)
	if norm < 0x1p-500 {
		return 1, 0, x
	}
	return x / norm, y / norm, norm
}
