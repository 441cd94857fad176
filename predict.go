package sigspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/format/table"
	"example.org/sigspace/gram"
	"example.org/sigspace/learn"
	"example.org/sigspace/novelty"
)

// mostMissing is the share of a model's features that a new sample may lack.
const mostMissing = 0.01

// PredictOptions says how the alarm finds the training samples, which it needs.
type PredictOptions struct {
	NoAlarm      bool   // predict from the weights alone
	TrainingData string // the folder that the training files have moved to
}

// Prediction is a model's answer for one sample.
type Prediction struct {
	ID string
	Value
	Probabilities []float64 // of each of the model's classes
	Novelty       *Novelty  // nil with NoAlarm
	Missing       int       // values that were not finite, and took the training mean
}

// Novelty says how unlike the training samples a sample is.
type Novelty struct {
	novelty.Position
	P     float64 // the share of left-out training samples that are at least as strange
	Novel bool    // the alarm: do not trust the prediction
}

// Open reads new samples and lines their features up with the model's.
func (m *Model) Open(ctx context.Context, in Input) (*Set, error) {
	in.Like = m.saved.Space
	return Open(ctx, in)
}

// Predict answers for each sample of a set from [Model.Open] or [FromRows]. A
// sample's numbers do not depend on what else is in the set.
func (m *Model) Predict(ctx context.Context, set *Set, options PredictOptions) ([]Prediction, error) {
	if err := m.checkSpace(set); err != nil {
		return nil, err
	}
	forms, err := gram.Apply(ctx, set.Source, m.saved.mean, m.saved.weights)
	if err != nil {
		return nil, err
	}
	if err := m.checkMissing(set.IDs, forms.Missing); err != nil {
		return nil, err
	}
	outputs := m.saved.head.Apply(forms.Values)
	predictions := make([]Prediction, outputs.Rows)
	for i := range predictions {
		predictions[i] = Prediction{ID: set.IDs[i], Value: decide(outputs.Row(i), m.saved.Classes), Missing: forms.Missing[i]}
		if m.saved.Classes != nil {
			learn.Softmax(outputs.Row(i))
			predictions[i].Probabilities = outputs.Row(i)
		}
	}
	if !options.NoAlarm {
		if err := m.judge(ctx, set, options.TrainingData, predictions); err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

func (m *Model) checkSpace(set *Set) error {
	own, given := m.saved.Space, set.Space
	switch {
	case set.Source == nil:
		return errClosed
	case given.Features != own.Features:
		return fmt.Errorf("the samples have %d features, and the model has %d; give it samples like its training ones", given.Features, own.Features)
	case given.Names != nil && own.Names != nil && !slices.Equal(given.Names, own.Names),
		given.Grid != nil && own.Grid != nil && (given.Grid.Affine != own.Grid.Affine || !slices.Equal(given.Voxels, own.Voxels)):
		return errors.New("the samples' features are not lined up with the model's; read them with Model.Open")
	}
	return nil
}

func (m *Model) checkMissing(ids []string, missing []int) error {
	used := countFinite(m.saved.mean)
	for i, count := range missing {
		if float64(count) > mostMissing*float64(used) {
			return fmt.Errorf("sample %s has no finite value for %d of the model's %d features, and at most 1%% can be filled in; mend the sample, or leave it out",
				data.Quote(ids[i]), count, used)
		}
	}
	return nil
}

func countFinite(mean []float64) (count int) {
	for _, v := range mean {
		if !math.IsNaN(v) {
			count++
		}
	}
	return count
}

// WritePredictions writes what [Model.Predict] returned as CSV.
func (m *Model) WritePredictions(w io.Writer, predictions []Prediction) error {
	csv := table.NewWriter(w)
	csv.Text("id", "predicted")
	for _, class := range m.saved.Classes {
		csv.Text("p_" + class)
	}
	if len(predictions) > 0 && predictions[0].Novelty != nil {
		csv.Text("distance", "elevation", "novelty_p", "novel")
	}
	csv.Text("missing")
	csv.EndRow()
	for _, p := range predictions {
		csv.Text(p.ID)
		p.write(csv)
		csv.Number(p.Probabilities...)
		if n := p.Novelty; n != nil {
			csv.Number(n.Distance, n.Elevation, n.P)
			csv.Text(fmt.Sprint(n.Novel))
		}
		csv.Number(float64(p.Missing))
		csv.EndRow()
	}
	return csv.Flush()
}
