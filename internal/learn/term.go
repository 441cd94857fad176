package learn

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// Term is a share of a fit's linear scores: Σᵢ Dual[j][i]·k(x, xᵢ) + Offset[j], for x in one view.
// A primal term has weights of its own in place of dual coefficients, for x less the training
// samples' mean and their fit to the confounds. Only one with a Width is saved as it is.
type Term struct {
	View int `json:"view"`
	// Width is the w in k = exp(−|x − xᵢ|²/w). If it is 0, k is the centred product.
	Width  float64      `json:"width"`
	Offset []float64    `json:"offset"`
	Dual   *data.Matrix `json:"-"` // linear scores × training samples
	Decay  float64      `json:"-"` // at which it was fitted

	Weights  *data.Matrix `json:"-"` // of a primal term: linear scores × Features
	Features []int        `json:"-"` // ascending
}

// Primal reports whether the term has weights in place of dual coefficients.
func (t Term) Primal() bool { return t.Weights != nil }

// Scaled returns a copy of the term times a factor.
func (t Term) Scaled(factor float64) Term {
	own := &t.Dual
	if t.Primal() {
		own = &t.Weights
	}
	*own, t.Offset = (*own).Clone(), slices.Clone(t.Offset)
	floats.Scale(factor, (*own).Data)
	floats.Scale(factor, t.Offset)
	return t
}

// PrimalWeights returns linear scores × so many features: the sum of the primal terms in a view. It is nil if there is none.
func (f *Fit) PrimalWeights(view, features int) (sum *data.Matrix) {
	for _, term := range f.Terms {
		if !term.Primal() || term.View != view {
			continue
		}
		own := term.Weights.Spread(term.Features, features)
		if sum != nil {
			floats.Add(own.Data, sum.Data)
		}
		sum = own
	}
	return sum
}

// Selected lists the features that have a weight, if the fit has only primal terms.
func (f *Fit) Selected() (features []int, sparse bool) {
	for _, term := range f.Terms {
		if !term.Primal() {
			return nil, false
		}
		features = append(features, term.Features...)
	}
	return slices.Compact(slices.Sorted(slices.Values(features))), f.Terms != nil
}

// Sparse reports whether the fit is a model that selects features. A blend is not, even
// of sparse members alone, since its folds may have any members.
func (f *Fit) Sparse() bool {
	_, primal := f.Selected()
	return primal && f.PerTarget()[0].Blend == nil
}

// Kernel returns k between a fold's test and training samples.
func (t Term) Kernel(fold gram.Fold) *data.Matrix {
	if t.Width == 0 {
		return fold.Products
	}
	k, training := linalg.New(fold.Products.Rows, fold.Products.Cols), fold.Gram.Diagonal()
	parallel.Each(k.Rows, func(_, i int) {
		row, norm, rate := k.Row(i), fold.Norms[i], 1/t.Width
		for j, product := range fold.Products.Row(i) {
			row[j] = (2*product - (norm + training[j])) * rate
		}
		linalg.Exp(row)
	})
	return k
}

// SumTerms returns test samples × linear scores, given the fold of each view. It leaves out primal terms.
func SumTerms(terms []Term, views []gram.Fold) *data.Matrix {
	linear := linalg.New(views[0].Products.Rows, len(terms[0].Offset))
	for _, term := range terms {
		if term.Primal() {
			continue
		}
		linalg.AddProduct(linear, 1, term.Kernel(views[term.View]), linalg.AsIs, term.Dual, linalg.Transpose)
		linear.AddToRows(1, term.Offset)
	}
	return linear
}
