package predict

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/modelfile"
)

// Read reads new samples with all of a model's features or, failing that, with its own.
func Read(ctx context.Context, m *modelfile.Model, spec input.Spec) (*data.Set, error) {
	spec.Like = m.Space.Clone()
	set, err := input.OpenOwn(ctx, m.Request.ClaimInputs(spec), OwnNames(m))
	if step := m.Mixing(); step != "" && m.Blocks == nil && errors.As(err, new(input.LackError)) {
		err = fmt.Errorf("%w. %s", err, whyAll(step))
	}
	return set, err
}

func whyAll(step string) string {
	return fmt.Sprintf("The selected features are not enough, since the step %s works out each from the sample's others", step)
}

// OwnNames names the features that are enough to predict from, or is nil if all are needed.
func OwnNames(m *modelfile.Model) (names []string) {
	space := geometry.Of(m.Space)
	for _, j := range m.Own() {
		names = append(names, space.Label(j))
	}
	return names
}

// widened returns a set of the model's own features, in any order, as one of all its features
// in which the others are missing. It returns nil for any other set.
func widened(m *modelfile.Model, set *data.Set) *data.Set {
	set, err := set.Checked()
	if err != nil || set.Space.Features == m.Space.Features || set.Space.Names == nil {
		return nil
	}
	own, places := m.Own(), map[string][]int{}
	if len(own) != set.Space.Features {
		return nil
	}
	for k, name := range OwnNames(m) {
		places[name] = append(places[name], own[k])
	}
	view := scattered{Source: set.Source, features: m.Space.Features}
	for _, name := range set.Space.Names {
		if len(places[name]) == 0 {
			return nil
		}
		view.places, places[name] = append(view.places, places[name][0]), places[name][1:]
	}
	set.Source, set.Space = view, m.Space
	return set
}

// scattered is a view in which each feature of a source has a place among more, which are NaN.
type scattered struct {
	data.Source
	places   []int
	features int
}

func (s scattered) Dims() (samples, features int) {
	samples, _ = s.Source.Dims()
	return samples, s.features
}

func (s scattered) Read(block *data.Block, samples, features data.Span) error {
	var narrow data.Block
	if err := s.Source.Read(&narrow, samples, data.Span{Hi: len(s.places)}); err != nil {
		return err
	}
	block.Reset()
	values, room := make([]float64, len(s.places)), block.Scratch(samples.Len()*features.Len())
	for j := range room {
		room[j] = math.NaN()
	}
	for i := range samples.Len() {
		row := room[i*features.Len():][:features.Len()]
		narrow.Row(values, i)
		for k, j := range s.places {
			if j >= features.Lo && j < features.Hi {
				row[j-features.Lo] = values[k]
			}
		}
		block.F64 = append(block.F64, row)
	}
	return nil
}

// caveat says what the answer does without, for a sample that lacks the features which the model did not select.
func (j *Job) caveat() string {
	const lacking = "features that the model did not select are lacking, so "
	const noAlarm, interval = "there is no alarm", "the interval is the prediction ± the 90% quantile of the held-out errors"
	switch blind, regress := j.askedAlarm && j.Model.Main.Sparse, j.Model.Task == data.Regress; {
	case blind && regress:
		return lacking + noAlarm + ", and " + interval
	case blind:
		return lacking + noAlarm
	case regress:
		return lacking + interval
	}
	return ""
}

// HasCaveat reports whether any prediction has one.
func HasCaveat(predictions []data.Prediction) bool {
	return slices.ContainsFunc(predictions, func(p data.Prediction) bool { return p.Caveat != "" })
}
