package explain

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/validate"
)

const (
	halvings       = 8
	costlyHalvings = 4 // where a half costs nearly as much as the whole
)

// Reproducibility fits everything afresh in each half of several halvings of the
// groups. With u and v the halves' maps at unit length, z is the mean of u + v over
// the root mean square of u − v: that of all features or, if larger, the feature's
// own, so that a feature gains nothing by varying more. Correlation is the mean u·v.
//
// There is a map for each form: its weights or mean gradient. Hidden units do not
// match across halves, so a network has one for each output, and for two classes
// only the second. Both results are nil if no two halves can be fitted.
func Reproducibility(ctx context.Context, job validate.Job, result *validate.Result) (z *data.Matrix, correlation []float64, err error) {
	splits, views := halve(job, result.Model), mapViews(result)
	if len(splits) == 0 {
		return nil, nil, nil
	}
	advance := progress.Start(ctx, "Fitting halves", len(splits))
	quiet := progress.With(ctx, nil)
	agreed, pairs := newAgreement(views, len(job.Plain.Grams[0].Mean)), make([][2]*half, len(splits))
	workers := job.Workers(len(splits))
	if job.OwnForms() { // each halving is added as it comes, so they must come in order
		workers = 1
	}
	err = parallel.Limit(quiet, workers, len(splits), func(_, s int) error {
		defer advance(1)
		var pair [2]*half
		for side, train := range [][]int{splits[s].Train, splits[s].Test} {
			if pair[side] = fitHalf(quiet, job, train, views); pair[side] == nil {
				return ctx.Err()
			}
		}
		if job.OwnForms() {
			return agreed.addApart(quiet, pair)
		}
		pairs[s] = pair
		return nil
	})
	if err == nil {
		err = agreed.addTogether(ctx, job.Plain, slices.DeleteFunc(pairs, func(pair [2]*half) bool { return pair[0] == nil }))
	}
	if err != nil || agreed.count == 0 {
		return nil, nil, err
	}
	z, correlation = agreed.scores()
	return z, correlation, nil
}

func halve(job validate.Job, model *learn.Fit) (splits []folds.Split) {
	members, count := folds.Members(job.Len(), job.Groups), halvings
	if len(members) < 2 {
		return nil
	}
	if job.Prep.Learned() || model.Head.HiddenBias != nil {
		count = costlyHalvings
	}
	for h := range count {
		split := folds.Stratified(job.Len(), members, job.Target.Labels, 2, job.Seed+uint64(h)+1)[0]
		if canLearn(job, split.Train, split.Test) && canLearn(job, split.Test, split.Train) {
			splits = append(splits, split)
		}
	}
	return splits
}

// canLearn reports whether the samples are enough to fit on, and have every class
// that the others have, or amounts that vary.
func canLearn(job validate.Job, samples, others []int) bool {
	least := 4
	if job.Confounds != nil {
		least += job.Confounds.Cols
	}
	return len(samples) >= least && job.Target.Pick(samples).Kind().Teaches(job.Target.Pick(others))
}

// mapViews returns the view in which each map is drawn.
func mapViews(result *validate.Result) (views []int) {
	for _, part := range parts(result.Model) {
		view, _ := leadingView(part)
		count := part.Head.Weights.Cols
		if part.HiddenUnits != nil {
			count = part.Head.Weights.Rows
			if result.Fold.Problem.Target.Classes == 2 {
				count = 1
			}
		}
		views = append(views, slices.Repeat([]int{view}, count)...)
	}
	return views
}

// half is one fit's maps, at unit length, as coefficients of all samples of its form.
type half struct {
	form *validate.Form
	dual *data.Matrix
}

// fitHalf returns nil if the samples cannot be fitted. A blend is given only the
// view in which a map is drawn, so that the halves' maps can be compared.
func fitHalf(ctx context.Context, job validate.Job, train, views []int) *half {
	fold, err := job.Fold(ctx, folds.Split{Train: train}, job.Target)
	if err != nil {
		return nil
	}
	fold.Problem.Reselect = nil // a half is never scored, so its tuning is not worth five more passes
	dual := linalg.New(len(views), len(train))
	for _, view := range distinct(views) {
		problem := fold.Problem
		problem.Gram, problem.Views = problem.View(view), nil
		model, err := job.Learner.Fit(ctx, problem)
		if err != nil {
			return nil
		}
		maps := toUnitLength(matchable(model, problem), problem.Gram)
		for k, own := range views {
			if own == view {
				copy(dual.Row(k), maps.Row(k))
			}
		}
	}
	if dual, err = fold.Lift(dual); err != nil {
		return nil
	}
	return &half{fold.Form, dual}
}

// matchable returns the dual coefficients of maps that mean the same in every fit.
func matchable(model *learn.Fit, problem learn.Problem) *data.Matrix {
	dual := meanGradient(model, 0, problem.Gram)
	if model.HiddenUnits == nil {
		return dual
	}
	if model.Head.HiddenBias != nil {
		for j, slope := range unitSlopes(model, problem.Gram).ColMeans() {
			floats.Scale(slope, dual.Row(j))
		}
	}
	dual = linalg.Mul(model.Head.Weights, dual)
	if problem.Target.Classes == 2 {
		floats.Sub(dual.Row(1), dual.Row(0))
		return dual.RowRange(1, 2)
	}
	return dual
}

func distinct(views []int) []int { return slices.Compact(slices.Sorted(slices.Values(views))) }
