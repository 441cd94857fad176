package learn

import (
	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/linalg"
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

// ClassHead turns the regression on codes into log probabilities, calibrated on
// the left-out predictions, which are y less residuals.
func ClassHead(target Target, y, residuals *data.Matrix, mean []float64) Head {
	head, outputs := codeHead(target, y, residuals, mean)
	return head.Calibrated(Calibrate(outputs, target.Labels))
}

// SharpenedHead is [ClassHead] without a bias, so the largest predicted code wins
// however unbalanced the classes are.
func SharpenedHead(target Target, y, residuals *data.Matrix, mean []float64) Head {
	head, outputs := codeHead(target, y, residuals, mean)
	return head.Calibrated(Sharpness(outputs, target.Labels), nil)
}

// LinearHead adds an intercept to each form. Two classes have one form, which
// sets the second against the first.
func LinearHead(target Target, intercept []float64) Head {
	if target.Classes == 2 {
		return Head{Weights: linalg.Wrap(2, 1, []float64{0, 1}), Intercept: []float64{0, intercept[0]}}
	}
	return Head{Weights: linalg.Identity(len(intercept)), Intercept: intercept}
}

// codeHead returns the head that predicts the codes, and its left-out outputs.
func codeHead(target Target, y, residuals *data.Matrix, mean []float64) (Head, *data.Matrix) {
	head, forms := LinearHead(target, mean), y.Clone()
	for i := range forms.Rows {
		floats.Sub(forms.Row(i), residuals.Row(i))
		floats.Sub(forms.Row(i), mean)
	}
	return head, head.Apply(forms)
}
