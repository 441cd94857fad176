package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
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

// AddProduct adds alpha·op(a)·op(b) to c.
func AddProduct(c *Matrix, alpha float64, a *Matrix, opA Op, b *Matrix, opB Op) {
	_, depth := opA.dims(a)
	if c.Rows == 0 || c.Cols == 0 || depth == 0 {
		return
	}
	ops := map[Op]blas.Transpose{AsIs: blas.NoTrans, Transpose: blas.Trans}
	gonum.Implementation{}.Dgemm(ops[opA], ops[opB], c.Rows, c.Cols, depth, alpha, a.Data, a.Stride, b.Data, b.Stride, 1, c.Data, c.Stride)
}

func product(a *Matrix, opA Op, b *Matrix, opB Op) *Matrix {
	rows, _ := opA.dims(a)
	_, cols := opB.dims(b)
	c := New(rows, cols)
	AddProduct(c, 1, a, opA, b, opB)
	return c
}

// Mul returns a·b.
func Mul(a, b *Matrix) *Matrix { return product(a, AsIs, b, AsIs) }

// MulT returns a·bᵀ.
func MulT(a, b *Matrix) *Matrix { return product(a, AsIs, b, Transpose) }

// TMul returns aᵀ·b.
func TMul(a, b *Matrix) *Matrix { return product(a, Transpose, b, AsIs) }

// Gram returns a·aᵀ, exactly symmetric.
func Gram(a *Matrix) *Matrix { return MulT(a, a) }
