package net

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// Training a network for every number of components would take too long, so ridge regression
// on polynomials of them stands in. Their terms are nested, and one factor serves all numbers.
const (
	mostScreened = 20  // components
	mostTerms    = 230 // those of a quadratic in as many
	farthest     = 3   // standard deviations, at which components are clipped, as tanh would
)

var screenDecays = []float64{1, 16, 256}

// polynomial is one of those that the screen tries.
type polynomial struct{ degree, components int }

// terms is their number, without the constant.
func (p polynomial) terms() int { return combin.Binomial(p.components+p.degree, p.degree) - 1 }

// screen returns the number of leading components in which a curved rule predicts held-out
// samples best, or 0 unless that beats every straight rule.
func (in innerFolds) screen(ctx context.Context) (components int, err error) {
	if in.components() == 0 {
		return 0, nil
	}
	errors, tried, err := in.polynomialErrors(ctx, newTrainingSet(nil, in.problem.Target).targets.Transposed())
	if err != nil {
		return 0, err
	}
	var straight, curved []float64
	for r, p := range tried {
		switch own := errors.Row(r); {
		case p.degree == 1 && (straight == nil || floats.Sum(own) < floats.Sum(straight)):
			straight = own
		case p.degree > 1 && (curved == nil || floats.Sum(own) < floats.Sum(curved)):
			curved, components = own, p.components
		}
	}
	if curved == nil || !(lead(curved, straight, in.problem.Groups) > slightLead) {
		return 0, nil
	}
	return components, nil
}

// polynomialErrors returns the polynomials that were tried, once for each decay, and a row for
// each with the samples' held-out squared errors in y.
func (in innerFolds) polynomialErrors(ctx context.Context, y *linalg.Matrix) (*linalg.Matrix, []polynomial, error) {
	components := in.largest(1).components
	var largest, tried []polynomial
	for degree := 1; degree <= 3; degree++ {
		p := in.largest(degree)
		largest = append(largest, p)
		for range screenDecays {
			for k := range p.components {
				tried = append(tried, polynomial{degree, k + 1})
			}
		}
	}
	errors, err := in.HeldOut(ctx, func(fold innerFold) ([]*linalg.Matrix, error) {
		split, z := fold.split, standardScores(fold.inputs, components)
		var rows []*linalg.Matrix
		for _, p := range largest {
			if p.components == 0 {
				continue
			}
			errors, err := p.nestedErrors(z, y.PickRows(split.Train), y.PickRows(split.Test), in.problem.Target.IsClass())
			if err != nil {
				return nil, err
			}
			rows = append(rows, errors)
		}
		return []*linalg.Matrix{linalg.Stack(rows...).Transposed()}, nil
	})
	if err != nil {
		return nil, nil, err
	}
	return errors[0].Transposed(), tried, nil
}

// standardScores returns components × samples: an inner fold's training samples, then its test samples.
func standardScores(inputs *learn.Inputs, components int) *linalg.Matrix {
	leading, weights := inputs.Leading(slices.Repeat([]float64{1}, components)), linalg.Identity(1+components).RowRange(1, 1+components)
	training := linalg.New(components, inputs.Samples())
	leading.Scores(training, weights)
	z := linalg.Stack(training.Transposed(), leading.HeldOut(weights)).Transposed()
	for i, v := range z.Data {
		z.Data[i] = min(max(v, -farthest), farthest)
	}
	return z
}

// expand returns terms × samples, with the terms of fewer components first.
func (p polynomial) expand(z *linalg.Matrix) *linalg.Matrix {
	terms, degrees := linalg.New(1+p.terms(), z.Cols), []int{0}
	floats.AddConst(1, terms.Row(0))
	for k := range p.components {
		for from := 0; from < len(degrees); from++ { // which goes on to the new terms, and so to powers
			if degrees[from] < p.degree {
				floats.MulTo(terms.Row(len(degrees)), terms.Row(from), z.Row(k))
				degrees = append(degrees, degrees[from]+1)
			}
		}
	}
	return terms.RowRange(1, terms.Rows)
}

// nestedErrors returns the test samples' squared errors, with a row for each decay and number of
// components up to p's. Z has the training samples first, and the targets are samples × outputs.
func (p polynomial) nestedErrors(z, train, test *linalg.Matrix, shares bool) (*linalg.Matrix, error) {
	terms := p.expand(z)
	for j := range terms.Rows {
		mean, spread := meanAndSpread(terms.Row(j)[:train.Rows])
		floats.AddConst(-mean, terms.Row(j))
		floats.Scale(1/max(spread, 1), terms.Row(j))
	}
	own := terms.View(0, terms.Rows, 0, train.Rows)
	products, mean := linalg.Gram(own), train.ColMeans()
	// With the factor L, a prediction is (L⁻¹·own·y)ᵀ·(L⁻¹·the test sample's terms), summed as far as the terms go.
	sides := linalg.Stack(linalg.Mul(own, train).Transposed(), terms.View(0, terms.Rows, train.Rows, terms.Cols).Transposed()).Transposed()
	errors := linalg.New(len(screenDecays)*p.components, test.Rows)
	for d, decay := range screenDecays {
		factor, solved := products.Clone(), sides.Clone()
		factor.AddDiagonal(decay)
		if err := linalg.Cholesky(factor); err != nil {
			return nil, err
		}
		linalg.SolveLower(factor, solved)
		predicted, from := linalg.New(test.Rows, test.Cols).AddToRows(1, mean), 0
		for k := range p.components {
			to := polynomial{p.degree, k + 1}.terms()
			linalg.AddProduct(predicted, 1, solved.View(from, to, test.Cols, solved.Cols), linalg.Transpose, solved.View(from, to, 0, test.Cols), linalg.AsIs)
			from = to
			row := errors.Row(d*p.components + k)
			for i := range row {
				for o, v := range predicted.Row(i) {
					if shares {
						v = min(max(v, 0), 1)
					}
					row[i] += (v - test.At(i, o)) * (v - test.At(i, o))
				}
			}
		}
	}
	return errors, nil
}

// largest returns the polynomial of a degree with the most components that are worth trying.
func (in innerFolds) largest(degree int) polynomial {
	p := polynomial{degree, min(mostScreened, in.components())}
	for p.terms() > min(mostTerms, 2*in.problem.Gram.Rows)/max(1, degree-1) {
		p.components--
	}
	return p
}

// components is the number that every fold has.
func (in innerFolds) components() int {
	count := in.problem.Gram.Rows
	for _, fold := range in.Fits {
		count = min(count, fold.inputs.Components())
	}
	return count
}
