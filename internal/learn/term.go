package learn

import (
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// Term is a share of a fit's linear scores that no weight vector can express, so that
// predicting needs the training samples: Σᵢ Dual[j][i]·k(x, xᵢ) + Offset[j].
type Term struct {
	View int `json:"view"`
	// Width is the w in k = exp(−|x − xᵢ|²/w). If it is 0, k is the centred product.
	Width  float64      `json:"width"`
	Offset []float64    `json:"offset"`
	Dual   *data.Matrix `json:"-"` // linear scores × training samples
}

// Kernel returns k between a fold's test and training samples.
func (t Term) Kernel(fold gram.Fold) *data.Matrix {
	if t.Width == 0 {
		return fold.Products
	}
	k, training := linalg.New(fold.Products.Rows, fold.Products.Cols), fold.Gram.Diagonal()
	for i, norm := range fold.Norms {
		row := k.Row(i)
		for j, product := range fold.Products.Row(i) {
			row[j] = math.Exp((2*product - norm - training[j]) / t.Width)
		}
	}
	return k
}

// SumTerms returns test samples × linear scores, given the fold of each view.
func SumTerms(terms []Term, views []gram.Fold) *data.Matrix {
	linear := linalg.New(views[0].Products.Rows, terms[0].Dual.Rows)
	for _, term := range terms {
		linalg.AddProduct(linear, 1, term.Kernel(views[term.View]), linalg.AsIs, term.Dual, linalg.Transpose)
		linear.AddToRows(1, term.Offset)
	}
	return linear
}
