package linalg

import (
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

const (
	substituteOrder = 32 // up to this order, substitution beats splitting around a product
	solvedCols      = 96 // columns solved together; whole tiles
)

// SolveLower replaces b by l⁻¹b, where l is lower triangular.
func SolveLower(l, b *Matrix) { solveByColumns(l, b, AsIs) }

// solveLowerTransposed replaces b by l⁻ᵀb, where l is lower triangular.
func solveLowerTransposed(l, b *Matrix) { solveByColumns(l, b, Transpose) }

// solveByColumns shares out the columns of b, which are independent, in groups that stay in the cache.
func solveByColumns(l, b *Matrix, op Op) {
	groups := ceilDiv(b.Cols, solvedCols)
	if groups > 1 && l.Rows*l.Rows*b.Cols >= threadedWork/4 {
		sharedL, sharedB := *l, *b // so that only large solves move to the heap
		parallel.Each(groups, func(_, group int) { solveGroup(&sharedL, &sharedB, op, group) })
		return
	}
	for group := range groups {
		solveGroup(l, b, op, group)
	}
}

func solveGroup(l, b *Matrix, op Op, group int) {
	columns := b.View(0, b.Rows, group*solvedCols, min((group+1)*solvedCols, b.Cols))
	if op == Transpose {
		solveBackward(l, columns)
	} else {
		solveForward(l, columns)
	}
}

func solveForward(l, b *Matrix) {
	n := l.Rows
	if n > substituteOrder {
		half := wholeBands(n / 2)
		top, bottom := b.RowRange(0, half), b.RowRange(half, n)
		solveForward(l.View(0, half, 0, half), top)
		AddProduct(bottom, -1, l.View(half, n, 0, half), AsIs, top, AsIs)
		solveForward(l.View(half, n, half, n), bottom)
		return
	}
	for i := range n {
		kernel.SubtractRows(b.Row(i), i, l.Row(i), 1, b.Data, b.Stride, 1/l.At(i, i))
	}
}

func solveBackward(l, b *Matrix) {
	n := l.Rows
	if n > substituteOrder {
		half := wholeBands(n / 2)
		top, bottom := b.RowRange(0, half), b.RowRange(half, n)
		solveBackward(l.View(half, n, half, n), bottom)
		AddProduct(top, -1, l.View(half, n, 0, half), Transpose, bottom, AsIs)
		solveBackward(l.View(0, half, 0, half), top)
		return
	}
	for i := n - 1; i >= 0; i-- {
		next := min(i+1, n-1) // the last row has none below it, and reads none
		kernel.SubtractRows(b.Row(i), n-1-i, l.Data[next*l.Stride+i:], l.Stride, b.Data[next*b.Stride:], b.Stride, 1/l.At(i, i))
	}
}

// solveVector replaces x by (llᵀ)⁻¹x. With a single right-hand side the vector
// kernels run along the rows of l, once these are long enough to repay a call.
func solveVector(l *Matrix, x []float64) {
	const shortRow = 32
	for i := range x {
		row, sum := l.Row(i)[:i+1], x[i]
		if i > shortRow {
			sum -= Dot(row[:i], x)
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
			SubtractMultiple(x[:i], solved, row)
		} else {
			for j, v := range row[:i] {
				x[j] -= v * solved
			}
		}
	}
}
