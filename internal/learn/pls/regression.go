package pls

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/linalg"
)

// rounding is the relative size below which a sum is taken for rounding error.
const rounding = 0x1p-50

// regression is a fit that grows by a component at a time. Only the targets are
// deflated: their residuals are orthogonal to the earlier scores, so they have the
// same covariances with the samples as with the deflated samples.
type regression struct {
	g          *linalg.Matrix
	mean       []float64
	residuals  *linalg.Matrix // targets × samples
	dual       *linalg.Matrix // targets × samples
	least      float64        // a residual length that means an exact fit
	components []component
	spent      bool // no further component would change the fit
}

// component holds a value per sample in each field.
type component struct {
	score []float64 // of unit length
	dual  []float64 // g·dual = score
	// The dual of the unit weight vector, times the root of the explained sum of squares.
	importance []float64
}

func newRegression(g, y *linalg.Matrix) *regression {
	r := &regression{g: g, mean: y.ColMeans(), residuals: y.Transposed(), dual: linalg.New(y.Cols, y.Rows)}
	r.least = rounding * floats.Norm(r.residuals.Data, 2)
	for o, mean := range r.mean {
		floats.AddConst(-mean, r.residuals.Row(o))
	}
	return r
}

// grow adds components until there are count, or the fit is spent.
func (r *regression) grow(ctx context.Context, count int) error {
	for len(r.components) < count && !r.spent && ctx.Err() == nil {
		if err := r.step(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// step adds the component whose weights Xᵀu covary most with the residuals.
func (r *regression) step() error {
	products := linalg.MulT(r.residuals, r.g)
	covariances := linalg.MulT(products, r.residuals)
	covariances.MirrorLower()
	_, mix, err := linalg.EigenTop(covariances, 1)
	if err != nil {
		return err
	}
	u, score := linalg.Mul(mix, r.residuals).Row(0), linalg.Mul(mix, products).Row(0)
	length, squaredWeight := floats.Norm(u, 2), floats.Dot(u, score)
	if length <= r.least || squaredWeight <= rounding*r.g.Trace()*length*length {
		r.spent = true
		return nil
	}
	c := r.orthonormal(score, slices.Clone(u))
	explained := 0.0
	for o := range r.mean {
		loading := floats.Dot(c.score, r.residuals.Row(o))
		floats.AddScaled(r.residuals.Row(o), -loading, c.score)
		floats.AddScaled(r.dual.Row(o), loading, c.dual)
		explained += loading * loading
	}
	c.importance = floats.ScaleTo(u, math.Sqrt(explained/squaredWeight), u)
	r.components = append(r.components, c)
	return nil
}

// orthonormal frees a score of the earlier ones, and keeps its dual in step. On
// steep spectra little is left of it, and one pass would leave mostly rounding.
func (r *regression) orthonormal(score, dual []float64) component {
	for range 2 {
		for _, earlier := range r.components {
			shared := floats.Dot(score, earlier.score)
			floats.AddScaled(score, -shared, earlier.score)
			floats.AddScaled(dual, -shared, earlier.dual)
		}
	}
	unit := 1 / floats.Norm(score, 2)
	floats.Scale(unit, score)
	floats.Scale(unit, dual)
	return component{score: score, dual: dual}
}

// importance returns components × samples, or nil if there is no component.
func (r *regression) importance() *linalg.Matrix {
	if len(r.components) == 0 {
		return nil
	}
	rows := linalg.New(len(r.components), r.g.Rows)
	for k, c := range r.components {
		copy(rows.Row(k), c.importance)
	}
	return rows
}
