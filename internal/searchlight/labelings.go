package searchlight

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// draws are the true target, which is number 0, and others as the null hypothesis allows.
type draws struct {
	count       int
	contrasts   func(number int) *data.Matrix // samples × contrasts
	studentised bool                          // whether that statistic is wanted too
}

// labelings are some draws, each coded as width contrasts. Contrast k of
// labeling l is number k·count + l among the coded ones.
type labelings struct {
	draws
	width int
	unit  float64 // in which the contrasts vary by about 1

	// Columns is samples × those that are solved for: the coded ones or, if that is less work, a basis
	// of them and then the true ones. Flips of a dozen runs span a dozen dimensions, however many they are.
	columns      *data.Matrix
	coefficients *data.Matrix // basis × coded, or nil
	truth        []int        // the columns of the true labeling
	// With a basis, one of these is set for the tally.
	pairs   *data.Matrix   // see withPairs
	singles *linalg.Single // the coefficients
}

// drawLabelings takes the size of a typical set.
func drawLabelings(ctx context.Context, d draws, size int) (l labelings, err error) {
	truth := d.contrasts(0)
	n := truth.Rows
	l = labelings{draws: d, width: truth.Cols}
	if err := memory.Require(ctx, 32*int64(n)*int64(l.count)*int64(l.width), fmt.Sprintf("%d permutations of %d samples", l.count-1, n)); err != nil {
		return l, err
	}
	mean, coded := truth.ColMeans(), linalg.New(l.count*l.width, n)
	l.unit = floats.Norm(truth.Clone().AddToRows(-1, mean).Data, 2) / math.Sqrt(float64(n))
	err = parallel.For(ctx, l.count, func(_, b int) error {
		contrasts := d.contrasts(b)
		for k := range l.width {
			for i := range n {
				coded.Set(k*l.count+b, i, (contrasts.At(i, k)-mean[k])/l.unit)
			}
		}
		return nil
	})
	if err != nil {
		return l, err
	}
	for k := range l.width {
		l.truth = append(l.truth, k*l.count)
	}
	basis, err := l.basis(ctx, linalg.CentreRows(coded), size)
	if basis != nil {
		l.coefficients, coded = linalg.MulT(basis, coded), linalg.Stack(basis, coded.PickRows(l.truth))
		l.truth = data.Indices(coded.Rows)[basis.Rows:]
	}
	l.columns = coded.Transposed().Spread(data.Indices(coded.Rows), wholeQuads(coded.Rows))
	if l = l.withPairs(); basis != nil && l.pairs == nil {
		l.singles = new(linalg.Single).Set(l.coefficients)
	}
	return l, err
}

// basis returns orthonormal rows that span those of coded, or nil if solving for coded itself is less work.
func (l labelings) basis(ctx context.Context, coded *data.Matrix, size int) (*data.Matrix, error) {
	// Each row of a basis costs a solution, and a product in float32 with every labeling.
	n := coded.Cols
	solution := float64(min(2*n, 8*size))
	most := min(n, int(float64(coded.Rows)*solution/(solution+float64(coded.Rows))))
	if most == 0 {
		return nil, nil
	}
	factor, order, err := linalg.PivotedCholesky(ctx, linalg.Gram(coded.Transposed()), most)
	if factor == nil {
		return nil, err
	}
	return factor.Spread(order, n).Orthonormalise(), nil
}

func wholeQuads(n int) int { return (n + linalg.Quad - 1) / linalg.Quad * linalg.Quad }
