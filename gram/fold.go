package gram

import (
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
	fold := Fold{Gram: g.Pick(train, train), Products: g.Pick(test, train), Norms: make([]float64, len(test))}
	withMean := fold.Gram.ColMeans()
	meanNorm := floats.Sum(withMean) / float64(len(train))
	centre := func(row []float64, own float64) {
		for j := range row {
			row[j] += meanNorm - (own + withMean[j])
		}
	}
	for i := range train {
		centre(fold.Gram.Row(i), withMean[i])
	}
	for i, sample := range test {
		own := floats.Sum(fold.Products.Row(i)) / float64(len(train))
		centre(fold.Products.Row(i), own)
		fold.Norms[i] = g.At(sample, sample) - 2*own + meanNorm
	}
	return fold
}

// Scale is tr(g)/samples, the mean squared length of a centred sample. Decays
// are stated in this unit. It is 1 for samples that do not differ.
func Scale(g *data.Matrix) float64 {
	if scale := g.Trace() / float64(g.Rows); scale > 0 {
		return scale
	}
	return 1
}
