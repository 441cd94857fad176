// Package novelty is the alarm of Hansen et al., section 3: it measures how far
// a sample lies from the space that the training samples span, and compares
// that with how far each training group lies from the others.
package novelty

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// Regularisation is λ in units of [gram.Scale]. The paper inverts g, but
// centring makes g singular, as do duplicates and more samples than features.
const Regularisation = 1e-6

func position(squaredDistance, squaredLength, leverage float64) data.Position {
	p := data.Position{Distance: math.Sqrt(max(squaredDistance, 0)), Leverage: leverage}
	if squaredLength > 0 {
		p.Elevation = math.Asin(min(p.Distance/math.Sqrt(squaredLength), 1)) * 180 / math.Pi
	}
	return p
}

// shifted returns g + λI with the ones vector's eigenvalue raised by the scale,
// and that eigenvalue. Off the ones vector, its inverse is B.
func shifted(g *data.Matrix) (a *data.Matrix, onesValue float64) {
	scale, a := gram.Scale(g), g.Clone()
	floats.AddConst(scale/float64(g.Rows), a.Data)
	a.AddDiagonal(Regularisation * scale)
	return a, (1 + Regularisation) * scale
}

// Locate places new samples, given the training samples' centred Gram matrix g and
// groups, the new × training centred products and the new samples' squared lengths.
// It costs one Cholesky factorisation of g.
func Locate(g *data.Matrix, groups [][]int, products *data.Matrix, norms []float64) ([]data.Position, error) {
	mixtures, err := Mixtures(g, products)
	if err != nil {
		return nil, err
	}
	positions := make([]data.Position, products.Rows)
	for i := range positions {
		c := mixtures.Row(i)
		explained := floats.Dot(c, products.Row(i))
		floats.AddConst(1/float64(g.Rows), c)
		positions[i] = position(norms[i]-explained, norms[i], floats.Dot(c, c))
		for _, group := range groups {
			part := 0.0
			for _, j := range group {
				part += c[j] * c[j]
			}
			positions[i].Kinship = max(positions[i].Kinship, part)
		}
	}
	return positions, nil
}

// Mixtures returns, for new samples as in [Locate], the c of each one's [Position].
func Mixtures(g, products *data.Matrix) (*data.Matrix, error) {
	factor, _ := shifted(g)
	if err := linalg.Cholesky(factor); err != nil {
		return nil, err
	}
	// Every solve has the same width, so that a sample's numbers do not depend on its company.
	const width = 48
	mixtures := linalg.New(products.Rows, products.Cols)
	parallel.Each((products.Rows+width-1)/width, func(_, batch int) {
		first, count := batch*width, min(width, products.Rows-batch*width)
		c := linalg.Stack(products.RowRange(first, first+count), linalg.New(width-count, products.Cols)).Transposed()
		linalg.CholeskySolve(factor, c)
		copy(mixtures.Data[first*mixtures.Cols:], c.Transposed().Data[:count*mixtures.Cols])
	})
	return mixtures, nil
}

// LeaveOut places each training sample relative to the samples outside its
// group, in closed form from one inverse of g. There must be two groups or more.
func LeaveOut(ctx context.Context, g *data.Matrix, groups [][]int) ([]data.Position, error) {
	n := g.Rows
	b, onesValue := shifted(g)
	if err := linalg.InvertPositive(b); err != nil {
		return nil, err
	}
	floats.AddConst(-1/(onesValue*float64(n)), b.Data)
	lambda, positions := Regularisation*gram.Scale(g), make([]data.Position, n)
	return positions, parallel.For(ctx, len(groups), func(_, index int) error {
		group := groups[index]
		inverse := b.Pick(group, group)
		if err := linalg.InvertPositive(inverse); err != nil {
			return err
		}
		// Up to sign, row j holds the mixture of the other samples nearest to sample j.
		outside := b.PickRows(group)
		for j := range group {
			for _, i := range group {
				outside.Set(j, i, 0)
			}
		}
		mixtures := linalg.Mul(inverse, outside)
		// The others' mean is minus the group's sum over their number.
		others, own := float64(n-len(group)), g.Pick(group, group)
		sumNorm := floats.Sum(own.Data)
		for j, i := range group {
			length := own.At(j, j) + 2*floats.Sum(own.Row(j))/others + sumNorm/(others*others)
			positions[i] = position(inverse.At(j, j)-lambda*(1+1/others), length, floats.Dot(mixtures.Row(j), mixtures.Row(j)))
		}
		return nil
	})
}
