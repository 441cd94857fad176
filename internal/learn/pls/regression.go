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
//
// Its duals go on past the training samples with the linear scores of any test samples,
// which follow the same recurrence.
type regression struct {
	mean       []float64
	residuals  *linalg.Matrix // targets × samples
	dual       *linalg.Matrix // targets × (samples + test samples)
	least      float64        // a residual length that means an exact fit
	trace      float64        // of the Gram matrix whose rounding the products carry
	components []component
	spent      bool // no further component would change the fit
}

// component holds a value per sample in each list.
type component struct {
	score []float64 // of unit length
	dual  []float64 // g·dual = score
	// The dual of the unit weight vector, times the root of the explained sum of squares.
	importance []float64
	// Length is that of the score as NIPALS has it, from a unit weight vector. Its sign makes the
	// score rise with the target that it covaries with most.
	length float64
}

func newRegression(y *linalg.Matrix, tested int, trace float64) *regression {
	r := &regression{mean: y.ColMeans(), residuals: y.Transposed(), dual: linalg.New(y.Cols, y.Rows+tested), trace: trace}
	r.least = rounding * floats.Norm(r.residuals.Data, 2)
	for o, mean := range r.mean {
		floats.AddConst(-mean, r.residuals.Row(o))
	}
	return r
}

// grow adds components until there are count, or the fit is spent. It is for a fit without test samples.
func (r *regression) grow(ctx context.Context, g *linalg.Matrix, count int) error {
	for len(r.components) < count && !r.spent && ctx.Err() == nil {
		if err := r.step(productsWith(g, r.residuals), linalg.New(len(r.mean), 0)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// productsWith returns rows·gᵀ. With g on the left it is read in place, which for few rows takes a third of the time.
func productsWith(g, rows *linalg.Matrix) *linalg.Matrix { return linalg.MulT(g, rows).Transposed() }

// step adds the component whose weights Xᵀu covary most with the residuals. It takes
// the products of Xᵀ·residuals with the training samples, and with the test samples.
func (r *regression) step(products, tested *linalg.Matrix) error {
	covariances := linalg.MulT(products, r.residuals)
	covariances.MirrorLower()
	_, mix, err := linalg.EigenTop(covariances, 1)
	if err != nil {
		return err
	}
	u, score := linalg.Mul(mix, r.residuals).Row(0), linalg.Mul(mix, products).Row(0)
	length, squaredWeight := floats.Norm(u, 2), floats.Dot(u, score)
	if length <= r.least || squaredWeight <= rounding*r.trace*length*length {
		r.spent = true
		return nil
	}
	c := r.orthonormal(score, slices.Concat(u, linalg.Mul(mix, tested).Data))
	c.length /= math.Sqrt(squaredWeight)
	explained, largest := 0.0, 0.0
	for o := range r.mean {
		loading := floats.Dot(c.score, r.residuals.Row(o))
		floats.AddScaled(r.residuals.Row(o), -loading, c.score)
		floats.AddScaled(r.dual.Row(o), loading, c.dual)
		if explained += loading * loading; math.Abs(loading) > math.Abs(largest) {
			largest = loading
		}
	}
	c.length = math.Copysign(c.length, largest)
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
	length := floats.Norm(score, 2)
	floats.Scale(1/length, score)
	floats.Scale(1/length, dual)
	return component{score: score, dual: dual, length: length}
}

// importance returns components × samples, or nil if there is no component.
func (r *regression) importance() *linalg.Matrix {
	return r.stack(func(row []float64, c component) { copy(row, c.importance) })
}

// scores returns those of NIPALS, likewise.
func (r *regression) scores() *linalg.Matrix {
	return r.stack(func(row []float64, c component) { floats.ScaleTo(row, c.length, c.score) })
}

func (r *regression) stack(fill func(row []float64, c component)) *linalg.Matrix {
	if len(r.components) == 0 {
		return nil
	}
	rows := linalg.New(len(r.components), r.residuals.Cols)
	for k, c := range r.components {
		fill(rows.Row(k), c)
	}
	return rows
}
