// Package validate cross-validates any learner and scores its predictions.
package validate

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/learn"
)

// Above this many samples a fit keeps every core busy by itself, and each one
// running beside it would hold several more copies of the Gram matrix.
const sideBySideSamples = 3000

// Predictions are a model's outputs for some of the samples.
type Predictions struct {
	Samples []int        // ascending
	Folds   []int        // for each of Samples, the split that held it out
	Outputs *data.Matrix // one row for each of Samples
}

// Result is a model and the evidence about it.
type Result struct {
	Model    *learn.Model   // fitted on all samples
	Folds    []*learn.Model // one per split, fitted on its training samples
	HeldOut  Predictions    // each by a model that never saw the sample
	Training Predictions    // by Model itself, so optimistic
}

// Run fits the learner on all samples and, afresh, on the training samples of
// each split. No two splits may hold out the same sample.
func Run(ctx context.Context, learner learn.Learner, problem learn.Problem, splits []folds.Split) (*Result, error) {
	samples, jobs := problem.Gram.Rows, 1+len(splits)
	workers := parallel.Workers(jobs)
	if samples > sideBySideSamples {
		workers = 1
	}
	models, outputs := make([]*learn.Model, jobs), make([]*data.Matrix, len(splits))
	advance := progress.Start(ctx, "Validating", jobs)
	err := parallel.Limit(ctx, workers, jobs, func(_, job int) (err error) {
		defer advance(1)
		if job == 0 {
			models[0], err = learner.Fit(ctx, problem)
		} else {
			models[job], outputs[job-1], err = holdOut(ctx, learner, problem, splits[job-1])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	result := Gather(models[0], models[0].Predict(problem.Gram), splits, outputs)
	result.Folds = models[1:]
	return result, nil
}

func holdOut(ctx context.Context, learner learn.Learner, all learn.Problem, split folds.Split) (*learn.Model, *data.Matrix, error) {
	fold := gram.Split(all.Gram, split.Train, split.Test)
	model, err := learner.Fit(ctx, learn.Problem{
		Gram:   fold.Gram,
		Target: all.Target.Pick(split.Train),
		Groups: data.Pick(all.Groups, split.Train),
		Seed:   all.Seed,
	})
	if err != nil {
		return nil, nil, split.Blame(err)
	}
	return model, model.Predict(fold.Products), nil
}

// Gather makes a result of a model, its outputs on all samples, and the outputs
// of each split's own model on the samples that it held out.
func Gather(model *learn.Model, training *data.Matrix, splits []folds.Split, outputs []*data.Matrix) *Result {
	samples := training.Rows
	rows, foldOf := make([][]float64, samples), make([]int, samples)
	for fold, split := range splits {
		for j, i := range split.Test {
			rows[i], foldOf[i] = outputs[fold].Row(j), fold
		}
	}
	var p Predictions
	var values []float64
	for i, row := range rows {
		if row != nil {
			p.Samples, p.Folds, values = append(p.Samples, i), append(p.Folds, foldOf[i]), append(values, row...)
		}
	}
	p.Outputs = linalg.Wrap(len(p.Samples), outputs[0].Cols, values)
	return &Result{Model: model, HeldOut: p, Training: Predictions{data.Indices(samples), make([]int, samples), training}}
}
