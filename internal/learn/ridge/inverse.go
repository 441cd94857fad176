package ridge

import (
	"slices"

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
func (b inverse) times(y *data.Matrix) *data.Matrix { return b.expand(linalg.TMul(y, b.coordinates), y) }

// expand is times, given targets × y's coordinates too, which it overwrites.
func (b inverse) expand(projected, y *data.Matrix) *data.Matrix {
	for t := range projected.Rows {
		floats.Mul(projected.Row(t), b.weights)
	}
	product := linalg.MulT(b.coordinates, projected)
	floats.AddScaled(product.Data, b.diagonal, y.Data)
	return product
}

// fill writes all of B, for samples² operations per vector.
func (b inverse) fill(whole *data.Matrix) {
	const depth = 512 // vectors at a time, so that no weighted copy of all is held
	clear(whole.Data)
	scratch, first := linalg.New(whole.Rows, min(depth, len(b.weights))), 0
	for weights := range slices.Chunk(b.weights, depth) {
		some, weighted := b.coordinates.View(0, whole.Rows, first, first+len(weights)), scratch.View(0, whole.Rows, 0, len(weights))
		for i := range whole.Rows {
			floats.MulTo(weighted.Row(i), some.Row(i), weights)
		}
		linalg.AddLowerProduct(whole, 1, weighted, linalg.AsIs, some, linalg.Transpose)
		first += len(weights)
	}
	whole.MirrorLower()
	whole.AddDiagonal(b.diagonal)
}
