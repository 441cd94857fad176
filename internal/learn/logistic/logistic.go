// Package logistic is binary and multinomial logistic regression in signal space.
//
// It minimises the summed log loss plus (A/2)|w|², with free intercepts. The samples'
// coordinates in signal space give the same optimum as the features do.
package logistic

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "logistic", Title: "logistic regression", Flags: []string{"--decay"},
	Describe: func(s learn.Settings, _ bool) string {
		return "logistic regression with an L2 penalty" + learn.InSignalSpace + ". " + s.DescribeDecay("the log loss in an inner cross-validation")
	},
	New: func(s learn.Settings) learn.Learner { return Learner{s.Decay} },
	Working: func(_ learn.Settings, samples, outputs int) int {
		return learn.DescentsWorking(innerFolds, samples, outputs)
	},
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
	case l.Decay != nil && *l.Decay <= 0:
		return nil, fmt.Errorf("the decay of logistic regression cannot be %g; give --decay a finite number above 0", *l.Decay)
	}
	inputs, err := learn.NewInputs(ctx, problem.Gram)
	switch {
	case err != nil:
		return nil, err
	case l.Decay != nil:
		return fitAt(ctx, inputs, problem.Target, *l.Decay)
	case problem.Like != nil:
		return fitAt(ctx, inputs, problem.Target, problem.Like.Decay)
	}
	return fitTuned(ctx, problem, inputs)
}

func fitTuned(ctx context.Context, problem learn.Problem, inputs *learn.Inputs) (*learn.Fit, error) {
	best, err := tune(ctx, problem, inputs)
	if err != nil {
		return nil, err
	}
	fit, err := fitAt(ctx, inputs, problem.Target, best.decay)
	if err != nil {
		return nil, err
	}
	fit.Tuning = best.trials
	fit.Calibrate(problem.Target, fit.Head.Intercept, best.centred, best.labels)
	return fit, nil
}

func fitAt(ctx context.Context, inputs *learn.Inputs, target targets.Target, decay float64) (*learn.Fit, error) {
	r := newRegression(inputs, target)
	// Every other rung is enough to keep each fit near its start.
	for k := 0; k < rungs && rung(inputs, k) > 2*decay; k += 2 {
		if _, err := r.advance(ctx, rung(inputs, k), rough); err != nil {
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

const (
	innerFolds = 5
	rungs      = 25 // of the ladder of decays, from 100 to 1e-10 times the scale
)

func rung(inputs *learn.Inputs, k int) float64 {
	return inputs.Scale * math.Pow(10, 2-float64(k)/2)
}

// choice is a decay, and how it did on held-out samples.
type choice struct {
	decay   float64
	centred *linalg.Matrix // the outputs, less their folds' intercepts
	labels  []int          // of its rows
	trials  []data.Trial
}

// tune returns the decay with the least held-out log loss; of equals, the strongest.
func tune(ctx context.Context, problem learn.Problem, inputs *learn.Inputs) (choice, error) {
	best := choice{decay: rung(inputs, 0), centred: linalg.New(0, problem.Target.Classes)}
	if problem.Gram.Rows < 2 {
		return best, nil // nothing can be held out
	}
	inner, err := learn.NewDescents(ctx, problem, innerFolds, newRegression)
	if err != nil {
		return best, err
	}
	tested := testable(inner, problem.Target.Labels)
	if best.labels = data.Pick(problem.Target.Labels, tested); len(tested) == 0 {
		return best, nil
	}
	var curve []float64
	chosen := 0
	for k := 0; k < rungs && !separated(curve, inner.Fits) && !learn.Overfitting(curve); k++ {
		decay := rung(inputs, k)
		heldOut, err := inner.HeldOut(ctx, func(r *regression) ([]*linalg.Matrix, error) {
			_, err := r.advance(ctx, decay, rough)
			outputs, centred := r.heldOut()
			return []*linalg.Matrix{outputs, centred}, err
		})
		if err != nil {
			return best, err
		}
		outputs, centred := heldOut[0].PickRows(tested), heldOut[1].PickRows(tested)
		curve = append(curve, learn.LogLoss(outputs, best.labels)/float64(len(best.labels)))
		best.trials = append(best.trials, data.Trial{Decay: decay, Error: curve[k]})
		if k == 0 || curve[k] < curve[chosen]*(1-1e-4) {
			chosen, best.decay, best.centred = k, decay, centred
		}
	}
	best.trials[chosen].Chosen = true
	return best, nil
}

// separated reports that the training samples are all but fitted and the held-out loss has
// stopped falling, so that the weaker decays, which are the slow ones, can be skipped.
func separated(curve []float64, inner []*regression) bool {
	const fitted, gain = 0.1, 1e-3
	last := len(curve) - 1
	return last > 0 && curve[last] > curve[last-1]-gain*curve[0] &&
		!slices.ContainsFunc(inner, func(r *regression) bool { return r.misfit > fitted*curve[0] })
}

// testable leaves out each sample whose class is missing from its fold's training
// samples: that says nothing about the fit to all samples, which has the class.
func testable(inner learn.Descents[*regression], labels []int) (samples []int) {
	for f, split := range inner.Splits {
		for _, i := range split.Test {
			if slices.Contains(inner.Fits[f].present, labels[i]) {
				samples = append(samples, i)
			}
		}
	}
	slices.Sort(samples)
	return samples
}
