package gram

import (
	"math"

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
	n, shifted := g.Rows, g.Clone()
	free := n - 1
	if c != nil {
		shifted, free = c.Residual(c.Residual(g).Transposed()), free-c.Basis.Cols
		linalg.AddProduct(shifted, -Scale(g), c.Basis, linalg.AsIs, c.Basis, linalg.Transpose)
		shifted.MirrorLower()
	}
	floats.AddConst(-Scale(g)/float64(n), shifted.Data)
	values, vectors, err := linalg.EigenSym(shifted)
	if err != nil {
		return nil, err
	}
	spectrum := &Spectrum{Values: values[:free], Vectors: vectors.RowRange(0, free)}
	rounding := 0x1p-52 * (32 + 4*math.Sqrt(float64(n))) * max(values[0], Scale(g))
	for spectrum.Rank < free && values[spectrum.Rank] > rounding {
		spectrum.Rank++
	}
	clear(spectrum.Values[spectrum.Rank:])
	return spectrum, nil
}
