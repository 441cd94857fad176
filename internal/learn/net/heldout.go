package net

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const innerFoldCount = 5

// innerFolds are the parts of a problem on which networks are tried, each with its own components.
type innerFolds struct {
	learn.Descents[innerFold]
	problem learn.Problem
}

type innerFold struct {
	inputs *learn.Inputs
	target targets.Target
	split  folds.Split
}

func newInnerFolds(ctx context.Context, problem learn.Problem) (innerFolds, error) {
	parts, err := learn.NewDescents(ctx, problem, innerFoldCount, func(inputs *learn.Inputs, target targets.Target) innerFold {
		return innerFold{inputs: inputs, target: target}
	})
	for f, split := range parts.Splits {
		parts.Fits[f].split = split
	}
	return innerFolds{parts, problem}, err
}

// start returns an untrained network in each fold.
func (in innerFolds) start(s shape) learn.Descents[*trainer] {
	trainers := learn.Descents[*trainer]{Splits: in.Splits, Fits: make([]*trainer, len(in.Fits))}
	for f, fold := range in.Fits {
		trainers.Fits[f] = s.newTrainer(fold.inputs, fold.target, in.problem.Seed)
	}
	return trainers
}

// heldOutputs are every sample's outputs when it was held out: as they are, and less
// the mean of their fold's training outputs.
type heldOutputs struct{ outputs, centred *linalg.Matrix }

// heldOutAt returns the centred outputs that tuning would find at a decay.
func heldOutAt(ctx context.Context, problem learn.Problem, s shape, decay float64) (*linalg.Matrix, error) {
	inner, err := newInnerFolds(ctx, problem)
	if err != nil {
		return nil, err
	}
	held, err := heldOut(ctx, inner.start(s), func(t *trainer) error { return t.walk(ctx, decay) })
	return held.centred, err
}

// heldOut trains each fold further, and predicts its test samples.
func heldOut(ctx context.Context, inner learn.Descents[*trainer], train func(*trainer) error) (heldOutputs, error) {
	both, err := inner.HeldOut(ctx, func(t *trainer) ([]*linalg.Matrix, error) {
		err := train(t)
		hidden, _ := t.layers(t.theta)
		head := t.head(t.theta)
		outputs := head.Apply(t.inputs.HeldOut(hidden))
		return []*linalg.Matrix{outputs, outputs.Clone().AddToRows(-1, t.meanOutputs(t.theta, head))}, err
	})
	if err != nil {
		return heldOutputs{}, err
	}
	return heldOutputs{both[0], both[1]}, nil
}

// meanOutputs returns those of the training samples, given the head of θ.
func (n *network) meanOutputs(theta []float64, head learn.Head) []float64 {
	n.forward(theta)
	activity := linalg.Wrap(1, n.units, n.activity.Transposed().ColMeans()[1:])
	return linalg.MulT(activity, head.Weights).AddToRows(1, head.Intercept).Data
}

// lossOfMean is the summed loss of predicting the target's mean, or the classes' shares.
func lossOfMean(target targets.Target) float64 {
	if !target.IsClass() {
		return float64(target.Values.Rows * target.Values.Cols)
	}
	return -floats.Sum(data.Pick(learn.LogShares(target), target.Labels))
}

// losses returns each sample's, given a fit's outputs. Several continuous targets
// count alike, whatever their units.
func losses(outputs *linalg.Matrix, target targets.Target) []float64 {
	losses := make([]float64, outputs.Rows)
	if target.IsClass() {
		for i := range losses {
			losses[i] = learn.LogLoss(outputs.RowRange(i, i+1), target.Labels[i:i+1])
		}
		return losses
	}
	for o := range outputs.Cols {
		_, spread := meanAndSpread(target.Values.Col(o))
		for i := range losses {
			residual := (outputs.At(i, o) - target.Values.At(i, o)) / spread
			losses[i] += residual * residual
		}
	}
	return losses
}

// softenedLosses is losses, after classes have been made no surer than calibration would leave them.
// Otherwise a few confident errors outweigh all that a network has found.
func softenedLosses(held heldOutputs, target targets.Target) []float64 {
	if !target.IsClass() {
		return losses(held.outputs, target)
	}
	outputs := held.centred.Clone()
	floats.Scale(min(learn.Sharpness(outputs, target.Labels), 1), outputs.Data)
	return losses(outputs.AddToRows(1, learn.LogShares(target)), target)
}
