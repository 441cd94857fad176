package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// path is a problem in the eigenbasis, from which the solution at any decay
// is one product away.
type path struct {
	spectrum  *gram.Spectrum
	mean      []float64    // of each target
	projected *data.Matrix // eigenvectors × targets
}

func newPath(spectrum *gram.Spectrum, y *data.Matrix) *path {
	mean := y.ColMeans()
	centred := y.Clone().AddToRows(-1, mean)
	return &path{spectrum: spectrum, mean: mean, projected: linalg.Mul(spectrum.Vectors, centred)}
}

// dual returns targets × samples. It leaves out the null vectors, which add
// nothing to the weights but rounding error, so decay 0 gives the least-norm fit.
func (p *path) dual(decay float64) *data.Matrix {
	rank := p.spectrum.Rank
	shrunk := p.projected.RowRange(0, rank).Clone()
	for k := range rank {
		floats.Scale(1/(p.spectrum.Values[k]+decay), shrunk.Row(k))
	}
	return linalg.TMul(shrunk, p.spectrum.Vectors.RowRange(0, rank))
}

// leaveOut returns, for each row of gains, the samples × targets residuals of fits
// that leave out each unit G in turn, intercept included: (B_GG)⁻¹ a_G.
func (p *path) leaveOut(ctx context.Context, units []unit, gains *data.Matrix) ([]*data.Matrix, error) {
	decays, targets := gains.Rows, p.projected.Cols
	shrunk := linalg.New(p.projected.Rows, decays*targets)
	for k := range shrunk.Rows {
		for l := range decays {
			floats.ScaleTo(shrunk.Row(k)[l*targets:][:targets], gains.At(l, k), p.projected.Row(k))
		}
	}
	coordinates := p.spectrum.Vectors.Transposed()
	all := linalg.Mul(coordinates, shrunk)
	residuals := make([]*data.Matrix, decays)
	for l := range residuals {
		residuals[l] = all.View(0, all.Rows, l*targets, (l+1)*targets)
	}

	batches := batch(units)
	return residuals, parallel.For(ctx, len(batches), func(_, b int) error {
		var scratch []float64
		return eachBlock(ctx, coordinates, gains, batches[b], func(u unit, l int, block *data.Matrix) {
			scratch = u.solveRows(block, residuals[l], scratch)
		})
	})
}

// gainsAt returns decays × eigenvectors: 1/(s+λ), the eigenvalues of B. Null
// vectors need λ above 0, so decays are raised to the weakest one of the grid.
func gainsAt(spectrum *gram.Spectrum, decays []float64) *data.Matrix {
	values, floor := spectrum.Values, 0.0
	if spectrum.Rank < len(values) {
		floor = math.Pow10(weakest) * floats.Sum(values) / float64(len(values)+1)
	}
	gains := linalg.New(len(decays), len(values))
	for l, decay := range decays {
		for k, s := range values {
			gains.Set(l, k, 1/(s+max(decay, floor)))
		}
	}
	return gains
}
