package linalg

import "example.org/sigspace/internal/numeric/kernel"

const (
	substituteOrder = 64 // up to this order, substitution beats splitting around a product
	substituteCols  = 64 // columns substituted together, so that they stay in the nearest cache
)

// SolveLower replaces b by l⁻¹b, where l is lower triangular.
func SolveLower(l, b *Matrix) {
	n := l.Rows
	if n > substituteOrder {
		half := wholeBands(n / 2)
		top, bottom := b.RowRange(0, half), b.RowRange(half, n)
		SolveLower(l.View(0, half, 0, half), top)
		AddProduct(bottom, -1, l.View(half, n, 0, half), AsIs, top, AsIs)
		SolveLower(l.View(half, n, half, n), bottom)
		return
	}
	for first := 0; first < b.Cols; first += substituteCols {
		end := min(first+substituteCols, b.Cols)
		for i := range n {
			kernel.SubtractRows(b.Row(i)[first:end], i, l.Row(i), 1, b.Data[first:], b.Stride, 1/l.At(i, i))
		}
	}
}

// SolveLowerTransposed replaces b by l⁻ᵀb, where l is lower triangular.
func SolveLowerTransposed(l, b *Matrix) {
	n := l.Rows
	if n > substituteOrder {
		half := wholeBands(n / 2)
		top, bottom := b.RowRange(0, half), b.RowRange(half, n)
		SolveLowerTransposed(l.View(half, n, half, n), bottom)
		AddProduct(top, -1, l.View(half, n, 0, half), Transpose, bottom, AsIs)
		SolveLowerTransposed(l.View(0, half, 0, half), top)
		return
	}
	for first := 0; first < b.Cols; first += substituteCols {
		end := min(first+substituteCols, b.Cols)
		scaleVector(b.Row(n - 1)[first:end], 1/l.At(n-1, n-1))
		for i := n - 2; i >= 0; i-- {
			column, below := l.Data[(i+1)*l.Stride+i:], b.Data[(i+1)*b.Stride+first:]
			kernel.SubtractRows(b.Row(i)[first:end], n-1-i, column, l.Stride, below, b.Stride, 1/l.At(i, i))
		}
	}
}

// solveVector replaces x by (llᵀ)⁻¹x. With a single right-hand side the vector
// kernels run along the rows of l, once these are long enough to repay a call.
func solveVector(l *Matrix, x []float64) {
	const shortRow = 32
	for i := range x {
		row, sum := l.Row(i)[:i+1], x[i]
		if i > shortRow {
			sum -= dot(row[:i], x)
		} else {
			for j, v := range row[:i] {
				sum -= v * x[j]
			}
		}
		x[i] = sum / row[i]
	}
	for i := len(x) - 1; i >= 0; i-- {
		row := l.Row(i)[:i+1]
		solved := x[i] / row[i]
		x[i] = solved
		if i > shortRow {
			subtractMultiple(x[:i], solved, row)
		} else {
			for j, v := range row[:i] {
				x[j] -= v * solved
			}
		}
	}
}
