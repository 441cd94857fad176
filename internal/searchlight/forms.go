package searchlight

import (
	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// mostPairValues bounds the memory of the pairs.
const mostPairValues = 1 << 23

// withPairs adds, if a formTally is the faster, the product of each two coefficients of a
// labeling, summed over its contrasts: pairs × labelings.
func (l labelings) withPairs() labelings {
	if l.coefficients == nil || l.studentised {
		return l
	}
	n, rank := l.columns.Rows, l.coefficients.Rows
	pairs := rank * (rank + 1) / 2
	if pairs*l.count > mostPairValues || 4*pairs*l.count+3*n*rank*rank > n*(rank+16)*l.coefficients.Cols {
		return l
	}
	l.pairs = linalg.New(pairs, l.count)
	for i, pair := 0, 0; i < rank; i++ {
		for j := i; j < rank; j, pair = j+1, pair+1 {
			for k := range l.width {
				linalg.AddProducts(l.pairs.Row(pair), l.coefficients.Row(i)[k*l.count:], l.coefficients.Row(j)[k*l.count:])
			}
		}
	}
	return l
}

func (l labelings) pairValues() int {
	if l.pairs == nil {
		return 0
	}
	return len(l.pairs.Data)
}

// formTally takes each sum as a quadratic form in a labeling's coefficients. Its cost for a labeling
// depends on neither the samples nor the classes.
type formTally struct {
	*labelings
	forms  sums // with a value for each pair
	sums   sums
	square data.Matrix
}

func (t *formTally) reset(sets int) {
	t.forms.kinds, t.sums.kinds = 2, 2
	t.forms.Reshape(2*sets, t.pairs.Rows).Zero()
}

func (t *formTally) add(set int, p *pass, outputs *data.Matrix) {
	rank := t.coefficients.Rows
	along := outputs.View(0, outputs.Rows, 0, rank)
	for kind, other := range [...]*data.Matrix{products: p.residuals.View(0, outputs.Rows, 0, rank), squares: along} {
		square, form := t.square.Reshape(rank, rank).Zero(), t.forms.of(set, kind)
		linalg.AddSmallProduct(square, 1, other, linalg.Transpose, along)
		for i := range rank {
			row := square.Row(i)[i:]
			form[0] += row[0]
			for j := 1; j < len(row); j++ {
				form[j] += row[j] + square.At(i+j, i)
			}
			form = form[len(row):]
		}
	}
}

func (t *formTally) total() *sums {
	linalg.AddSmallProduct(t.sums.Reshape(t.forms.Rows, t.count).Zero(), 1, &t.forms.Matrix, linalg.AsIs, t.pairs)
	return &t.sums
}
