package linalg

import (
	"errors"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"
)

// ErrNotPositive reports a matrix that is not positive definite.
var ErrNotPositive = errors.New("the matrix is not positive definite")

// Cholesky replaces the lower triangle of the symmetric a by L, where a = LLᵀ.
func Cholesky(a *Matrix) error {
	if !(gonum.Implementation{}).Dpotrf(blas.Lower, a.Rows, a.Data, a.Stride) {
		return ErrNotPositive
	}
	return nil
}

// CholeskySolve replaces b by a⁻¹b, given the factor l that Cholesky left.
func CholeskySolve(l, b *Matrix) {
	gonum.Implementation{}.Dpotrs(blas.Lower, l.Rows, b.Cols, l.Data, l.Stride, b.Data, b.Stride)
}

// InvertPositive replaces the positive definite a by its inverse.
func InvertPositive(a *Matrix) error {
	l := a.Clone()
	if err := Cholesky(l); err != nil {
		return err
	}
	for i := range a.Rows {
		clear(a.Row(i))
	}
	a.AddDiagonal(1)
	CholeskySolve(l, a)
	return nil
}
