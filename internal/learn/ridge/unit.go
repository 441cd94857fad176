package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// unit is some samples that tuning leaves out together.
type unit struct {
	samples []int
	// unseen has a row for each direction of their values that only they can tell the
	// confounds' effect on, such as the mean of a site that is both group and confound.
	// B is singular along it, and the left-out residuals are taken without it.
	unseen *data.Matrix
}

func unitsOf(problem learn.Problem) ([]unit, error) {
	confounding, err := gram.NewConfounding(problem.Confounds)
	if err != nil {
		return nil, err
	}
	return newUnits(problem.Gram.Rows, problem.Groups, confounding)
}

func newUnits(samples int, groups []int, confounding *gram.Confounding) (_ []unit, err error) {
	members := folds.Units(samples, groups)
	units := make([]unit, len(members))
	for u, samples := range members {
		units[u].samples = samples
		if units[u].unseen, err = confounding.Unseen(samples, gram.FullLeverage); err != nil {
			return nil, err
		}
	}
	return units, nil
}

// solve replaces rows, which are contiguous, by block⁻¹ times them. They are NaN where
// rounding has made the block singular.
func (u unit) solve(block, rows *data.Matrix) {
	if u.unseen != nil { // the rows have no part along it, so any weight will do
		linalg.AddProduct(block, block.Trace()/float64(block.Rows), u.unseen, linalg.Transpose, u.unseen, linalg.AsIs)
	}
	switch {
	case u.unseen != nil && u.unseen.Rows == len(u.samples):
		clear(rows.Data)
	case block.Rows == 1 && block.At(0, 0) > 0:
		floats.Scale(1/block.At(0, 0), rows.Data)
	case linalg.Cholesky(block) == nil:
		linalg.CholeskySolve(block, rows)
	default:
		floats.AddConst(math.NaN(), rows.Data)
	}
}

// solveRows is solve on the unit's rows of a. It returns its scratch memory for the next call.
func (u unit) solveRows(block, a *data.Matrix, scratch []float64) []float64 {
	scratch = scratch[:0]
	for _, i := range u.samples {
		scratch = append(scratch, a.Row(i)...)
	}
	rows := data.Matrix{Rows: len(u.samples), Cols: a.Cols, Stride: a.Cols, Data: scratch}
	u.solve(block, &rows)
	for j, i := range u.samples {
		copy(a.Row(i), rows.Row(j))
	}
	return scratch
}

// batchPairs is the number of pairs of samples whose entries of B come from
// one product. A group with more pairs is worth a product per decay.
const batchPairs = 512

func (u unit) pairs() int { return len(u.samples) * (len(u.samples) + 1) / 2 }

// batch gathers small groups up to batchPairs, and leaves large ones alone.
func batch(groups []unit) [][]unit {
	var batches [][]unit
	start, count := 0, 0
	for g, group := range groups {
		if count > 0 && count+group.pairs() > batchPairs {
			batches, start, count = append(batches, groups[start:g]), g, 0
		}
		count += group.pairs()
	}
	return append(batches, groups[start:])
}

// blockFunc receives the lower triangle of B_GG at the l-th decay, and may overwrite it.
type blockFunc func(group unit, l int, block *data.Matrix)

// eachBlock visits B's diagonal block for each group of a batch at each decay.
// Bᵢⱼ = Σₖ coordinates[i][k]·coordinates[j][k]·gains[l][k].
func eachBlock(ctx context.Context, coordinates, gains *data.Matrix, groups []unit, visit blockFunc) error {
	if groups[0].pairs() > batchPairs {
		return eachLargeBlock(ctx, coordinates, gains, groups[0], visit)
	}
	count := 0
	for _, group := range groups {
		count += group.pairs()
	}
	products, next := linalg.New(count, coordinates.Cols), 0
	for _, group := range groups {
		for n, i := range group.samples {
			for _, j := range group.samples[:n+1] {
				floats.MulTo(products.Row(next), coordinates.Row(i), coordinates.Row(j))
				next++
			}
		}
	}
	entries, first := linalg.MulT(gains, products), 0
	for _, group := range groups {
		block := linalg.New(len(group.samples), len(group.samples))
		for l := range gains.Rows {
			triangle := entries.Row(l)[first:]
			for n := range group.samples {
				triangle = triangle[copy(block.Row(n)[:n+1], triangle):]
			}
			visit(group, l, block)
		}
		first += group.pairs()
	}
	return nil
}

func eachLargeBlock(ctx context.Context, coordinates, gains *data.Matrix, group unit, visit blockFunc) error {
	scaled, roots := linalg.New(len(group.samples), coordinates.Cols), make([]float64, gains.Cols)
	for l := range gains.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		for k, gain := range gains.Row(l) {
			roots[k] = math.Sqrt(gain)
		}
		for n, i := range group.samples {
			floats.MulTo(scaled.Row(n), coordinates.Row(i), roots)
		}
		visit(group, l, linalg.Gram(scaled))
	}
	return nil
}
