// Package pls is partial least squares, computed from the Gram matrix alone.
//
// It equals NIPALS on centred, unscaled data: PLS1 for one target, and PLS2 for
// several. Classes are coded as for ridge, which is PLS-DA. A component costs one
// product with the Gram matrix, and nothing is decomposed.
package pls

import (
	"context"
	"math"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "pls", Title: "partial least squares", Flags: []string{"--components"},
	New: func(s learn.Settings) learn.Learner { return Learner{s.Components} },
}

// Learner fits partial least squares. A fit has one linear score per target, or
// per class; two classes have one. Its Importance gives the VIP scores.
type Learner struct {
	Components int // 0 to take the number with the least squared error on inner folds
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	y := problem.Target.Kind().Code()
	r := newRegression(problem.Gram, y)
	if err := l.growFixed(ctx, problem, r); err != nil {
		return nil, err
	}
	chosen := choice{components: l.Components}
	if l.Components == 0 || problem.Target.IsClass() {
		var err error
		if chosen, err = l.choose(ctx, problem, y); err != nil {
			return nil, err
		}
	}
	if err := r.grow(ctx, chosen.components); err != nil {
		return nil, err
	}
	fit := &learn.Fit{
		Dual: r.dual, Head: learn.LinearHead(problem.Target, r.mean),
		Decay: math.NaN(), EffectiveParameters: math.NaN(),
		Components: chosen.components, Tuning: chosen.trials, Importance: r.importance(),
	}
	if problem.Target.IsClass() {
		fit.CalibrateCodes(problem.Target, chosen.linear)
	}
	return fit, nil
}

// growFixed fits the components that were asked for, if the samples have so many.
// A fit may also end early because nothing is left to explain, which is no fault.
func (l Learner) growFixed(ctx context.Context, problem learn.Problem, r *regression) error {
	if err := r.grow(ctx, l.Components); err != nil || len(r.components) == l.Components {
		return err
	}
	spectrum, err := problem.Spectrum(problem.Gram)
	if err == nil && spectrum.Rank < l.Components {
		err = folds.Unsuitedf("--components %d: the %d training samples span only %d directions; ask for fewer, or leave it out to have it tuned",
			l.Components, problem.Gram.Rows, spectrum.Rank)
	}
	return err
}
