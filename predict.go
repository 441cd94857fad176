package sigspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/format/table"
	"example.org/sigspace/gram"
	"example.org/sigspace/learn"
	"example.org/sigspace/novelty"
	"example.org/sigspace/prep"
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
	ID            string
	Value                   // unset if the model has no target
	Coordinates   []float64 // on the model's directions, if it has any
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
	values, err := m.prepare(ctx, set)
	if err != nil {
		return nil, err
	}
	forms, err := gram.Apply(ctx, values, m.saved.mean, m.saved.weights)
	if err != nil {
		return nil, err
	}
	if err := m.checkMissing(set.IDs, forms.Missing); err != nil {
		return nil, err
	}
	predictions := make([]Prediction, forms.Values.Rows)
	for i := range predictions {
		predictions[i] = m.answer(forms.Values.RowRange(i, i+1))
		predictions[i].ID, predictions[i].Missing = set.IDs[i], forms.Missing[i]
	}
	if !options.NoAlarm {
		if err := m.judge(ctx, values, options.TrainingData, predictions); err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

// prepare treats a set's values as the training ones were treated.
func (m *Model) prepare(ctx context.Context, set *Set) (data.Source, error) {
	if !m.saved.ssm() {
		return set.Source, nil
	}
	return prep.Subprofiles(ctx, set, usable(m.saved.mean))
}

// answer interprets one sample's forms.
func (m *Model) answer(forms *data.Matrix) (p Prediction) {
	for k, offset := range m.saved.Offsets {
		p.Coordinates = append(p.Coordinates, forms.At(0, k)+offset)
	}
	if m.saved.Task == "" {
		return p
	}
	var outputs []float64
	if m.saved.Rule != nil {
		outputs = m.saved.Rule.Outputs(forms.Row(0))
	} else {
		outputs = m.saved.head.Apply(forms).Row(0)
	}
	p.Value = decide(outputs, m.saved.Classes)
	if m.saved.Task == Classify {
		learn.Softmax(outputs)
		p.Probabilities = outputs
	}
	return p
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
	used := data.Count(usable(m.saved.mean))
	for i, count := range missing {
		if float64(count) > mostMissing*float64(used) {
			return fmt.Errorf("sample %s has no finite value for %d of the model's %d features, and at most 1%% can be filled in; mend the sample, or leave it out",
				data.Quote(ids[i]), count, used)
		}
	}
	return nil
}

// WritePredictions writes what [Model.Predict] returned as CSV.
func (m *Model) WritePredictions(w io.Writer, predictions []Prediction) error {
	csv := table.NewWriter(w)
	csv.Text("id")
	if m.saved.Task != "" {
		csv.Text("predicted")
	}
	for _, class := range m.saved.Classes {
		csv.Text("p_" + class)
	}
	csv.Text(m.Coordinates()...)
	if len(predictions) > 0 && predictions[0].Novelty != nil {
		csv.Text("distance", "elevation", "novelty_p", "novel")
	}
	csv.Text("missing")
	csv.EndRow()
	for _, p := range predictions {
		csv.Text(p.ID)
		if m.saved.Task != "" {
			p.write(csv)
		}
		csv.Number(p.Probabilities...)
		csv.Number(p.Coordinates...)
		if n := p.Novelty; n != nil {
			csv.Number(n.Distance, n.Elevation, n.P)
			csv.Text(fmt.Sprint(n.Novel))
		}
		csv.Number(float64(p.Missing))
		csv.EndRow()
	}
	return csv.Flush()
}
