package minimize

import (
	"context"

	"example.org/sigspace/internal/numeric/linalg"
)

// Rotation mixes the rows of a matrix that is stored at the start of x. Where the Hessian is near a
// Kronecker product, the eigenvectors of its factor for the rows make it nearly diagonal.
type Rotation struct {
	Mixes *linalg.Matrix // orthogonal, with a row for each new row
	Cols  int
}

// apply sets to to from, rotated or, with the mixes transposed, rotated back.
func (r *Rotation) apply(to, from []float64, op linalg.Op) []float64 {
	rows := linalg.Wrap(r.Mixes.Rows, r.Cols, to)
	clear(rows.Data)
	linalg.AddProduct(rows, 1, r.Mixes, op, linalg.Wrap(rows.Rows, r.Cols, from), linalg.AsIs)
	copy(to[len(rows.Data):], from[len(rows.Data):])
	return to
}

// descend is [LBFGS] in the rotated coordinates.
func (r *Rotation) descend(ctx context.Context, objective Objective, x []float64, settings Settings) (Result, error) {
	rotated, slopes := r.apply(make([]float64, len(x)), x, linalg.AsIs), make([]float64, len(x))
	settings.Rotation = nil
	result, err := LBFGS(ctx, func(at, gradient []float64) float64 {
		loss := objective(r.apply(x, at, linalg.Transpose), slopes)
		r.apply(gradient, slopes, linalg.AsIs)
		return loss
	}, rotated, settings)
	r.apply(x, rotated, linalg.Transpose)
	return result, err
}
