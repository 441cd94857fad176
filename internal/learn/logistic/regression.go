package logistic

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/numeric/minimize"
	"example.org/sigspace/internal/targets"
)

var (
	rough = minimize.Effort{Tolerance: 1e-4, Rounds: 3, Steps: 40}    // enough to rank decays
	exact = minimize.Effort{Tolerance: 1e-17, Rounds: 20, Steps: 300} // for a fit that is kept
)

// regression is a softmax over the classes that have samples, on its way from
// strong decay to weak. The others would have no finite intercept.
type regression struct {
	target  targets.Target
	present []int // the classes that have samples
	labels  []int // each sample's place in present
	// inputs has a row of ones, for the intercepts, and then the samples' coordinates
	// along each component of the Gram matrix. Its rows are orthogonal.
	inputs   *linalg.Matrix
	bySample *linalg.Matrix // inputs transposed
	energy   []float64      // squared length of each row of inputs

	theta, before []float64      // present classes × inputs, at this decay and the last
	slopes        *linalg.Matrix // samples × present classes, of the last loss by the outputs
	misfit, doubt float64        // that loss, and the summed 1 − Σp², per sample
}

func newRegression(problem learn.Problem) (*regression, error) {
	spectrum, err := problem.Spectrum(problem.Gram)
	if err != nil {
		return nil, err
	}
	samples := problem.Gram.Rows
	r := &regression{
		target: problem.Target, present: slices.Compact(slices.Sorted(slices.Values(problem.Target.Labels))),
		inputs: linalg.New(1+spectrum.Rank, samples), energy: append([]float64{float64(samples)}, spectrum.Values[:spectrum.Rank]...),
	}
	floats.AddConst(1, r.inputs.Row(0))
	for k, value := range r.energy[1:] {
		floats.ScaleTo(r.inputs.Row(1+k), math.Sqrt(value), spectrum.Vectors.Row(k))
	}
	r.bySample, r.slopes = r.inputs.Transposed(), linalg.New(samples, len(r.present))
	for _, label := range problem.Target.Labels {
		r.labels = append(r.labels, slices.Index(r.present, label))
	}
	r.theta = make([]float64, len(r.present)*len(r.energy))
	return r, nil
}

func (r *regression) byClass(theta []float64) *linalg.Matrix {
	return linalg.Wrap(len(r.present), len(r.energy), theta)
}

// advance moves to the optimum at the next decay, and reports whether it got there.
func (r *regression) advance(ctx context.Context, decay float64, e minimize.Effort) (converged bool, err error) {
	if r.target.Classes == 2 {
		decay *= 2 // the two classes' weights are ±w/2
	}
	cost := func(theta, gradient []float64) float64 { return r.cost(theta, gradient, decay) }
	r.extrapolate(cost)
	result, err := minimize.InRounds(ctx, cost, r.theta, func() []float64 { return r.curvature(decay) }, e)
	return result.Converged, err
}

// extrapolate repeats the last move, since the path is nearly straight in the
// logarithm of the decay, and measures the doubt there.
func (r *regression) extrapolate(cost minimize.Objective) {
	last := slices.Clone(r.theta)
	for i, before := range r.before {
		r.theta[i] += r.theta[i] - before
	}
	if r.doubt > 0 { // the way from zero to the first fit is no part of the path
		r.before = last
	}
	cost(r.theta, make([]float64, len(r.theta)))
}

// curvature estimates the Hessian's diagonal as if all samples were equally in
// doubt. That takes the condition of the spectrum out of the descent.
func (r *regression) curvature(decay float64) []float64 {
	curvature := make([]float64, len(r.energy))
	floats.ScaleTo(curvature, max(r.doubt, 1e-12)/float64(max(1, len(r.present)-1)), r.energy)
	floats.AddConst(decay, curvature[1:])
	return slices.Repeat(curvature, len(r.present))
}

func (r *regression) cost(theta, gradient []float64, decay float64) (sum float64) {
	weights, change := r.byClass(theta), r.byClass(gradient)
	clear(r.slopes.Data)
	linalg.AddProduct(r.slopes, 1, r.bySample, linalg.AsIs, weights, linalg.Transpose)
	doubt := 0.0
	for i, label := range r.labels {
		p := r.slopes.Row(i)
		own := p[label]
		loss := linalg.Softmax(p) - own
		doubt += 1 - floats.Dot(p, p)
		p[label] = 0
		wrong := floats.Sum(p)
		if p[label] = -wrong; wrong < 0.5 {
			loss = -math.Log1p(-wrong) // keeps the tiny losses of separable classes exact
		}
		sum += loss
	}
	r.misfit, r.doubt = sum/float64(len(r.labels)), doubt/float64(len(r.labels))
	floats.ScaleTo(gradient, decay, theta)
	for c := range r.present {
		change.Set(c, 0, 0)
		sum += floats.Dot(change.Row(c), weights.Row(c)) / 2
	}
	linalg.AddProduct(change, 1, r.slopes, linalg.Transpose, r.inputs, linalg.Transpose)
	return sum
}

// asFit states the regression in terms of the samples. A class that has none gets no
// weights, and a probability below that of half a sample.
func (r *regression) asFit() *learn.Fit {
	samples := len(r.labels)
	weights := linalg.New(r.target.Classes, len(r.energy))
	intercept := slices.Repeat([]float64{-math.Log(2 * float64(samples))}, r.target.Classes)
	for c, class := range r.present {
		theta := r.byClass(r.theta).Row(c)
		intercept[class] = theta[0]
		floats.DivTo(weights.Row(class)[1:], theta[1:], r.energy[1:])
	}
	if r.target.Classes == 2 {
		floats.Sub(weights.Row(1), weights.Row(0))
		weights, intercept = weights.RowRange(1, 2), []float64{intercept[1] - intercept[0]}
	}
	return &learn.Fit{Dual: linalg.MulT(weights, r.bySample), Head: learn.LinearHead(r.target, intercept)}
}
