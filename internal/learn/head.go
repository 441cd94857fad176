package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// Head turns the values h of a fit's linear scores into its outputs:
// Weights·h + Intercept, or Weights·tanh(h + HiddenBias) + Intercept. An output
// is a target in its own units, or a class's log probability plus a constant.
type Head struct {
	HiddenBias []float64    // one per linear score; nil for a linear fit
	Weights    *data.Matrix // outputs × linear scores
	Intercept  []float64    // one per output
}

// Apply maps samples × linear scores to samples × outputs.
func (h Head) Apply(linear *data.Matrix) *data.Matrix {
	outputs := linalg.New(linear.Rows, h.Weights.Rows)
	units := make([]float64, linear.Cols)
	for i := range linear.Rows {
		copy(units, linear.Row(i))
		for j, bias := range h.HiddenBias {
			units[j] = math.Tanh(units[j] + bias)
		}
		for k, intercept := range h.Intercept {
			outputs.Set(i, k, intercept+floats.Dot(h.Weights.Row(k), units))
		}
	}
	return outputs
}

// LinearScores returns the linear scores of a fold's test samples, given each view of it.
// It leaves out primal terms, which need the features.
func (f *Fit) LinearScores(views []gram.Fold) *data.Matrix {
	if f.Terms != nil {
		return SumTerms(f.Terms, views)
	}
	return linalg.MulT(views[0].Products, f.Dual)
}

// PredictFold returns the outputs of a fold's test samples, given each view of it.
func (f *Fit) PredictFold(views []gram.Fold) *data.Matrix { return f.Outputs(f.LinearScores(views)) }

// Own returns a fold's views with its training samples as the test ones.
func Own(views []gram.Fold) []gram.Fold {
	own := make([]gram.Fold, len(views))
	for v, view := range views {
		own[v] = gram.Whole(view.Gram)
	}
	return own
}

// Decide adds the prior offset to samples × outputs, so that the largest is the class
// that the fit decides on.
func (f *Fit) Decide(outputs *data.Matrix) *data.Matrix {
	if f.PriorOffset != nil {
		outputs.AddToRows(1, f.PriorOffset)
	}
	return outputs
}

// Outputs maps samples × linear scores to samples × outputs.
func (f *Fit) Outputs(linear *data.Matrix) *data.Matrix {
	if f.Rule == nil {
		return f.Head.Apply(linear)
	}
	var outputs []float64
	for i := range linear.Rows {
		outputs = append(outputs, f.Rule.Outputs(linear.Row(i))...)
	}
	return linalg.Wrap(linear.Rows, len(outputs)/max(1, linear.Rows), outputs)
}

// LogLoss sums, over the samples, the negative log probability that the softmax
// of each one's outputs gives its label.
func LogLoss(outputs *data.Matrix, labels []int) (sum float64) {
	for i, label := range labels {
		sum += floats.LogSumExp(outputs.Row(i)) - outputs.At(i, label)
	}
	return sum
}

// CalibrateCodes makes the fit, a regression on the codes of target, a classifier.
// HeldOut is samples × codes: each sample's linear scores in a fit that did not see it.
func (f *Fit) CalibrateCodes(target targets.Target, heldOut *data.Matrix) {
	f.Head = LinearHead(target, make([]float64, heldOut.Cols))
	f.Calibrate(target, f.Head.Intercept, f.Head.Apply(heldOut), target.Labels)
}

// LinearHead adds an intercept to each linear score. Two classes have one linear score, which
// sets the second against the first.
func LinearHead(target targets.Target, intercept []float64) Head {
	if target.Classes == 2 {
		return Head{Weights: linalg.Wrap(2, 1, []float64{0, 1}), Intercept: []float64{0, intercept[0]}}
	}
	return Head{Weights: linalg.Identity(len(intercept)), Intercept: intercept}
}
