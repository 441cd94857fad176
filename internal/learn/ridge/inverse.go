package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// inverse is B at one decay: diagonal·I + coordinates·diag(weights)·coordinatesᵀ.
type inverse struct {
	diagonal    float64
	coordinates *data.Matrix // samples × orthonormal vectors
	weights     []float64
}

// rowsFunc gives some rows of a matrix, as a function that copies their entries in any columns.
type rowsFunc func(rows []int) func(cols []int) *data.Matrix

// rowsOf is the rowsFunc of a matrix that is at hand.
func rowsOf(m *data.Matrix) rowsFunc {
	return func(rows []int) func([]int) *data.Matrix {
		return func(cols []int) *data.Matrix { return m.Pick(rows, cols) }
	}
}

// rows is the rowsFunc of B, for when forming all of it would cost more.
func (b inverse) rows(rows []int) func([]int) *data.Matrix {
	weighted, places := b.weighted(rows), map[int]int{}
	for n, i := range rows {
		places[i] = n
	}
	return func(cols []int) *data.Matrix {
		entries := linalg.MulT(weighted, b.coordinates.PickRows(cols))
		for c, j := range cols {
			if n, ok := places[j]; ok {
				entries.Row(n)[c] += b.diagonal
			}
		}
		return entries
	}
}

// weighted returns some samples' coordinates times the weights.
func (b inverse) weighted(samples []int) *data.Matrix {
	weighted := linalg.New(len(samples), len(b.weights))
	for n, i := range samples {
		floats.MulTo(weighted.Row(n), b.coordinates.Row(i), b.weights)
	}
	return weighted
}

// times returns By, for samples × targets.
func (b inverse) times(y *data.Matrix) *data.Matrix {
	return b.expand(linalg.TMul(y, b.coordinates), y)
}

// expand is times, given targets × y's coordinates too, which it overwrites.
func (b inverse) expand(projected, y *data.Matrix) *data.Matrix {
	for t := range projected.Rows {
		floats.Mul(projected.Row(t), b.weights)
	}
	product := linalg.MulT(b.coordinates, projected)
	floats.AddScaled(product.Data, b.diagonal, y.Data)
	return product
}

// fill writes all of B, for samples² operations in T per vector. Its weights have one sign.
func fill[T data.Float](ctx context.Context, whole *data.Matrix, b inverse) error {
	roots := make([]float64, len(b.weights))
	for k, weight := range b.weights {
		roots[k] = math.Sqrt(math.Abs(weight))
	}
	err := linalg.ScaledGram[T](ctx, whole, b.coordinates, roots)
	if b.weights[0] < 0 {
		floats.Scale(-1, whole.Data)
	}
	whole.AddDiagonal(b.diagonal)
	return err
}
