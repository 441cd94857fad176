package linalg

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// EigenSym returns the eigenvalues of the symmetric a, largest first, and its
// orthonormal eigenvectors, one per row. It may overwrite a.
func EigenSym(a *Matrix) (values []float64, vectors *Matrix, err error) {
	n := a.Rows
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, a.Clone().Data), true) {
		return nil, nil, errors.New("the eigendecomposition did not converge")
	}
	values, vectors = eigen.Values(nil), New(n, n)
	slices.Reverse(values)
	for i := range n {
		mat.Col(vectors.Row(i), n-1-i, eigen.RawQ())
	}
	return values, vectors, nil
}
