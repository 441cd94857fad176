// Package novelty is the alarm of Hansen et al., section 3: it measures how far
// a sample lies from the space that the training samples span, and compares
// that with how far each training group lies from the others.
package novelty

import (
	"context"
	"errors"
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

// shifted returns g + λI with the eigenvalue of the free terms raised by the scale, and
// that eigenvalue. Off those terms, which are design's orthonormal columns, its inverse is B.
func shifted(g, design *data.Matrix) (a *data.Matrix, freeValue float64) {
	scale, a := gram.Scale(g), g.Clone()
	linalg.AddProduct(a, scale, design, linalg.AsIs, design, linalg.Transpose)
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
	factor, _ := shifted(g, (*gram.Confounding)(nil).Design(g.Rows))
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

// LeaveOut places the samples of some groups, each relative to the samples outside its group,
// in closed form from one inverse of g. Confounding, if not nil, has been removed from g. It is
// refitted without each group, as the mean is, and [CanLeaveOut] must hold for all of them.
func LeaveOut(ctx context.Context, g *data.Matrix, confounding *gram.Confounding, groups [][]int) ([]data.Position, error) {
	n, design := g.Rows, confounding.Design(g.Rows)
	b, freeValue := shifted(g, design)
	if err := linalg.InvertPositive(b); err != nil {
		return nil, err
	}
	linalg.AddProduct(b, -1/freeValue, design, linalg.AsIs, design, linalg.Transpose)
	lambda, positions := Regularisation*gram.Scale(g), make([]data.Position, n)
	return positions, parallel.For(ctx, len(groups), func(_, index int) error {
		group := groups[index]
		// With H the hat matrix of the free terms, (I − H_GG)⁻¹ turns the group's residuals into
		// those of the others' fit. That fit is a mixture of the others, whose squared length is on its diagonal, plus 1.
		inverse, refit, own := b.Pick(group, group), linalg.Identity(len(group)), design.PickRows(group)
		linalg.AddProduct(refit, -1, own, linalg.AsIs, own, linalg.Transpose)
		if err := errors.Join(linalg.InvertPositive(inverse), linalg.InvertPositive(refit)); err != nil {
			return err
		}
		// Up to sign, row j holds the mixture of the other samples nearest to sample j, with that fit.
		outside := b.PickRows(group)
		for j := range group {
			for _, i := range group {
				outside.Set(j, i, 0)
			}
		}
		mixtures, products := linalg.Mul(inverse, outside), linalg.Mul(refit, g.Pick(group, group))
		for j, i := range group {
			byConfounds := refit.At(j, j) - 1 - 1/float64(n-len(group))
			leverage := floats.Dot(mixtures.Row(j), mixtures.Row(j)) - byConfounds
			positions[i] = position(inverse.At(j, j)-lambda*refit.At(j, j), floats.Dot(products.Row(j), refit.Row(j)), leverage)
		}
		return nil
	})
}

// CanLeaveOut reports whether the other samples fix the confounds' effect on a group. They
// do not where it has a level to itself, or lies far out on a numeric confound.
func CanLeaveOut(confounding *gram.Confounding, group []int) (bool, error) {
	const mostLeverage = 0.99
	unseen, err := confounding.Unseen(group, mostLeverage)
	return unseen == nil && err == nil, err
}
