package learn

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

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
