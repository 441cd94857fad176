package targets

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

// Predictions are a model's outputs for some of the samples.
type Predictions struct {
	Samples []int        // ascending
	Folds   []int        // for each of Samples, the split that held it out
	Outputs *data.Matrix // one row for each of Samples
}

// OnAll returns the predictions of one model for every sample.
func OnAll(outputs *data.Matrix) Predictions {
	return Predictions{data.Indices(outputs.Rows), make([]int, outputs.Rows), outputs}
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
	return Predictions{data.Pick(p.Samples, rows), data.Pick(p.Folds, rows), p.Outputs.PickRows(rows)}
}

// Column returns the predictions of one of several continuous targets.
func (p Predictions) Column(t int) Predictions {
	p.Outputs = p.Outputs.View(0, p.Outputs.Rows, t, t+1).Clone()
	return p
}
