package gram

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// DecomposeRange is Decompose for uses that need no null vector: it may end the
// spectrum at Rank. For a low rank r that costs samples × r² operations.
func (c *Confounding) DecomposeRange(g *data.Matrix) (*Spectrum, error) {
	factor, order, err := linalg.PivotedCholesky(context.Background(), g, g.Rows/4)
	if err != nil || factor == nil || factor.Rows == 0 {
		return c.Decompose(g)
	}
	factor = c.RegressOut(factor.Spread(order, g.Rows))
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
