package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// HeldOutSuffix ends the name of a coordinate that each sample has from a fit without it.
const HeldOutSuffix = "_held_out"

// Components are the principal ones, and the pattern that combines them if there is a target.
type Components struct {
	*pca.Result
	Pattern *Pattern
}

func decompose(ctx context.Context, s Planned, f *validate.Folds) (l learned, err error) {
	components, err := analyse(ctx, s.Request, f)
	if g := f.Whole.Reduced.Grams[0]; err == nil && components.Gap*gram.Scale(g.G) < g.Rounding {
		// Rounding mixes components whose variances are this close.
		if f, err = f.InDouble(ctx); err == nil {
			components, err = analyse(ctx, s.Request, f)
		}
	}
	if err != nil {
		return l, err
	}
	if s.Design.Plan != nil {
		return learnPattern(ctx, s, f, components)
	}
	l = learned{folds: f, alarm: newCalibrator(f), main: &learn.Fit{Dual: components.Dual}, own: Fitted{Components: &Components{Result: components}}}
	if !f.Refits() {
		return l, nil
	}
	l.held, err = validate.Each(ctx, f, f.CalibrationSplits(f.Whole.Train), func(ctx context.Context, _ int, fold *validate.Fold) (held heldOutFold, err error) {
		held.placement, err = l.alarm.place(ctx, fold)
		return held, err
	})
	return l, err
}

func analyse(ctx context.Context, r request.Request, f *validate.Folds) (*pca.Result, error) {
	settings := pca.Settings{Components: r.Components, Sanger: r.Method == request.Sanger, Seed: r.Seed}
	if f.Refits() {
		settings.Refit = func(splits []folds.Split) func(int) (gram.Fold, error) {
			queue := f.Queue(splits)
			return func(s int) (gram.Fold, error) {
				fold, err := queue.Fold(ctx, s)
				if err != nil {
					return gram.Fold{}, err
				}
				return fold.Views[0], nil
			}
		}
	}
	return pca.Analyse(ctx, f.Whole.Reduced.Grams[0].G, f.Groups, settings)
}

// findComponents makes each component's largest weight positive.
func findComponents(o projectedFit) findings {
	c, main := o.fitted.Components, *o.main
	count := c.Dual.Rows
	found := findings{main: &main, notes: words.Remarks(c.Notes...), decomposition: data.Decomposition{
		Method: cmp.Or(o.request.Method, request.Exact), SSM: o.request.SSM, ComponentsKept: count, Variance: c.Variance,
		VarianceTotal: c.Total, HeldOutBy: c.Scheme, HeldOutError: c.Error,
	}}
	main.Offset, found.coordinates = slices.Clone(main.Offset), make([]data.Coordinate, 2*count)
	for k := range count {
		name, scores, heldOut := fmt.Sprint("pc", k+1), c.Scores.Col(k), c.HeldOutScores.Col(k)
		if largestIsNegative(main.Weights.Row(k)) {
			for _, values := range [][]float64{main.Weights.Row(k), main.Offset[k : k+1], scores, heldOut} {
				floats.Scale(-1, values)
			}
		}
		found.scoreNames = append(found.scoreNames, name)
		found.coordinates[k], found.coordinates[count+k] = data.Coordinate{Name: name, Values: scores}, data.Coordinate{Name: name + HeldOutSuffix, Values: heldOut}
		found.decomposition.VarianceHeldOut = append(found.decomposition.VarianceHeldOut, data.Defined(c.HeldOutVariance[k]))
	}
	found.maps = map[string]data.Maps{"components": {Names: found.scoreNames, Values: main.Weights.RowRange(0, count).Clone()}}
	if p := c.Pattern; p != nil {
		found.scoreNames, found.decomposition.Reference = append(slices.Clip(found.scoreNames), "expression"), p.Reference
		found.maps[explain.Pattern] = data.Maps{Names: o.fitted.Design.Target.Names, Values: main.Weights.RowRange(count, count+1).Clone()}
		found.coordinates = append(found.coordinates, data.Coordinate{Name: "expression", Values: p.Expression}, data.Coordinate{Name: "expression" + HeldOutSuffix, Values: p.HeldOut})
		found.notes = append(found.notes, explainCount(o.request, o.scored, count)...)
	}
	return found
}

// largestIsNegative gives the sign of the first of the largest weights, where
// ties within rounding count, so that the order of the samples cannot decide it.
func largestIsNegative(weights []float64) bool {
	largest := 0.0
	for _, w := range weights { // several times faster than floats.Norm
		if math.Abs(w) > largest {
			largest = math.Abs(w)
		}
	}
	return weights[slices.IndexFunc(weights, func(w float64) bool { return math.Abs(w) >= largest*(1-1e-6) })] < 0
}
