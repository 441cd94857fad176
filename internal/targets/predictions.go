package targets

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

// Predictions are a model's outputs for some of the samples.
type Predictions struct {
	Samples []int        // ascending
	Folds   []int        // for each of Samples, the split that held it out
	Outputs *data.Matrix // one row for each of Samples
	// PriorOffsets has, by fold, what a classifier's Outputs include to decide a class. Any may be nil.
	PriorOffsets [][]float64
}

// logProbabilities returns a classifier's outputs without the prior offsets: log probabilities, plus a constant.
func (p Predictions) logProbabilities() *data.Matrix {
	outputs := p.Outputs.Clone()
	for row, fold := range p.Folds {
		if fold < len(p.PriorOffsets) && len(p.PriorOffsets[fold]) > 0 {
			floats.Sub(outputs.Row(row), p.PriorOffsets[fold])
		}
	}
	return outputs
}

// Probabilities returns a classifier's, as samples × classes.
func (p Predictions) Probabilities() *data.Matrix {
	probabilities := p.logProbabilities()
	for row := range probabilities.Rows {
		linalg.Softmax(probabilities.Row(row))
	}
	return probabilities
}

// OnAll returns the predictions of one model for every sample.
func OnAll(outputs *data.Matrix) Predictions {
	return Predictions{Samples: data.Indices(outputs.Rows), Folds: make([]int, outputs.Rows), Outputs: outputs}
}

// Gather puts each split's outputs on the samples that it held out into the order of the samples.
func Gather(splits []folds.Split, outputs []*data.Matrix) (p Predictions) {
	samples := 0
	for _, split := range splits {
		samples = max(samples, slices.Max(split.Test)+1)
	}
	rows, foldOf := make([][]float64, samples), make([]int, samples)
	for fold, split := range splits {
		for j, i := range split.Test {
			rows[i], foldOf[i] = outputs[fold].Row(j), fold
		}
	}
	var values []float64
	for i, row := range rows {
		if row != nil {
			p.Samples, p.Folds, values = append(p.Samples, i), append(p.Folds, foldOf[i]), append(values, row...)
		}
	}
	p.Outputs = linalg.Wrap(len(p.Samples), outputs[0].Cols, values)
	return p
}

// Without leaves out the predictions of some samples, unless there are no others.
func (p Predictions) Without(samples []int) Predictions {
	rows := slices.DeleteFunc(data.Indices(len(p.Samples)), func(row int) bool { return slices.Contains(samples, p.Samples[row]) })
	if len(rows) == 0 {
		return p
	}
	return p.Pick(rows)
}

// Pick returns some of the rows, which must ascend.
func (p Predictions) Pick(rows []int) Predictions {
	p.Samples, p.Folds, p.Outputs = data.Pick(p.Samples, rows), data.Pick(p.Folds, rows), p.Outputs.PickRows(rows)
	return p
}

// Column returns the predictions of one of several continuous targets.
func (p Predictions) Column(t int) Predictions {
	p.Outputs = p.Outputs.View(0, p.Outputs.Rows, t, t+1).Clone()
	return p
}
