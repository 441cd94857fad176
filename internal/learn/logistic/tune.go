package logistic

import (
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

const (
	innerFolds = 5
	rungs      = 25 // of the ladder of decays, from 100 to 1e-10 times the scale
)

func rung(problem learn.Problem, k int) float64 {
	return gram.Scale(problem.Gram) * math.Pow(10, 2-float64(k)/2)
}

// choice is a decay, and how it did on held-out samples.
type choice struct {
	decay   float64
	centred *linalg.Matrix // the outputs, less their folds' intercepts
	labels  []int          // of its rows
	trials  []data.Trial
}

// innerFold is a fit to part of a problem, and the rest to test it on.
type innerFold struct {
	*regression
	products *linalg.Matrix
	heldOut  []int // labels
}

// tune returns the decay with the least held-out log loss; of equals, the strongest.
func tune(ctx context.Context, problem learn.Problem) (choice, error) {
	inner, err := newInnerFolds(ctx, problem)
	best := choice{decay: rung(problem, 0), centred: linalg.New(0, problem.Target.Classes)}
	for _, fold := range inner {
		best.labels = append(best.labels, fold.heldOut...)
	}
	if err != nil || len(best.labels) == 0 {
		return best, err
	}
	var curve []float64
	chosen := 0
	for k := 0; k < rungs && !finished(curve, inner); k++ {
		decay := rung(problem, k)
		outputs, centred, err := advanceAll(ctx, inner, decay)
		if err != nil {
			return best, err
		}
		curve = append(curve, learn.LogLoss(outputs, best.labels)/float64(len(best.labels)))
		best.trials = append(best.trials, data.Trial{Decay: decay, Error: curve[k]})
		if k == 0 || curve[k] < curve[chosen]*(1-1e-4) {
			chosen, best.decay, best.centred = k, decay, centred
		}
	}
	best.trials[chosen].Chosen = true
	return best, nil
}

// finished reports that the weaker decays, which are the slow ones, can be skipped:
// the training samples are all but fitted and the held-out loss has stopped
// falling, or it has fallen clearly and then risen three times running. A rise
// alone is not enough, as the classes of spectra may differ only in faint components.
func finished(curve []float64, inner []innerFold) bool {
	const fitted, gain, fall, rises = 0.1, 1e-3, 0.8, 3
	last := len(curve) - 1
	if last < 1 {
		return false
	}
	separated := !slices.ContainsFunc(inner, func(fold innerFold) bool { return fold.misfit > fitted*curve[0] })
	if separated && curve[last] > curve[last-1]-gain*curve[0] {
		return true
	}
	return last > rises && curve[last-rises] < fall*curve[0] && slices.IsSorted(curve[last-rises:])
}

// newInnerFolds tests no sample whose class is missing from its fold's training
// samples: that says nothing about the model of all samples, which has the class.
func newInnerFolds(ctx context.Context, problem learn.Problem) ([]innerFold, error) {
	labels := problem.Target.Labels
	if len(labels) < 2 {
		return nil, nil // nothing can be held out
	}
	splits := problem.InnerSplits(innerFolds)
	inner := make([]innerFold, len(splits))
	return inner, parallel.For(ctx, len(splits), func(_, f int) error {
		part, views, err := problem.Split(splits[f])
		if err != nil {
			return err
		}
		fold := &inner[f]
		if fold.regression, err = newRegression(part); err != nil {
			return err
		}
		var known []int
		for t, i := range splits[f].Test {
			if slices.Contains(fold.present, labels[i]) {
				known, fold.heldOut = append(known, t), append(fold.heldOut, labels[i])
			}
		}
		fold.products = views[0].Products.PickRows(known)
		return nil
	})
}

// advanceAll fits every fold at the next decay, and returns their held-out outputs
// in turn, with the folds' intercepts and without.
func advanceAll(ctx context.Context, inner []innerFold, decay float64) (outputs, centred *linalg.Matrix, err error) {
	with, without := make([]*linalg.Matrix, len(inner)), make([]*linalg.Matrix, len(inner))
	err = parallel.For(ctx, len(inner), func(_, f int) error {
		_, err := inner[f].advance(ctx, decay, rough)
		fit := inner[f].model()
		linear := linalg.MulT(inner[f].products, fit.Dual)
		with[f], without[f] = fit.Head.Apply(linear), linalg.MulT(linear, fit.Head.Weights)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return linalg.Stack(with...), linalg.Stack(without...), nil
}
