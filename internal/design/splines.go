package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

// Each spline costs a held-out R² about 1/samples, so their number is bounded.
const (
	mostSplines      = 10
	samplesPerSpline = 10 // of one confound, beyond its first two
	samplesPerTerm   = 4  // of all confounds' splines together
	leastForSplines  = 6  // samples; with fewer, a curve would leave a fold's features nothing
	valuesPerSpline  = 3  // distinct ones of its confound
)

// A numeric confound with knots has a natural cubic spline: a curve between the first
// and the last knot, and a line beyond them, so a far value is not thrown far off.

// splineCount is the number of columns that the knots add to the confound's own.
func (c Confound) splineCount() int { return max(0, len(c.Knots)-2) }

// SplineWeights returns splines × knots. Each spline is its row's sum of the cubes of
// max(0, x − knot), whose square and cubic terms cancel beyond the last knot.
func (c Confound) SplineWeights() *data.Matrix {
	last := len(c.Knots) - 1
	weights, span := linalg.New(c.splineCount(), len(c.Knots)), c.Knots[last]-c.Knots[0]
	for k := range weights.Rows {
		share := (c.Knots[last] - c.Knots[k]) / (c.Knots[last] - c.Knots[last-1])
		weights.Set(k, k, 1)
		weights.Set(k, last-1, -share)
		weights.Set(k, last, share-1)
	}
	floats.Scale(1/(span*span*span), weights.Data)
	return weights
}

// splines returns a row for each spline, at the given values.
func (c Confound) splines(values []float64) *data.Matrix {
	cubes := linalg.New(len(c.Knots), len(values))
	for k, knot := range c.Knots {
		for i, x := range values {
			cubes.Set(k, i, math.Pow(max(0, x-knot), 3))
		}
	}
	return linalg.Mul(c.SplineWeights(), cubes)
}

// Consistent reports whether a confound read from a file can be applied.
func (c Confound) Consistent() bool {
	return c.Knots == nil || c.Levels == nil && len(c.Knots) > 2 && slices.IsSorted(c.Knots) && len(slices.Compact(slices.Clone(c.Knots))) == len(c.Knots)
}

// addKnots gives each continuous confound as many splines as the cube root of
// the samples, where those can afford it. They do not depend on the target, so no
// held-out label has a part in them.
func addKnots(sheet *data.Sheet, confounds []Confound, groups *Groups) error {
	continuous := 0
	for _, c := range confounds {
		if c.Levels == nil {
			continuous++
		}
	}
	for k, c := range confounds {
		if c.Levels != nil {
			continue
		}
		values, err := sheet.Numbers(c.Column)
		if err != nil {
			return err
		}
		distinct, samples := slices.Compact(slices.Sorted(slices.Values(values))), 0
		for _, group := range folds.Members(len(values), groups.Of) { // a subject's repeats of one value tell no more than one
			samples += len(slices.Compact(slices.Sorted(slices.Values(data.Pick(values, group)))))
		}
		splines := min(mostSplines, int(math.Ceil(math.Cbrt(float64(samples)))), max(2, samples/samplesPerSpline), samples/samplesPerTerm/continuous, len(distinct)/valuesPerSpline)
		if len(values) >= leastForSplines {
			confounds[k].Knots = quantiles(distinct, splines+2)
		}
	}
	return nil
}

// quantiles returns so many evenly spaced ones of the sorted values, or nil for the two of a line.
func quantiles(sorted []float64, count int) (knots []float64) {
	for k := 0; k < count && count > 2; k++ {
		knots = append(knots, sorted[k*(len(sorted)-1)/(count-1)])
	}
	return knots
}
