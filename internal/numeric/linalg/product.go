package linalg

import (
	"fmt"

	"example.org/sigspace/internal/parallel"
)

// Op says whether a factor of a product is used as it is or transposed.
type Op bool

// The two ways to use a factor.
const (
	AsIs      Op = false
	Transpose Op = true
)

func (op Op) dims(m *Matrix) (rows, cols int) {
	if op == Transpose {
		return m.Cols, m.Rows
	}
	return m.Rows, m.Cols
}

// AddProduct adds alpha·op(a)·op(b) to c, which must share no element with
// them. An element's bits depend only on its own row and column of the factors.
// Small products start no goroutine and allocate nothing.
func AddProduct(c *Matrix, alpha float64, a *Matrix, opA Op, b *Matrix, opB Op) {
	p := newProduct(c, alpha, a, opA, b, opB)
	if p.repaysFlipping() {
		p.runFlipped()
		return
	}
	p.run()
}

// AddLowerProduct is AddProduct for the lower triangle of the square c. It may
// also add to elements above the diagonal, in its blocks of order kernel.Band.
func AddLowerProduct(c *Matrix, alpha float64, a *Matrix, opA Op, b *Matrix, opB Op) {
	p := newProduct(c, alpha, a, opA, b, opB)
	p.lower = true
	p.run()
}

func newProduct(c *Matrix, alpha float64, a *Matrix, opA Op, b *Matrix, opB Op) blockedProduct {
	rows, depth := opA.dims(a)
	inner, cols := opB.dims(b)
	if rows != c.Rows || cols != c.Cols || inner != depth {
		panic(fmt.Sprintf("linalg: product of %d × %d and %d × %d into %d × %d", rows, depth, inner, cols, c.Rows, c.Cols))
	}
	return blockedProduct{c: *c, alpha: alpha, depth: depth, a: rowsOf(a, opA), b: rowsOf(b, !opB)}
}

func product(a *Matrix, opA Op, b *Matrix, opB Op) *Matrix {
	rows, _ := opA.dims(a)
	_, cols := opB.dims(b)
	c := New(rows, cols)
	c.Touch()
	AddProduct(c, 1, a, opA, b, opB)
	return c
}

// Mul returns a·b.
func Mul(a, b *Matrix) *Matrix { return product(a, AsIs, b, AsIs) }

// MulT returns a·bᵀ.
func MulT(a, b *Matrix) *Matrix { return product(a, AsIs, b, Transpose) }

// TMul returns aᵀ·b.
func TMul(a, b *Matrix) *Matrix { return product(a, Transpose, b, AsIs) }

// Gram returns a·aᵀ, exactly symmetric, for half the work of MulT.
func Gram(a *Matrix) *Matrix {
	g := New(a.Rows, a.Rows)
	g.Touch()
	AddLowerProduct(g, 1, a, AsIs, a, Transpose)
	g.MirrorLower()
	return g
}

// Touch writes to each page of a zero matrix. Fresh memory that is read before
// it is written, as the result of a product is, faults twice instead of once.
func (m *Matrix) Touch() {
	const page = 512 // values
	for i := range m.Rows {
		row := m.Row(i)
		for j := len(row) - 1; j > -page && len(row) > 0; j -= page {
			row[max(j, 0)] = 0
		}
	}
}

const strip = 16 // rows read together, so that each written cache line is filled at once

// MirrorLower copies the lower triangle of the square m onto the upper.
func (m *Matrix) MirrorLower() {
	if m.Rows*m.Rows < 2*sharedSteps {
		m.mirrorRows(0, m.Rows)
		return
	}
	shared := *m // so that only large matrices move to the heap
	parallel.Each(ceilDiv(m.Rows, 4*strip), func(_, part int) { shared.mirrorRows(part*4*strip, min((part+1)*4*strip, shared.Rows)) })
}

func (m *Matrix) mirrorRows(first, end int) {
	for i0 := first; i0 < end; i0 += strip {
		i1 := min(i0+strip, end)
		for j := range i1 {
			row := m.Row(j)
			for i := max(i0, j+1); i < i1; i++ {
				row[i] = m.At(i, j)
			}
		}
	}
}
