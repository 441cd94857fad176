// Package net is the feed-forward network of Hansen et al. (1994), section 2.1:
// one layer of tanh units, trained in signal space.
//
// It minimises E + (α/2)|θ|² over all weights and biases θ. E is the summed
// squared error of the standardised targets, or the summed log loss of classes.
// The samples are centred and scaled to a mean squared length of 1, which is the
// unit of the decay α.
package net

import (
	"cmp"
	"context"

	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/minimize"
	"example.org/sigspace/internal/parallel"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "net", Curved: true, Title: "a feed-forward network", Flags: []string{"--decay", "--effective-parameters", "--hidden"}, LocalOptima: true,
	New:     func(s learn.Settings) learn.Learner { return Learner{s.Hidden, s.Decay, s.EffectiveParameters} },
	Working: working,
}

func unitsFor(hidden, classes int) int { return cmp.Or(hidden, max(3, classes-1)) }

// working is mostly the factors of the Hessian, which grow as the square of the classes.
func working(s learn.Settings, samples, outputs int) int {
	units, residuals := unitsFor(s.Hidden, outputs), samples*max(1, outputs-1)
	parameters := units*samples + outputs*(units+1)
	factors := residuals * (outputs + units)
	most := learn.DescentsWorking(innerFolds, samples, units) + parallel.Workers(innerFolds)*factors
	if order := min(residuals, parameters); countable(order, samples) { // which starts once the inner folds are gone
		most = max(most, factors+minimize.Vectors*parameters+order*(order+residuals)+2*samples*samples)
	}
	return most
}

// Learner is the network with its settings. With neither Decay nor
// EffectiveParameters, the decay is tuned by inner cross-validation. The
// probabilities of classes are always calibrated on inner folds.
//
// A fit's hidden units come in order of influence, the spread of what they
// add to the outputs. Each is signed so that it raises the output on which it
// weighs most; with two classes that is the second.
type Learner struct {
	Hidden              int      // 0 for 3 units, or one fewer than the classes if that is more
	Decay               *float64 // nil to tune it or solve for it
	EffectiveParameters float64  // the number to solve for; 0 if not set
}

// Fit trains the network.
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	l.Hidden = unitsFor(l.Hidden, problem.Target.Classes)
	inputs, err := learn.NewInputs(ctx, problem.Gram)
	if err != nil {
		return nil, err
	}
	if problem.Like != nil {
		l.Decay = &problem.Like.Decay
	}
	var tuned choice
	if l.Decay == nil && l.EffectiveParameters == 0 {
		if tuned, err = tune(ctx, problem, l.Hidden); err != nil {
			return nil, err
		}
		l.Decay = &tuned.decay
	}
	best, err := l.train(ctx, problem, newTrainer(newTrainingSet(inputs, problem.Target), l.Hidden, problem.Seed))
	if err != nil {
		return nil, err
	}
	fit := best.publish()
	fit.Tuning = tuned.trials
	if !problem.Target.IsClass() || problem.Gram.Rows < 2 || problem.Like != nil {
		return fit, nil
	}
	if tuned.centred == nil {
		if tuned.centred, err = heldOutAt(ctx, problem, l.Hidden, fit.Decay); err != nil {
			return nil, err
		}
	}
	fit.CalibrateOn(fit.PredictFold([]gram.Fold{gram.Whole(problem.Gram)}), problem.Target, tuned.centred, problem.Target.Labels)
	return fit, nil
}

func (l Learner) train(ctx context.Context, problem learn.Problem, t *trainer) (optimum, error) {
	if l.Decay == nil {
		return solve(ctx, t, problem.Gram, l.EffectiveParameters)
	}
	o, err := t.fit(ctx, *l.Decay)
	if err == nil && !problem.Partial {
		o.effective, err = t.effectiveParameters(problem.Gram, o.theta, o.decay)
	}
	return o, err
}
