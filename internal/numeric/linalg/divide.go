package linalg

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.org/sigspace/internal/parallel"
)

const (
	leafOrder     = 16  // up to this order QL iteration beats dividing further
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
