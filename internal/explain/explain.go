// Package explain says what a validated model has learned: which features it
// rests on, how sure that is, and whether more samples would help.
//
// A map has one value for each feature of the job's set. Features that were left
// out get 0, or a p-value of 1.
package explain

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/validate"
)

// Pattern asks the easel for the Haufe pattern of each form: the slope of every
// feature on that form's values. A form that does not vary gets zeros.
func Pattern(ctx context.Context, easel *validate.Easel, result *validate.Result, done func(*data.Matrix)) error {
	fold := result.Fold
	dual := result.Model.LinearScores(fold.Own()).Transposed()
	for k := range dual.Rows {
		values := dual.Row(k)
		floats.AddConst(-stat.Mean(values, nil), values)
		divide(values, floats.Dot(values, values))
	}
	return easel.Add(ctx, fold, 0, dual, func(maps *data.Matrix) { done(fold.Form.Prep.Expand(maps)) })
}

// Importance returns the map that the model's Importance describes, one for each
// target that was fitted apart, or nil if it has none.
func Importance(ctx context.Context, result *validate.Result) (*data.Matrix, error) {
	form := result.Fold.Form
	usable := data.Count(gram.Usable(form.Grams[0].Mean))
	var maps []*data.Matrix
	for _, part := range parts(result.Model) {
		if part.Importance == nil {
			return nil, nil
		}
		squares := make([]float64, len(form.Grams[0].Mean))
		if err := addSquares(ctx, squares, result.Fold, 0, part.Importance); err != nil {
			return nil, err
		}
		divide(squares, floats.Sum(squares)/float64(usable))
		maps = append(maps, roots(squares))
	}
	return form.Prep.Expand(linalg.Stack(maps...)), nil
}

// addSquares adds the squares of all of dual's maps to sums, without holding them.
func addSquares(ctx context.Context, sums []float64, fold *validate.Fold, view int, dual *data.Matrix) error {
	lifted, err := fold.Lift(dual)
	if err != nil {
		return err
	}
	return gram.BackBlocks(ctx, fold.Form.Values[view], fold.Form.Grams[view], lifted, func(features data.Span, block *data.Matrix) {
		addColumnSquares(sums[features.Lo:features.Hi], block)
	})
}

func addColumnSquares(sums []float64, block *data.Matrix) {
	for k := range block.Rows {
		for j, v := range block.Row(k) {
			sums[j] += v * v
		}
	}
}

// roots takes square roots in place, and returns them as one map.
func roots(squares []float64) *data.Matrix {
	for j, v := range squares {
		squares[j] = math.Sqrt(v)
	}
	return linalg.Wrap(1, len(squares), squares)
}

// divide clears the values unless the divisor is positive.
func divide(values []float64, divisor float64) {
	if divisor > 0 {
		floats.Scale(1/divisor, values)
	} else {
		clear(values)
	}
}

// toUnitLength scales each row of dual so that its map has length 1, given the samples' Gram matrix.
func toUnitLength(dual, g *data.Matrix) *data.Matrix {
	unit, values := dual.Clone(), linalg.Mul(dual, g)
	for k := range unit.Rows {
		divide(unit.Row(k), math.Sqrt(floats.Dot(dual.Row(k), values.Row(k))))
	}
	return unit
}

// parts returns the models of targets that were fitted apart, or else the model itself.
func parts(model *learn.Fit) []*learn.Fit {
	if model.Parts != nil {
		return model.Parts
	}
	return []*learn.Fit{model}
}
