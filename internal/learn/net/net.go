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
	"fmt"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/minimize"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/words"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "net", Curved: true, Title: "a feed-forward network", Flags: []string{"--decay", "--effective-parameters", "--hidden", "--components"}, LocalOptima: true,
	New: func(s learn.Settings) learn.Learner {
		return Learner{s.Hidden, s.Components, s.Decay, s.EffectiveParameters}
	},
	Describe: describe,
	Working:  working,
	Maps:     likelyUnits,
}

func describe(s learn.Settings, _ bool) string {
	text := "a feed-forward network with one hidden layer, trained" + learn.InSignalSpace + ". " + s.DescribeDecay("the loss in an inner cross-validation")
	var tuned []string
	if s.Hidden > 0 {
		text += fmt.Sprintf(" The number of hidden units was fixed at %d.", s.Hidden)
	} else {
		tuned = append(tuned, "the number of hidden units")
	}
	if s.Components > 0 {
		text += " Its inputs were fixed at " + words.Count(s.Components, "leading principal component") + "."
	} else {
		tuned = append(tuned, "whether to take only the leading principal components as inputs")
	}
	if s.Decay == nil && s.EffectiveParameters == 0 && tuned != nil {
		text += " The same inner folds chose " + words.And(tuned...) + "."
	}
	return text
}

// unitsFor is the default number of hidden units on so many leading components, or with 0 on all.
func unitsFor(components, classes int) int {
	if components > 0 {
		return max(leadingUnits, classes-1)
	}
	return max(3, classes-1)
}

// shape is that of the network before any tuning.
func (l Learner) shape(classes int) shape {
	return shape{l.Components, cmp.Or(l.Hidden, unitsFor(l.Components, classes))}
}

// likelyUnits is the most that a fit has, unless tuning doubles them.
func likelyUnits(s learn.Settings, classes int) int {
	if s.Decay == nil && s.EffectiveParameters == 0 {
		s.Components = 1 // which tuning may choose
	}
	return cmp.Or(s.Hidden, unitsFor(s.Components, classes))
}

// working is mostly the factors of the Hessian, which grow as the square of the classes.
func working(s learn.Settings, samples, outputs int) int {
	units, residuals := cmp.Or(s.Hidden, unitsFor(s.Components, outputs)), samples*max(1, outputs-1)
	parameters := units*samples + outputs*(units+1)
	factors := residuals * (outputs + units)
	most := learn.DescentsWorking(innerFoldCount, samples, units) + parallel.Workers(innerFoldCount)*factors
	if s.Decay == nil && s.EffectiveParameters == 0 {
		most += leadingWorking(samples, residuals)
	}
	if order := min(residuals, parameters); countable(order, samples) { // which starts once the inner folds are gone
		most = max(most, factors+minimize.Vectors*parameters+order*(order+residuals)+2*samples*samples)
	}
	return most
}

// leadingWorking is what tuning holds for the screen, and then for networks on the leading components.
func leadingWorking(samples, residuals int) int {
	screen := 4 * mostTerms * (samples + min(mostTerms, 2*samples))
	return innerFoldCount*samples*4*mostUnits + parallel.Workers(innerFoldCount)*max(screen, residuals*mostUnits)
}

// Learner is the network with its settings. With neither Decay nor EffectiveParameters,
// all that is not set is tuned by inner cross-validation. With either, nothing is. The
// probabilities of classes are always calibrated on inner folds.
//
// A fit's hidden units come in order of influence, the spread of what they
// add to the outputs. Each is signed so that it raises the output on which it
// weighs most; with two classes that is the second.
type Learner struct {
	Hidden              int      // 0 if not set
	Components          int      // the leading ones, which are then the only inputs; 0 if not set
	Decay               *float64 // nil to tune it or solve for it
	EffectiveParameters float64  // the number to solve for; 0 if not set
}

// Fit trains the network.
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	inputs, err := learn.NewInputs(ctx, problem.Gram)
	if err != nil {
		return nil, err
	}
	if l.Components > inputs.Components() && !problem.Partial {
		return nil, folds.Unsuitedf("--components %d: the network can take at most %d from these %d samples; give fewer, or leave it out",
			l.Components, inputs.Components(), inputs.Samples())
	}
	chosen := choice{shape: l.shape(problem.Target.Classes)}
	switch like := problem.Like; {
	case like != nil:
		l.Components, l.Decay = like.Components, &like.Decay
		chosen.shape = l.shape(problem.Target.Classes)
		chosen.units = max(chosen.units, len(like.HiddenUnits))
	case l.Decay == nil && l.EffectiveParameters == 0:
		if chosen, err = l.tune(ctx, problem); err != nil {
			return nil, err
		}
		l.Decay = &chosen.decay
	}
	best, err := l.train(ctx, problem, chosen.newTrainer(inputs, problem.Target, problem.Seed))
	if err != nil {
		return nil, err
	}
	if chosen.trials != nil && chosen.components > 0 && l.Hidden == 0 {
		best = best.withoutDead()
	}
	fit := best.asFit()
	fit.Components, fit.Tuning = min(chosen.components, inputs.Components()), chosen.trials
	if !problem.Target.IsClass() || problem.Gram.Rows < 2 || problem.Like != nil {
		return fit, nil
	}
	if chosen.centred == nil {
		if chosen.centred, err = heldOutAt(ctx, problem, chosen.shape, fit.Decay); err != nil {
			return nil, err
		}
	}
	fit.CalibrateOn(fit.PredictFold([]gram.Fold{gram.Whole(problem.Gram)}), problem.Target, chosen.centred, problem.Target.Labels)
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
