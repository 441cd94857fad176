package net

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const innerFolds = 5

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
	inner, err := newInnerTrainers(ctx, problem, units)
	if err != nil {
		return choice{}, err
	}
	// With many samples even the first rung fits well, so the fall is measured from no fit at all.
	curve := []float64{lossOfMean(problem.Target)}
	var best choice
	for k := 0; k < tunedRungs && !learn.Overfitting(curve); k++ {
		outputs, centred, err := heldOut(ctx, inner, func(t *trainer) error { return t.advance(ctx, rung(k)) })
		if err != nil {
			return choice{}, err
		}
		curve = append(curve, summedLoss(outputs, problem.Target))
		best.trials = append(best.trials, data.Trial{Decay: rung(k), Error: curve[1+k] / float64(samples)})
		if floats.MinIdx(curve[1:]) == k { // MinIdx passes over NaN
			best.decay, best.centred = rung(k), centred
		}
	}
	best.trials[floats.MinIdx(curve[1:])].Chosen = true
	return best, nil
}

// heldOutAt returns the centred outputs that tuning would find at a decay.
func heldOutAt(ctx context.Context, problem learn.Problem, units int, decay float64) (*linalg.Matrix, error) {
	inner, err := newInnerTrainers(ctx, problem, units)
	if err != nil {
		return nil, err
	}
	_, centred, err := heldOut(ctx, inner, func(t *trainer) error { return t.walk(ctx, decay) })
	return centred, err
}

// heldOut trains each fold further, and returns every sample's held-out outputs, as they are and centred.
func heldOut(ctx context.Context, inner learn.Descents[*trainer], train func(*trainer) error) (outputs, centred *linalg.Matrix, err error) {
	both, err := inner.HeldOut(ctx, func(t *trainer) ([]*linalg.Matrix, error) {
		err := train(t)
		hidden, _ := t.layers(t.theta)
		head := t.head(t.theta)
		outputs := head.Apply(t.inputs.HeldOut(hidden))
		return []*linalg.Matrix{outputs, outputs.Clone().AddToRows(-1, t.meanOutputs(t.theta, head))}, err
	})
	if err != nil {
		return nil, nil, err
	}
	return both[0], both[1], nil
}

// meanOutputs returns those of the training samples, given the head of θ.
func (n *network) meanOutputs(theta []float64, head learn.Head) []float64 {
	n.forward(theta)
	activity := linalg.Wrap(1, n.units, n.activity.Transposed().ColMeans()[1:])
	return linalg.MulT(activity, head.Weights).AddToRows(1, head.Intercept).Data
}

func newInnerTrainers(ctx context.Context, problem learn.Problem, units int) (learn.Descents[*trainer], error) {
	return learn.NewDescents(ctx, problem, innerFolds, func(part *learn.Inputs, target targets.Target) *trainer {
		return newTrainer(newTrainingSet(part, target), units, problem.Seed)
	})
}

// lossOfMean is the summed loss of predicting the target's mean, or the classes' shares.
func lossOfMean(target targets.Target) float64 {
	if !target.IsClass() {
		return float64(target.Values.Rows * target.Values.Cols)
	}
	return -floats.Sum(data.Pick(learn.LogShares(target), target.Labels))
}

// summedLoss is that of a fit's outputs on the target. Several continuous targets
// count alike, whatever their units.
func summedLoss(outputs *linalg.Matrix, target targets.Target) (sum float64) {
	if target.IsClass() {
		return learn.LogLoss(outputs, target.Labels)
	}
	spreads := make([]float64, target.Outputs())
	for o := range spreads {
		_, spreads[o] = meanAndSpread(target.Values.Col(o))
	}
	for i := range outputs.Rows {
		for o, spread := range spreads {
			residual := (outputs.At(i, o) - target.Values.At(i, o)) / spread
			sum += residual * residual
		}
	}
	return sum
}
