package ridge

import (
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

func newUnits(problem learn.Problem) ([]unit, error) {
	confounding, err := gram.NewConfounding(problem.Confounds)
	if err != nil {
		return nil, err
	}
	members := folds.Units(problem.Gram.Rows, problem.Groups)
	units := make([]unit, len(members))
	for u, samples := range members {
		units[u].samples = samples
		if units[u].unseen, err = confounding.Unseen(samples); err != nil {
			return nil, err
		}
	}
	return units, nil
}

// solve replaces the unit's rows of a by block⁻¹ times them, and returns its scratch
// memory for the next call. They are NaN where rounding has made the block singular.
func (u unit) solve(block, a *data.Matrix, scratch []float64) []float64 {
	scratch = scratch[:0]
	for _, i := range u.samples {
		scratch = append(scratch, a.Row(i)...)
	}
	rows := data.Matrix{Rows: len(u.samples), Cols: a.Cols, Stride: a.Cols, Data: scratch}
	if u.unseen != nil { // the rows have no part along it, so any weight will do
		linalg.AddProduct(block, block.Trace()/float64(block.Rows), u.unseen, linalg.Transpose, u.unseen, linalg.AsIs)
	}
	switch {
	case u.unseen != nil && u.unseen.Rows == len(u.samples):
		clear(scratch)
	case linalg.Cholesky(block) == nil:
		linalg.CholeskySolve(block, &rows)
	default:
		floats.AddConst(math.NaN(), scratch)
	}
	for j, i := range u.samples {
		copy(a.Row(i), rows.Row(j))
	}
	return scratch
}
