package gram

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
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
	c := centringOn(g, train)
	pick := func(rows []int) *data.Matrix {
		return c.pick(linalg.New(len(rows), len(train)), g, rows, train, c.withMean)
	}
	return Fold{pick(train), pick(test), c.norms(data.Pick(g.Diagonal(), test), data.Pick(c.withMean, test))}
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
	train, own := data.Indices(f.Gram.Rows), make([]float64, len(f.Norms))
	for i := range own {
		own[i] = floats.Sum(f.Products.Row(i)) / float64(len(train))
	}
	c := recentreOn(f.Gram, train)
	c.pick(f.Products, f.Products, data.Indices(len(own)), train, own)
	c.norms(f.Norms, own)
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
