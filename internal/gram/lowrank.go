package gram

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
)

// DecomposeRange is Decompose for uses that need no null vector: it may end the
// spectrum at Rank. For a low rank r that costs samples × r² operations.
func (c *Confounding) DecomposeRange(g *data.Matrix) (*Spectrum, error) {
	factor := pivotedFactor(g, g.Rows/4)
	if factor == nil {
		return c.Decompose(g)
	}
	for k := range factor.Rows {
		floats.AddConst(-floats.Sum(factor.Row(k))/float64(g.Rows), factor.Row(k))
	}
	factor = c.Residual(factor)
	values, vectors, err := linalg.EigenSym(linalg.Gram(factor))
	if err != nil {
		return nil, err
	}
	rank := rankOf(values, g)
	if rank == 0 {
		return c.Decompose(g)
	}
	vectors = linalg.Mul(vectors.RowRange(0, rank), factor)
	// Weak vectors are only roughly orthogonal to strong ones, whose eigenvalues would magnify the rest.
	overlaps := linalg.Gram(vectors)
	if linalg.Cholesky(overlaps) != nil {
		return c.Decompose(g)
	}
	linalg.SolveLower(overlaps, vectors)
	return &Spectrum{Values: values[:rank], Vectors: vectors, Rank: rank}, nil
}

// pivotedFactor returns F with FᵀF = g but for rounding, by Cholesky's method on the
// largest pivots. It returns nil if F would have no rows, or more than most.
func pivotedFactor(g *data.Matrix, most int) *data.Matrix {
	left, factor := g.Diagonal(), &data.Matrix{Cols: g.Rows, Stride: g.Rows}
	negligible := 32 * 0x1p-52 * floats.Max(left)
	for ; factor.Rows <= most; factor.Rows++ {
		pivot, k := floats.MaxIdx(left), factor.Rows
		if !(left[pivot] > negligible) {
			if k == 0 {
				return nil
			}
			return factor
		}
		factor.Data = append(factor.Data, g.Row(pivot)...)
		row := factor.Data[k*g.Rows:]
		kernel.SubtractRows(row, k, factor.Data[pivot:], g.Rows, factor.Data, g.Rows, 1/math.Sqrt(left[pivot]))
		for i, v := range row {
			left[i] -= v * v
		}
		left[pivot] = 0
	}
	return nil
}
