package net

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

const innerFolds = 5

// innerFold is a network trained on part of a problem, and the rest to test it on.
type innerFold struct {
	*trainer
	views []gram.Fold
	test  []int
}

// choice is a decay, and the outputs that it gave each sample when held out,
// less the mean of their fold's training outputs.
type choice struct {
	decay   float64
	centred *linalg.Matrix
	trials  []data.Trial
}

// tune returns the decay with the least held-out loss; of equals, the strongest.
func tune(ctx context.Context, problem learn.Problem, units int) (choice, error) {
	samples := problem.Gram.Rows
	if samples < 2 {
		return choice{decay: rung(0)}, nil // nothing can be held out
	}
	inner, err := newInnerFolds(ctx, problem, units)
	if err != nil {
		return choice{}, err
	}
	heldOutLoss := lossFor(problem.Target)
	var curve []float64
	var best choice
	for k := 0; k < tunedRungs && !overfitting(curve); k++ {
		outputs, centred, err := heldOut(ctx, problem, inner, func(t *trainer) error { return t.advance(ctx, rung(k)) })
		if err != nil {
			return choice{}, err
		}
		curve = append(curve, heldOutLoss(outputs, problem.Target))
		best.trials = append(best.trials, data.Trial{Decay: rung(k), Error: curve[k] / float64(samples)})
		if floats.MinIdx(curve) == k { // MinIdx passes over NaN
			best.decay, best.centred = rung(k), centred
		}
	}
	best.trials[floats.MinIdx(curve)].Chosen = true
	return best, nil
}

// heldOutAt returns the centred outputs that tuning would find at a decay.
func heldOutAt(ctx context.Context, problem learn.Problem, units int, decay float64) (*linalg.Matrix, error) {
	inner, err := newInnerFolds(ctx, problem, units)
	if err != nil {
		return nil, err
	}
	_, centred, err := heldOut(ctx, problem, inner, func(t *trainer) error { return t.walk(ctx, decay) })
	return centred, err
}

// heldOut trains each fold further, and returns every sample's held-out outputs, as
// they are and, for classes, centred.
func heldOut(ctx context.Context, problem learn.Problem, inner []innerFold, train func(*trainer) error) (outputs, centred *linalg.Matrix, err error) {
	outputs = linalg.New(problem.Gram.Rows, problem.Target.Outputs())
	if problem.Target.IsClass() {
		centred = outputs.Clone()
	}
	return outputs, centred, parallel.For(ctx, len(inner), func(_, f int) error {
		fold := inner[f]
		err := train(fold.trainer)
		fit := fold.model(fold.theta)
		own := fit.PredictFold(fold.views)
		for t, i := range fold.test {
			copy(outputs.Row(i), own.Row(t))
		}
		if centred != nil {
			mean := fit.MeanOutputs(fold.views)
			for _, i := range fold.test {
				floats.SubTo(centred.Row(i), outputs.Row(i), mean)
			}
		}
		return err
	})
}

// overfitting reports that the held-out loss has fallen clearly and then risen
// three times running, so that the weaker decays, which are the slow ones, can be
// skipped. Without such a fall, a non-linear rule may still be found further down.
func overfitting(curve []float64) bool {
	const fall, rises = 0.8, 3
	turn := len(curve) - 1 - rises
	return turn > 0 && curve[turn] < fall*curve[0] && slices.IsSorted(curve[turn:])
}

func newInnerFolds(ctx context.Context, problem learn.Problem, units int) ([]innerFold, error) {
	splits := problem.InnerSplits(innerFolds)
	inner := make([]innerFold, len(splits))
	return inner, parallel.For(ctx, len(splits), func(_, f int) error {
		part, views, err := problem.Split(splits[f])
		if err != nil {
			return err
		}
		set, err := newTrainingSet(part.Gram, part.Target)
		if err != nil {
			return err
		}
		inner[f] = innerFold{newTrainer(set, units, problem.Seed), views, splits[f].Test}
		return nil
	})
}

// lossFor returns the summed loss of a model's outputs on part of the target.
// Several numbers count alike, whatever their units.
func lossFor(target targets.Target) func(outputs *linalg.Matrix, part targets.Target) float64 {
	if target.IsClass() {
		return func(outputs *linalg.Matrix, part targets.Target) float64 { return learn.LogLoss(outputs, part.Labels) }
	}
	spreads := make([]float64, target.Outputs())
	for o := range spreads {
		_, spreads[o] = meanAndSpread(target.Values.Col(o))
	}
	return func(outputs *linalg.Matrix, part targets.Target) (sum float64) {
		for i := range outputs.Rows {
			for o, spread := range spreads {
				residual := (outputs.At(i, o) - part.Values.At(i, o)) / spread
				sum += residual * residual
			}
		}
		return sum
	}
}
