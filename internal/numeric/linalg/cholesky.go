package linalg

import (
	"errors"
	"math"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

const (
	smallCholesky = 32 // up to this order, Cholesky needs no product and allocates nothing
	choleskyPanel = 48 // columns that are factored, or inverted, together
)

// ErrNotPositive reports a matrix that is not positive definite.
var ErrNotPositive = errors.New("the matrix is not positive definite")

// Cholesky replaces the lower triangle of the symmetric a by L, where a = LLᵀ.
// It neither reads nor writes above the diagonal. It takes n³/3 operations.
func Cholesky(a *Matrix) error {
	n := a.Rows
	if n <= smallCholesky {
		return choleskySmall(a)
	}
	width := min(n, choleskyPanel)
	columns, rows := New(n, width), newPadded(width, n)
	for first := 0; first < n; first += width {
		end := min(first+width, n)
		// Products are fastest on a panel as columns, and the vector kernels on it as rows.
		panel, stored := columns.View(0, n-first, 0, end-first), a.View(first, n, first, end)
		for i := range panel.Rows {
			copy(panel.Row(i), stored.Row(i)[:min(i+1, panel.Cols)])
		}
		AddProduct(panel, -1, a.View(first, n, 0, first), AsIs, a.View(first, end, 0, first), Transpose)
		k := panel.Cols
		corner := rows.View(0, k, 0, k)
		transpose(corner, panel.RowRange(0, k))
		if err := factorRows(corner); err != nil {
			return err
		}
		storeLower(stored.RowRange(0, k), corner)
		eachRange(n-end, 8*k, func(lo, hi int) {
			below := rows.View(0, k, lo, hi)
			transpose(below, panel.RowRange(k+lo, k+hi))
			SolveLower(stored.RowRange(0, k), below)
			transpose(stored.RowRange(k+lo, k+hi), below)
		})
	}
	return nil
}

func choleskySmall(a *Matrix) error {
	for j := range a.Rows {
		done, pivot := a.Row(j)[:j], a.At(j, j)
		for _, v := range done {
			pivot -= v * v
		}
		if !isPivot(pivot) {
			return ErrNotPositive
		}
		root := math.Sqrt(pivot)
		a.Set(j, j, root)
		for i := j + 1; i < a.Rows; i++ {
			row := a.Data[i*a.Stride:][:j+1]
			sum := row[j]
			for c, v := range done {
				sum -= v * row[c]
			}
			row[j] = sum / root
		}
	}
	return nil
}

// isPivot is false for NaN and infinity too, and any such element reaches a pivot.
func isPivot(v float64) bool { return v > 0 && v <= math.MaxFloat64 }

// storeLower transposes the upper triangle of the square from into the lower of to.
func storeLower(to, from *Matrix) {
	for i := range to.Rows {
		row := to.Row(i)[:i+1]
		for j := range row {
			row[j] = from.At(j, i)
		}
	}
}

// factorRows turns the rows of panel, from the diagonal on, into rows of Lᵀ.
func factorRows(panel *Matrix) error {
	for j := range panel.Rows {
		row, above := panel.Row(j)[j:], panel.Data[j:]
		kernel.SubtractRows(row, j, above, panel.Stride, above, panel.Stride, 1)
		if !isPivot(row[0]) {
			return ErrNotPositive
		}
		root := math.Sqrt(row[0])
		scaleVector(row, 1/root)
		row[0] = root
	}
	return nil
}

// CholeskySolve replaces b by a⁻¹b, given the factor l that Cholesky left. It
// takes 2n² operations for each column of b.
func CholeskySolve(l, b *Matrix) {
	switch {
	case b.Rows == 0 || b.Cols == 0:
	case b.Cols == 1 && b.Stride == 1:
		solveVector(l, b.Data[:b.Rows])
	default:
		SolveLower(l, b)
		solveLowerTransposed(l, b)
	}
}

// InvertPositive replaces the positive definite a by its inverse, exactly
// symmetric. It takes n³ operations, and leaves a unchanged if it fails.
func InvertPositive(a *Matrix) error {
	n, l := a.Rows, a.Clone()
	if err := Cholesky(l); err != nil {
		return err
	}
	// A trailing block of the inverse depends on that block of l alone, so each
	// panel of columns is solved from its diagonal down, and then mirrored.
	parallel.Each(ceilDiv(n, choleskyPanel), func(_, panel int) {
		first := panel * choleskyPanel
		end := min(first+choleskyPanel, n)
		columns := New(n-first, end-first)
		for j := range columns.Cols {
			columns.Set(j, j, 1)
		}
		CholeskySolve(l.View(first, n, first, n), columns)
		for i := range columns.Rows {
			copy(a.Row(first + i)[first:], columns.Row(i))
		}
		a.View(first, end, first, end).MirrorLower()
		transpose(a.View(first, end, end, n), columns.RowRange(end-first, n-first))
	})
	return nil
}
