// Package logistic is binary and multinomial logistic regression in signal space.
//
// It minimises the summed log loss plus (A/2)|w|², with free intercepts. With
// g = UΛUᵀ the samples' coordinates are U√Λ, which gives the same optimum as the
// features do.
package logistic

import (
	"context"
	"errors"
	"fmt"
	"math"

	"example.org/sigspace/internal/learn"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "logistic", Title: "logistic regression", Flags: []string{"--decay"},
	New: func(s learn.Settings) learn.Learner { return Learner{s.Decay} },
}

// Learner fits logistic regression. A fit has one linear score per class; two classes have one.
type Learner struct {
	// Decay is A, the 1/C of scikit-learn's LogisticRegression. If it is nil, the
	// decay is tuned, and the probabilities are calibrated, on inner folds.
	Decay *float64
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	switch {
	case !problem.Target.IsClass():
		return nil, errors.New("logistic regression predicts classes, and the target is continuous; use --model ridge, or --task classify if its values name classes")
	case l.Decay == nil:
		return fitTuned(ctx, problem)
	case *l.Decay <= 0:
		return nil, fmt.Errorf("the decay of logistic regression cannot be %g; give --decay a finite number above 0", *l.Decay)
	}
	return fitAt(ctx, problem, *l.Decay)
}

func fitTuned(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	best, err := tune(ctx, problem)
	if err != nil {
		return nil, err
	}
	fit, err := fitAt(ctx, problem, best.decay)
	if err != nil {
		return nil, err
	}
	fit.Tuning = best.trials
	fit.Calibrate(problem.Target, fit.Head.Intercept, best.centred, best.labels)
	return fit, nil
}

func fitAt(ctx context.Context, problem learn.Problem, decay float64) (*learn.Fit, error) {
	r, err := newRegression(problem)
	if err != nil {
		return nil, err
	}
	// Every other rung is enough to keep each fit near its start.
	for k := 0; k < rungs && rung(problem, k) > 2*decay; k += 2 {
		if _, err := r.advance(ctx, rung(problem, k), rough); err != nil {
			return nil, err
		}
	}
	converged, err := r.advance(ctx, decay, exact)
	if err != nil {
		return nil, err
	}
	fit := r.asFit()
	fit.Decay, fit.EffectiveParameters = decay, math.NaN()
	if !converged {
		fit.Notes = []string{"Logistic regression stopped short of its optimum; a larger decay would reach it."}
	}
	return fit, nil
}
