package linalg

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.org/sigspace/internal/parallel"
)

const (
	leafOrder     = 16  // up to this order QR iteration beats dividing further
	parallelOrder = 128 // from this order on, the two halves repay a thread each
)

// eigenTridiagonal decomposes the tridiagonal matrix in which off[i] joins
// diagonal[i-1] and diagonal[i], by Cuppen's divide and conquer. It replaces
// diagonal by the eigenvalues, in no order, and the rows of vectors by their
// eigenvectors. It overwrites off and scratch, a matrix as large as vectors.
func eigenTridiagonal(diagonal, off []float64, vectors, scratch *Matrix) error {
	size := 0.0
	for i := range diagonal {
		size = max(size, math.Abs(diagonal[i]), math.Abs(off[i]))
		clear(vectors.Row(i))
	}
	return subproblem{diagonal, off, vectors, scratch, 2 * epsilon * size}.solve()
}

// subproblem is one diagonal block of each argument of eigenTridiagonal.
type subproblem struct {
	values, off      []float64
	vectors, scratch *Matrix
	negligible       float64 // a change to the matrix that is lost in its rounding
}

func (p subproblem) block(from, to int) subproblem {
	return subproblem{
		p.values[from:to], p.off[from:to],
		p.vectors.View(from, to, from, to), p.scratch.View(from, to, from, to), p.negligible,
	}
}

// solve writes the matrix as two independent halves plus a term of rank one
// that joins them, solves the halves and merges their solutions.
func (p subproblem) solve() error {
	n := len(p.values)
	if n <= leafOrder {
		return p.solveLeaf()
	}
	half := n / 2
	p.values[half-1] -= math.Abs(p.off[half])
	p.values[half] -= math.Abs(p.off[half])
	halves, errs := [2]subproblem{p.block(0, half), p.block(half, n)}, [2]error{}
	solveHalf := func(_, i int) { errs[i] = halves[i].solve() }
	if n >= parallelOrder {
		parallel.Each(2, solveHalf)
	} else {
		solveHalf(0, 0)
		solveHalf(0, 1)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	p.merge(half)
	return nil
}

// ascending returns the indices of values, from the smallest value to the largest.
func ascending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return order
}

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
