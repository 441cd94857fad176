package gram

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Spectrum is the eigendecomposition of a centred Gram matrix in the
// complement of the ones vector, which centring always annuls.
type Spectrum struct {
	Values  []float64    // samples − 1 of them, largest first; exactly 0 from Rank on
	Vectors *data.Matrix // one per row, orthonormal, each summing to 0
	Rank    int
}

// Decompose returns the spectrum of the centred g, at a cost cubic in the samples.
func Decompose(g *data.Matrix) (*Spectrum, error) { return (*Confounding)(nil).Decompose(g) }

// Decompose is [Decompose] in the complement of the confounds too, which has one
// dimension fewer for each. It ignores whatever part of g lies along them.
func (c *Confounding) Decompose(g *data.Matrix) (*Spectrum, error) {
	// Pushing the ones vector below zero parts it from the null vectors that
	// duplicates bring, which leave-out formulas need to keep.
	free := g.Rows - c.terms()
	shifted := c.shifted(g, -Scale(g))
	values, vectors, err := linalg.EigenSym(shifted)
	if err != nil {
		return nil, err
	}
	spectrum := &Spectrum{Values: values[:free], Vectors: vectors.RowRange(0, free), Rank: rankOf(values[:free], g)}
	clear(spectrum.Values[spectrum.Rank:])
	return spectrum, nil
}

// rankOf counts the descending eigenvalues of g that are more than rounding.
func rankOf(values []float64, g *data.Matrix) (rank int) {
	share, scale := linalg.Rounding(g.Rows), Scale(g)
	for rank < len(values) && values[rank] > share*max(values[0], scale) {
		rank++
	}
	return rank
}

// shifted returns a copy of the centred g in which the ones vector and the confounds are
// eigenvectors, with the given eigenvalue.
func (c *Confounding) shifted(g *data.Matrix, value float64) (shifted *data.Matrix) {
	if shifted = g.Clone(); c != nil {
		// With Q for the basis and H = gQ − Q(QᵀgQ + value)/2, that is g − HQᵀ − QHᵀ.
		h := linalg.Mul(g, c.Basis)
		inner := linalg.TMul(c.Basis, h)
		inner.AddDiagonal(value)
		linalg.AddProduct(h, -0.5, c.Basis, linalg.AsIs, inner, linalg.AsIs)
		linalg.AddLowerProduct(shifted, -1, h, linalg.AsIs, c.Basis, linalg.Transpose)
		linalg.AddLowerProduct(shifted, -1, c.Basis, linalg.AsIs, h, linalg.Transpose)
		shifted.MirrorLower()
	}
	floats.AddConst(value/float64(g.Rows), shifted.Data)
	return shifted
}

// Solve returns targets × samples: (g + decay)⁻¹y in the same complement as Decompose, from a
// Cholesky factor. It returns nil where the result would be mostly null vectors, which drown the rest.
func (c *Confounding) Solve(g *data.Matrix, decay float64, y *data.Matrix) *data.Matrix {
	factor := c.shifted(g, Scale(g))
	if factor.AddDiagonal(decay); linalg.Cholesky(factor) != nil {
		return nil
	}
	free := c.RegressOut(y.Transposed()).Transposed()
	dual := free.Clone()
	linalg.CholeskySolve(factor, dual)
	length := floats.Dot(dual.Data, dual.Data)
	if fitted := floats.Dot(dual.Data, free.Data) - decay*length; fitted < 1e-10*g.Trace()*length {
		return nil
	}
	return dual.Transposed()
}
