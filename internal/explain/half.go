package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/validate"
)

func halve(f *validate.Folds, fit *learn.Fit) (splits []folds.Split) {
	members, count := folds.Members(f.Len(), f.Groups), halvings
	if len(members) < 2 {
		return nil
	}
	if f.Learns() || fit.Head.HiddenBias != nil {
		count = costlyHalvings
	}
	for h := range count {
		split := folds.Stratified(f.Len(), members, f.Target.Labels, 2, f.Seed+uint64(h)+1)[0]
		if canLearn(f, split.Train, split.Test) && canLearn(f, split.Test, split.Train) {
			splits = append(splits, split)
		}
	}
	return splits
}

// canLearn reports whether the samples are enough to fit on, and have every class
// that the others have, or values that vary.
func canLearn(f *validate.Folds, samples, others []int) bool {
	least := 4
	if f.Confounds != nil {
		least += f.Confounds.Cols
	}
	return len(samples) >= least && f.Target.Pick(samples).Kind().Teaches(f.Target.Pick(others))
}

// mapViews returns the view in which each map is drawn.
func mapViews(whole validate.Trained) (views []int) {
	for _, part := range whole.Fit.PerTarget() {
		view, _ := part.LeadingView()
		count := part.Head.Weights.Cols
		if part.HiddenUnits != nil {
			count = part.Head.Weights.Rows
			if whole.Fold.Problem.Target.Classes == 2 {
				count = 1
			}
		}
		views = append(views, slices.Repeat([]int{view}, count)...)
	}
	return views
}

// half is one fit's maps, at unit length.
type half struct {
	maps    []gram.Projection // by view
	lengths []float64         // 0 for an empty map
}

// fitHalf gives a blend only the view in which a map is drawn, so that the halves' maps can be
// compared, and its features only if the terms of the fit to all samples have a primal one there.
func fitHalf(ctx context.Context, fold *validate.Fold, learner learn.Learner, views []int, like *learn.Fit, terms []learn.Term) (*half, error) {
	h := &half{lengths: make([]float64, len(views))}
	for _, view := range distinct(views) {
		problem := fold.Problem
		problem.Gram, problem.Views, problem.Like, problem.Features = problem.View(view), nil, like, nil
		problem.Reselect = nil // a half is never scored, so its tuning is not worth five more passes
		primal := slices.ContainsFunc(terms, func(t learn.Term) bool { return t.Primal() && t.View == view })
		if primal {
			problem.Features = func(ctx context.Context, _ int) (learn.Features, error) { return fold.Problem.Features(ctx, view) }
		}
		fit, err := learner.Fit(ctx, problem)
		if err != nil {
			return nil, err
		}
		c := coefficients{view: view, dual: matchable(fit, problem)}
		if features := len(fold.Reduced.Grams[view].Mean); primal {
			c.primal = cmp.Or(fit.PrimalWeights(0, features), linalg.New(c.dual.Rows, features))
		}
		p, err := h.atUnitLength(ctx, fold, c, views)
		if err != nil {
			return nil, err
		}
		h.maps = append(h.maps, p)
	}
	return h, nil
}

// atUnitLength projects those maps that are drawn in c's view, and gives zeros for the others.
func (h *half) atUnitLength(ctx context.Context, fold *validate.Fold, c coefficients, views []int) (p gram.Projection, err error) {
	rescale := func(maps, products *data.Matrix) {
		for k, view := range views {
			length := math.Sqrt(floats.Dot(maps.Row(k), products.Row(k)))
			if view != c.view {
				length = 0
			} else if length > 0 {
				h.lengths[k] = 1
			}
			divide(maps.Row(k), length)
		}
	}
	if c.primal == nil {
		rescale(c.dual, linalg.Mul(c.dual, fold.Problem.View(c.view)))
	}
	if p, err = c.project(ctx, fold, false); err == nil && c.primal != nil {
		rescale(p.Done, p.Done)
	}
	return p, err
}

// matchable returns the dual coefficients of maps that mean the same in every fit.
func matchable(fit *learn.Fit, problem learn.Problem) *data.Matrix {
	dual := meanGradient(fit, 0, problem.Gram)
	if fit.HiddenUnits == nil {
		return dual
	}
	if fit.Head.HiddenBias != nil {
		for j, slope := range unitSlopes(fit, problem.Gram).ColMeans() {
			floats.Scale(slope, dual.Row(j))
		}
	}
	dual = linalg.Mul(fit.Head.Weights, dual)
	if problem.Target.Classes == 2 {
		floats.Sub(dual.Row(1), dual.Row(0))
		return dual.RowRange(1, 2)
	}
	return dual
}
