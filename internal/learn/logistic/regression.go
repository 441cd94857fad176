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
	inputs  *learn.Inputs
	target  targets.Target
	present []int // the classes that have samples
	labels  []int // each sample's place in present
	loss    learn.ClassLoss

	// The weights, at this decay and the last, have a row for each present class, or one for
	// the second of two against the first.
	theta, before []float64
	slopes        *linalg.Matrix // of the last loss, by each row's scores
	misfit        float64        // that loss, per sample
	started       bool
}

func newRegression(inputs *learn.Inputs, target targets.Target) *regression {
	r := &regression{inputs: inputs, target: target, present: slices.Compact(slices.Sorted(slices.Values(target.Labels)))}
	for _, label := range target.Labels {
		r.labels = append(r.labels, slices.Index(r.present, label))
	}
	rows := len(r.present)
	if target.Classes == 2 {
		rows = 1
	}
	r.loss, r.slopes, r.theta = learn.NewClassLoss(r.labels), linalg.New(rows, len(r.labels)), make([]float64, rows*len(inputs.Energy))
	return r
}

func (r *regression) weights(theta []float64) *linalg.Matrix {
	return linalg.Wrap(r.slopes.Rows, len(r.inputs.Energy), theta)
}

// advance moves to the optimum at the next decay, and reports whether it got there.
func (r *regression) advance(ctx context.Context, decay float64, e minimize.Effort) (converged bool, err error) {
	if len(r.present) < 2 {
		return true, nil
	}
	decay /= r.inputs.Scale
	cost := func(theta, gradient []float64) float64 { return r.cost(theta, gradient, decay) }
	r.extrapolate()
	r.evaluate(r.theta)
	result, err := minimize.InRounds(ctx, cost, r.theta, func() ([]float64, *minimize.Rotation, error) {
		return r.curvature(decay), nil, nil
	}, e)
	return result.Converged, err
}

// extrapolate repeats the last move, since the path is nearly straight in the logarithm of the decay.
func (r *regression) extrapolate() {
	last := slices.Clone(r.theta)
	for i, before := range r.before {
		r.theta[i] += r.theta[i] - before
	}
	if r.started { // the way from zero to the first fit is no part of the path
		r.before = last
	}
	r.started = true
}

// curvature estimates the Hessian's diagonal as if all samples were equally in
// doubt. That takes the condition of the spectrum out of the descent.
func (r *regression) curvature(decay float64) []float64 {
	doubt := 0.0 // the sum of p(1 − p), which is the same for a probability and for its slope's size
	for _, slope := range r.slopes.Data {
		doubt += math.Abs(slope) - slope*slope
	}
	doubt /= float64(len(r.labels) * (len(r.present) - 1))
	curvature := floats.ScaleTo(make([]float64, len(r.inputs.Energy)), max(doubt, 1e-12), r.inputs.Energy)
	floats.AddConst(decay, curvature[1:])
	return slices.Repeat(curvature, r.slopes.Rows)
}

// evaluate returns the log loss, and leaves its slopes.
func (r *regression) evaluate(theta []float64) float64 {
	r.inputs.Scores(r.slopes, r.weights(theta))
	loss := r.loss.Of(r.slopes)
	r.misfit = loss / float64(len(r.labels))
	return loss
}

func (r *regression) cost(theta, gradient []float64, decay float64) float64 {
	sum, weights, change := r.evaluate(theta), r.weights(theta), r.weights(gradient)
	r.inputs.Slopes(change, r.slopes)
	for c := range weights.Rows {
		w := weights.Row(c)[1:]
		floats.AddScaled(change.Row(c)[1:], decay, w)
		sum += decay / 2 * floats.Dot(w, w)
	}
	return sum
}

// byClass returns the weights of a fit's linear scores, with the intercepts first. A class that has
// no samples gets no weights, and a probability below that of half a sample.
func (r *regression) byClass() *linalg.Matrix {
	absent, weights := -math.Log(2*float64(len(r.labels))), r.weights(r.theta).Clone()
	if r.target.Classes == 2 {
		if len(r.present) == 1 {
			weights.Set(0, 0, absent*float64(1-2*r.present[0]))
		}
		return weights
	}
	all := linalg.New(r.target.Classes, weights.Cols)
	for class := range all.Rows {
		all.Set(class, 0, absent)
	}
	for c, class := range r.present {
		copy(all.Row(class), weights.Row(c))
	}
	return all
}

// asFit states the regression in terms of the samples.
func (r *regression) asFit() *learn.Fit {
	weights := r.byClass()
	return &learn.Fit{Dual: r.inputs.Dual(weights), Head: learn.LinearHead(r.target, weights.Col(0))}
}

// heldOut returns the outputs of an inner fold's test samples, with and without the intercepts.
func (r *regression) heldOut() (outputs, centred *linalg.Matrix) {
	weights := r.byClass()
	head, linear := learn.LinearHead(r.target, weights.Col(0)), r.inputs.HeldOut(weights)
	centred = linalg.MulT(linear, head.Weights)
	return centred.Clone().AddToRows(1, head.Intercept), centred
}
