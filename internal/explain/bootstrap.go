package explain

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/shuffle"
)

const (
	drawsAtOnce   = 48    // whose sums for a block of features stay in cache
	leastVariance = 1e-12 // of a correlation; any less is rounding
)

// bootstrap is the restricted wild cluster bootstrap. A draw flips the sign of a
// feature's residuals from the nuisance, unit by unit, regresses them on the nuisance
// and the target again, and divides the slope by its CR2 standard error.
//
// With Q the orthonormal design, whose last column is the target y, and r the residuals,
// a unit g has the weights w = (I − Q_g Q_gᵀ)^(−½) y_g, and v = wᵀr_g and m = Q_gᵀw.
// Signs s give the coefficients c = Σ s·Q_gᵀr_g, and the variance
//
//	Σ (s·v − mᵀc)² = Σ v² − cᵀ Σ s·(2v·m − S Q_gᵀr_g),  with S = Σ mmᵀ.
//
// Both sums over s are products with the signs, so no draw goes back to the samples.
type bootstrap struct {
	units       [][]int
	signs       *data.Matrix // draws × units
	regressions []regression // by code
}

// regression is the design of one coded target.
type regression struct {
	design  *data.Matrix // Q: samples × terms
	weights []float64    // w, by sample
	moments *data.Matrix // m: units × terms
	outer   *data.Matrix // S
}

// newBootstrap takes a row for each coded target: its residual from the nuisance, at length 1.
func newBootstrap(targets *data.Matrix, nuisance shuffle.Nuisance, units [][]int, count int, seed uint64) (*bootstrap, error) {
	b := &bootstrap{units: units, signs: drawSigns(len(units), count, seed)}
	for k := range targets.Rows {
		r, err := newRegression(linalg.Stack(nuisance.Basis(len(units)), targets.RowRange(k, k+1)).Transposed(), units)
		if err != nil {
			return nil, err
		}
		b.regressions = append(b.regressions, r)
	}
	return b, nil
}

// drawSigns returns the signs that change nothing, and then count random ones, or all
// others if they are no more. Flipping every sign changes nothing either.
func drawSigns(units, count int, seed uint64) *data.Matrix {
	exhaustive := math.Exp2(float64(units-1)) <= float64(count+1)
	if exhaustive {
		count = 1<<(units-1) - 1
	}
	signs, random := linalg.New(1+count, units), rand.New(rand.NewPCG(seed, 0x51945))
	floats.AddConst(1, signs.Data)
	for draw := 1; draw <= count; draw++ {
		for g := range units {
			if exhaustive && draw>>g&1 == 1 || !exhaustive && random.IntN(2) == 1 {
				signs.Set(draw, g, -1)
			}
		}
	}
	return signs
}

func newRegression(design *data.Matrix, units [][]int) (regression, error) {
	r := regression{design: design, weights: make([]float64, design.Rows), moments: linalg.New(len(units), design.Cols)}
	for g, unit := range units {
		rows := design.PickRows(unit)
		leverages, directions, err := gram.Leverages(rows)
		if err != nil {
			return r, err
		}
		y, weights := rows.Col(rows.Cols-1), rows.Col(rows.Cols-1)
		for k, leverage := range leverages {
			factor := 0.0 // where the unit alone decides the fit, it leaves no residual
			if leverage < gram.FullLeverage {
				factor = 1 / math.Sqrt(1-leverage)
			}
			floats.AddScaled(weights, (factor-1)*floats.Dot(directions.Row(k), y), directions.Row(k))
		}
		for n, i := range unit {
			r.weights[i] = weights[n]
			floats.AddScaled(r.moments.Row(g), weights[n], rows.Row(n))
		}
	}
	r.outer = linalg.TMul(r.moments, r.moments)
	return r, nil
}

// width is the number of features to run at a time, so that their sums take about 8 MB.
func (b *bootstrap) width() int {
	return max(24, 1<<19/(len(b.units)*b.regressions[0].design.Cols)/24*24) // a whole number of the kernels' tiles
}

// run shows the squared t statistics of some features in each draw, given samples ×
// features: their residuals from the nuisance, at length 1.
func (b *bootstrap) run(residuals *data.Matrix, show showFunc) {
	rows := min(drawsAtOnce, b.signs.Rows)
	coefficients, crossed, variances := linalg.New(rows, residuals.Cols), linalg.New(rows, residuals.Cols), linalg.New(rows, residuals.Cols)
	for code, r := range b.regressions {
		projected, cross, squares := r.sums(residuals, b.units)
		for first := 0; first < b.signs.Rows; first += rows {
			signs := b.signs.RowRange(first, min(first+rows, b.signs.Rows))
			for d := range signs.Rows {
				copy(variances.Row(d), squares)
			}
			for k := range projected {
				clear(coefficients.Data)
				clear(crossed.Data)
				linalg.AddProduct(coefficients.RowRange(0, signs.Rows), 1, signs, linalg.AsIs, projected[k], linalg.AsIs)
				linalg.AddProduct(crossed.RowRange(0, signs.Rows), 1, signs, linalg.AsIs, cross[k], linalg.AsIs)
				for i, c := range coefficients.Data {
					variances.Data[i] -= c * crossed.Data[i]
				}
			}
			for d := range signs.Rows {
				slopes, variance := coefficients.Row(d), variances.Row(d)
				for j, slope := range slopes {
					slopes[j] = slope * slope / max(variance[j], leastVariance)
				}
				show(first+d, code, slopes)
			}
		}
	}
}

// sums returns, for each term, units × features of Q_gᵀr_g and of 2v·m − S Q_gᵀr_g, and each feature's Σ v².
func (r regression) sums(residuals *data.Matrix, units [][]int) (projected, cross []*data.Matrix, squares []float64) {
	terms, features := r.design.Cols, residuals.Cols
	for range terms {
		projected, cross = append(projected, linalg.New(len(units), features)), append(cross, linalg.New(len(units), features))
	}
	squares, v := make([]float64, features), make([]float64, features)
	for g, unit := range units {
		clear(v)
		for _, i := range unit {
			floats.AddScaled(v, r.weights[i], residuals.Row(i))
			for k, q := range r.design.Row(i) {
				floats.AddScaled(projected[k].Row(g), q, residuals.Row(i))
			}
		}
		for j, value := range v {
			squares[j] += value * value
		}
		for k, m := range r.moments.Row(g) {
			floats.ScaleTo(cross[k].Row(g), 2*m, v)
			for l, s := range r.outer.Row(k) {
				floats.AddScaled(cross[k].Row(g), -s, projected[l].Row(g))
			}
		}
	}
	return projected, cross, squares
}
