package linalg

import (
	"errors"
	"math"

	"example.org/sigspace/internal/numeric/kernel"
)

// epsilon is the distance from 1 to the next float64.
const epsilon = 0x1p-52

var (
	errNotFinite    = errors.New("the matrix holds values that are not finite")
	errNotConverged = errors.New("the eigendecomposition did not converge")
)

// EigenSym returns the eigenvalues of the symmetric a, largest first, and its
// orthonormal eigenvectors, one per row. It may overwrite a.
func EigenSym(a *Matrix) (values []float64, vectors *Matrix, err error) {
	return EigenTop(a, a.Rows)
}

// EigenTop is EigenSym with all the eigenvalues, but only the first k
// eigenvectors, or all if there are fewer.
//
// It reduces a to a tridiagonal matrix by reflections (4n³/3 operations),
// decomposes that by divide and conquer (at most 4n³/3), and reflects the
// vectors back (2n²k). It needs 2n² values of memory besides a.
func EigenTop(a *Matrix, k int) (values []float64, vectors *Matrix, err error) {
	n := a.Rows
	unit, err := unitOf(a)
	if err != nil {
		return nil, nil, err
	}
	reflectors := paddedCopy(a, 1/unit)
	diagonal, off := tridiagonalize(reflectors, n)
	scratch := New(n, n)
	if err := eigenTridiagonal(diagonal, off, a, scratch); err != nil {
		return nil, nil, err
	}

	values, vectors = make([]float64, n), scratch
	if k < n {
		vectors = New(k, n)
	}
	for rank, i := range ascending(diagonal) {
		place := n - 1 - rank
		values[place] = diagonal[i] * unit
		if place < k {
			copy(vectors.Row(place), a.Row(i))
		}
	}
	reflectBack(vectors, reflectors, a)
	return values, vectors, nil
}

// unitOf returns a power of two near the largest magnitude in a. Division by it
// is exact, and keeps all squares clear of overflow and underflow.
func unitOf(a *Matrix) (float64, error) {
	const exponentBits = 0x7ff << 52
	largest := math.Float64bits(0x1p-1022)
	for i := range a.Rows {
		for _, v := range a.Row(i) {
			largest = max(largest, math.Float64bits(v)&exponentBits)
		}
	}
	if largest == exponentBits {
		return 0, errNotFinite
	}
	return math.Float64frombits(largest), nil
}

// paddedCopy returns the lower bands of scale·a, in the layout that
// tridiagonalize takes.
func paddedCopy(a *Matrix, scale float64) *Matrix {
	padded := newPadded(wholeBands(a.Rows), a.Rows)
	for i := range a.Rows {
		to := padded.Row(i)
		for j, v := range a.Row(i)[:min(wholeBands(i+1), a.Cols)] {
			to[j] = v * scale
		}
	}
	return padded
}

// newPadded returns a zero matrix of at least cols columns. A row takes an odd
// number of cache lines, so that neighbours do not compete for one cache set.
func newPadded(rows, cols int) *Matrix {
	return New(rows, wholeBands(cols)|kernel.Band)
}

// wholeBands rounds n up to a multiple of kernel.Band.
func wholeBands(n int) int { return ceilDiv(n, kernel.Band) * kernel.Band }
