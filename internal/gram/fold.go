package gram

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// Fold is a split of the samples as it would be had only the training ones
// been read: everything is centred on their mean.
type Fold struct {
	Gram     *data.Matrix // train × train
	Products *data.Matrix // test × train
	Norms    []float64    // squared length of each test sample
}

// Split derives a fold from the Gram matrix of all samples, exactly, since
// centring is linear. It costs one copy of g.
func Split(g *data.Matrix, train, test []int) Fold {
	return Fold{g.Pick(train, train), g.Pick(test, train), data.Pick(g.Diagonal(), test)}.Centred()
}

// Whole is the fold that tests on its own training samples.
func Whole(g *data.Matrix) Fold { return Fold{g, g, g.Diagonal()} }

// Keep returns the fold with only some of its training samples, listed in order.
func (f Fold) Keep(train []int) Fold {
	if len(train) == f.Gram.Rows {
		return f
	}
	return Fold{f.Gram.Pick(train, train), f.Products.Pick(data.Indices(f.Products.Rows), train), slices.Clone(f.Norms)}.Centred()
}

// Centred moves the origin to the mean of the training samples, in place.
func (f Fold) Centred() Fold {
	count := float64(f.Gram.Rows)
	withMean := f.Gram.ColMeans()
	meanNorm := floats.Sum(withMean) / count
	centre := func(row []float64, own float64) {
		for j := range row {
			row[j] += meanNorm - (own + withMean[j])
		}
	}
	for i, own := range withMean {
		centre(f.Gram.Row(i), own)
	}
	for i := range f.Norms {
		own := floats.Sum(f.Products.Row(i)) / count
		centre(f.Products.Row(i), own)
		f.Norms[i] += meanNorm - 2*own
	}
	return f
}

// Scale is tr(g)/samples, the mean squared length of a centred sample. Decays
// are stated in this unit. It is 1 for samples that do not differ.
func Scale(g *data.Matrix) float64 {
	if scale := g.Trace() / float64(g.Rows); scale > 0 {
		return scale
	}
	return 1
}
