package net

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/folds"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/learn"
)

const innerFolds = 5

// innerFold is a network trained on part of a problem, and the rest to test it on.
type innerFold struct {
	*trainer
	products *linalg.Matrix
	heldOut  learn.Target
}

// tune returns the decay with the least held-out loss; of equals, the strongest.
func tune(ctx context.Context, problem learn.Problem, units int) (float64, error) {
	if problem.Gram.Rows < 2 {
		return rung(0), nil // nothing can be held out
	}
	inner, err := newInnerFolds(ctx, problem, units)
	if err != nil {
		return 0, err
	}
	heldOutLoss := lossFor(problem.Target)
	var curve []float64
	losses := make([]float64, len(inner))
	for k := 0; k < tunedRungs && !overfitting(curve); k++ {
		err := parallel.For(ctx, len(inner), func(_, f int) error {
			fold := inner[f]
			err := fold.advance(ctx, rung(k))
			losses[f] = heldOutLoss(fold.model(fold.theta).Predict(fold.products), fold.heldOut)
			return err
		})
		if err != nil {
			return 0, err
		}
		curve = append(curve, floats.Sum(losses))
	}
	return rung(floats.MinIdx(curve)), nil // MinIdx passes over NaN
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
	splits := folds.Inner(problem.Gram.Rows, problem.Groups, problem.Target.Labels, innerFolds, problem.Seed)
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
		inner[f] = innerFold{newTrainer(set, units, problem.Seed), views[0].Products, problem.Target.Pick(splits[f].Test)}
		return nil
	})
}

// lossFor returns the summed loss of a model's outputs on part of the target.
// Several numbers count alike, whatever their units.
func lossFor(target learn.Target) func(outputs *linalg.Matrix, part learn.Target) float64 {
	if target.IsClass() {
		return logLoss
	}
	spreads := make([]float64, target.Outputs())
	for o := range spreads {
		_, spreads[o] = meanAndSpread(target.Values.Col(o))
	}
	return func(outputs *linalg.Matrix, part learn.Target) (sum float64) {
		for i := range outputs.Rows {
			for o, spread := range spreads {
				residual := (outputs.At(i, o) - part.Values.At(i, o)) / spread
				sum += residual * residual
			}
		}
		return sum
	}
}

func logLoss(outputs *linalg.Matrix, part learn.Target) (sum float64) {
	for i, label := range part.Labels {
		sum += floats.LogSumExp(outputs.Row(i)) - outputs.At(i, label)
	}
	return sum
}
