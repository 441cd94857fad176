// Package explain says what a validated model has learned.
package explain

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/learn"
	"example.org/sigspace/validate"
)

type Point struct {
	Samples int `json:"samples"`
	validate.Scores
}

func Pattern(context.Context, *validate.Easel, *validate.Result, func(*data.Matrix)) error {
	return nil
}
func Gradient(context.Context, *validate.Easel, *validate.Result, func(*data.Matrix)) (string, error) {
	return "", nil
}
func Sensitivity(context.Context, *validate.Result) (*data.Matrix, error) { return nil, nil }
func Importance(context.Context, *validate.Result) (*data.Matrix, error)  { return nil, nil }
func Reproducibility(context.Context, validate.Job, *validate.Result) (*data.Matrix, []float64, error) {
	return nil, nil, nil
}
func FamilyWise(context.Context, validate.Job, *validate.Result, []learn.Target) (*data.Matrix, error) {
	return nil, nil
}
func LearningCurve(context.Context, validate.Job, *validate.Result) ([]Point, error) { return nil, nil }
