package learn

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Code returns the numbers to regress on: the target itself, or +1 for a class
// and −1 for the rest. Two classes need only the second one's column.
func Code(target Target) *data.Matrix {
	if !target.IsClass() {
		return target.Values
	}
	y := linalg.New(len(target.Labels), target.Classes)
	floats.AddConst(-1, y.Data)
	for i, label := range target.Labels {
		y.Set(i, label, 1)
	}
	if target.Classes == 2 {
		return y.View(0, y.Rows, 1, 2).Clone()
	}
	return y
}

// LogLoss sums, over the samples, the negative log probability that the softmax
// of each one's outputs gives its label.
func LogLoss(outputs *data.Matrix, labels []int) (sum float64) {
	for i, label := range labels {
		sum += floats.LogSumExp(outputs.Row(i)) - outputs.At(i, label)
	}
	return sum
}

// CalibrateCodes makes the model, a regression on the codes of target, a classifier.
// HeldOut is samples × codes: each sample's linear scores in a fit that did not see it.
func (f *Fit) CalibrateCodes(target Target, heldOut *data.Matrix) {
	f.Head = LinearHead(target, make([]float64, heldOut.Cols))
	f.Calibrate(target, f.Head.Intercept, f.Head.Apply(heldOut), target.Labels)
}

// LinearHead adds an intercept to each linear score. Two classes have one linear score, which
// sets the second against the first.
func LinearHead(target Target, intercept []float64) Head {
	if target.Classes == 2 {
		return Head{Weights: linalg.Wrap(2, 1, []float64{0, 1}), Intercept: []float64{0, intercept[0]}}
	}
	return Head{Weights: linalg.Identity(len(intercept)), Intercept: intercept}
}
