package linalg

import (
	"errors"
	"math"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

const (
	smallCholesky = 32 // up to this order, Cholesky needs no product and allocates nothing
	choleskyPanel = 64 // columns that are factored, or inverted, together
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
	// Each panel of columns is worked on as rows, which suits the vector kernels.
	buffer := newPadded(min(n, choleskyPanel), n)
	for first := 0; first < n; first += choleskyPanel {
		end := min(first+choleskyPanel, n)
		columns, panel := a.View(first, n, first, end), buffer.View(0, end-first, 0, n-first)
		loadPanel(panel, columns)
		AddProduct(panel, -1, a.View(first, end, 0, first), AsIs, a.View(first, n, 0, first), Transpose)
		if err := factorPanel(panel); err != nil {
			return err
		}
		storePanel(columns, panel)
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

// loadPanel transposes the part of columns on and below the diagonal into panel.
func loadPanel(panel, columns *Matrix) {
	for i := range columns.Rows {
		for j, v := range columns.Row(i)[:min(i+1, columns.Cols)] {
			panel.Set(j, i, v)
		}
	}
}

// storePanel is the reverse of loadPanel.
func storePanel(columns, panel *Matrix) {
	for i := range columns.Rows {
		row := columns.Row(i)[:min(i+1, columns.Cols)]
		for j := range row {
			row[j] = panel.At(j, i)
		}
	}
}

// factorPanel turns the rows of panel, from the diagonal on, into rows of Lᵀ.
func factorPanel(panel *Matrix) error {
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
		SolveLowerTransposed(l, b)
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
	parallel.Each((n+choleskyPanel-1)/choleskyPanel, func(_, panel int) {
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
		loadPanel(a.View(first, end, first, n), columns)
	})
	return nil
}
