package linalg

import (
	"math"
)

// The functions in this file are for one of very many small problems. They pack nothing, allocate
// nothing and start no goroutine. They are fastest if sizes are multiples of [Quad].

// Quad is the number of rows that are eliminated together.
const Quad = 4

// A block of a right factor of this size stays in the second-level cache.
const smallDepth, smallWidth = 128, 192

// AddSmallProduct adds alpha·op(a)·b to c.
func AddSmallProduct(c *Matrix, alpha float64, a *Matrix, opA Op, b *Matrix) {
	addStrips(c, alpha, a, opA, b, false)
}

// AddUpperProduct adds alpha·aᵀ·b to c, from its diagonal on, and to a few elements before that.
func AddUpperProduct(c *Matrix, alpha float64, a, b *Matrix) {
	addStrips(c, alpha, a, Transpose, b, true)
}

func addStrips(c *Matrix, alpha float64, a *Matrix, opA Op, b *Matrix, upper bool) {
	aRow, aStep := a.Stride, 1
	if opA == Transpose {
		aRow, aStep = 1, a.Stride
	}
	for left := 0; left < c.Cols; left += smallWidth {
		end := min(left+smallWidth, c.Cols)
		for k := 0; k < b.Rows; k += smallDepth {
			for i, j := 0, left; i < c.Rows; i += doubleKernels.Height {
				if upper {
					j = max(left, i)
				}
				if j < end {
					doubleKernels.Strip(c.Data[i*c.Stride+j:], c.Stride, min(doubleKernels.Height, c.Rows-i), end-j, min(smallDepth, b.Rows-k),
						alpha, a.Data[i*aRow+k*aStep:], aRow, aStep, b.Data[k*b.Stride+j:], doubleKernels.Lanes, b.Stride)
				}
			}
		}
	}
}

// Eliminate takes m = [A | B], with A = LLᵀ square and given by its upper triangle. It replaces B by L⁻¹B,
// and A by a form of L that only [BackSubstitute] reads. The last so many columns of B must be the last ones
// of the identity, whose zeros it skips. It loses digits unless A's diagonal is within a few decades of 1 or below.
func Eliminate(m *Matrix, identity int) error {
	const panel = 96 // rows that are brought up to date together, while those above them go by
	for top := 0; top < m.Rows; top += panel {
		bottom := min(top+panel, m.Rows)
		subtractAbove(m, 0, top, bottom, identity)
		for i := top; i < bottom; i += Quad {
			rows, end := min(Quad, bottom-i), filledColumns(m, i+Quad, identity)
			subtractAbove(m, top, i, i+rows, identity)
			corner := m.Data[i*m.Stride+i:]
			if !invertFactor(corner, m.Stride, rows) {
				return ErrNotPositive
			}
			if right := corner[rows:]; i+rows < end {
				// A tile reads all its rows before it writes any.
				doubleKernels.Strip(right, m.Stride, rows, end-i-rows, rows, 1, corner, m.Stride, 1, right, doubleKernels.Lanes, m.Stride)
			}
		}
	}
	return nil
}

// filledColumns returns where the columns end in which the rows before some row are not all 0.
func filledColumns(m *Matrix, row, identity int) int {
	return min(m.Cols, m.Cols-identity+(max(0, row-(m.Rows-identity))+Quad-1)/Quad*Quad)
}

// subtractAbove takes from rows [top, bottom) what the finished rows [first, top) account for.
func subtractAbove(m *Matrix, first, top, bottom, identity int) {
	const step = 24 // whole tiles
	end, shift := filledColumns(m, top, identity), m.Cols-m.Rows
	for left, right := top, max(m.Cols-identity, first+shift)+step; left < end; left, right = right, right+step {
		from := first
		if left > top { // a column of the identity is 0 above its 1
			from = left - shift
		}
		if from < top {
			addStrips(m.View(top, bottom, left, min(right, end)), -1, m.View(from, top, top, bottom), Transpose, m.View(from, top, left, min(right, end)), false)
		}
	}
}

// invertFactor replaces a corner of up to Quad rows by the inverse of its Cholesky factor, less the identity.
func invertFactor(corner []float64, stride, rows int) bool {
	a := [Quad][Quad]float64{{1}, {1: 1}, {2: 1}, {3: 1}}
	for i := range rows {
		for j := i; j < rows; j++ {
			a[i][j] = corner[i*stride+j]
		}
	}
	// A = UᵀDU with U of unit diagonal, so that no square root waits for another.
	d0 := 1 / a[0][0]
	u01, u02, u03 := a[0][1]*d0, a[0][2]*d0, a[0][3]*d0
	a12, a13 := a[1][2]-u01*a[0][2], a[1][3]-u01*a[0][3]
	d1 := 1 / (a[1][1] - u01*a[0][1])
	u12, u13 := a12*d1, a13*d1
	a23 := a[2][3] - u02*a[0][3] - u12*a13
	d2 := 1 / (a[2][2] - u02*a[0][2] - u12*a12)
	u23 := a23 * d2
	d3 := 1 / (a[3][3] - u03*a[0][3] - u13*a13 - u23*a23)
	r0, r1, r2, r3, v31 := math.Sqrt(d0), math.Sqrt(d1), math.Sqrt(d2), math.Sqrt(d3), u12*u23-u13
	a = [Quad][Quad]float64{
		{r0 - 1},
		{-u01 * r1, r1 - 1},
		{(u01*u12 - u02) * r2, -u12 * r2, r2 - 1},
		{(u02*u23 - u03 - u01*v31) * r3, v31 * r3, -u23 * r3, r3 - 1},
	}
	for i := range rows {
		for j := range rows {
			corner[i*stride+j] = a[i][j]
		}
	}
	return isPivot(r0 * r1 * r2 * r3)
}

// BackSubstitute takes what [Eliminate] left, replaces L⁻¹B by A⁻¹B, and returns that.
func BackSubstitute(m *Matrix) Matrix {
	b := *m.View(0, m.Rows, m.Rows, m.Cols)
	for i := (m.Rows - 1) / Quad * Quad; i >= 0; i -= Quad {
		rows, own, corner := min(Quad, m.Rows-i), b.Data[i*m.Stride:], m.Data[i*m.Stride+i:]
		if below := m.Rows - i - rows; below > 0 {
			doubleKernels.Strip(own, m.Stride, rows, b.Cols, below, -1, corner[rows:], m.Stride, 1, own[rows*m.Stride:], doubleKernels.Lanes, m.Stride)
		}
		doubleKernels.Strip(own, m.Stride, rows, b.Cols, rows, 1, corner, 1, m.Stride, own, doubleKernels.Lanes, m.Stride)
	}
	return b
}
