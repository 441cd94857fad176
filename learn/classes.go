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

// ClassHead turns the regression on codes into log probabilities, at the
// sharpness that suits the left-out predictions, which are y less residuals.
func ClassHead(target Target, y, residuals *data.Matrix, mean []float64) Head {
	head := Head{Weights: linalg.Identity(y.Cols), Intercept: mean}
	if target.Classes == 2 {
		head = Head{Weights: linalg.Wrap(2, 1, []float64{0, 1}), Intercept: []float64{0, mean[0]}}
	}
	forms := y.Clone()
	for i := range forms.Rows {
		floats.Sub(forms.Row(i), residuals.Row(i))
		floats.Sub(forms.Row(i), mean)
	}
	sharpness := Sharpness(head.Apply(forms), target.Labels)
	floats.Scale(sharpness, head.Weights.Data)
	floats.Scale(sharpness, head.Intercept)
	return head
}
