// Package predict applies a model to new samples.
package predict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/predictor"
)

// Job is a model with new samples, and its training samples if it needs them.
type Job struct {
	Model    *modelfile.Model
	Alarm    bool
	Raw      *data.Set // the new samples
	Fresh    *data.Set // those after the fixed preparation
	Training *data.Set // likewise, or nil

	opened     *data.Set // for Training
	ownOnly    bool      // whether the new samples came with only the features that the model selected
	askedAlarm bool
}

// Open prepares new samples. Moved is the folder that the training files have moved to, if they have.
func Open(ctx context.Context, m *modelfile.Model, set *data.Set, alarm bool, moved string) (j *Job, err error) {
	j = &Job{Model: m, askedAlarm: alarm, Raw: widened(m, set)}
	j.ownOnly = j.Raw != nil
	j.Alarm = alarm && (!j.ownOnly || !m.Main.Sparse) // after top, the alarm looks only at what that kept
	if j.Raw, err = LinedUp(m, cmp.Or(j.Raw, set)); err != nil {
		return nil, err
	}
	if j.Fresh, err = prepare(ctx, m, j.Raw); err != nil {
		return nil, err
	}
	kernel := slices.ContainsFunc(predictors(m), func(p *predictor.Predictor) bool { return p.Terms != nil })
	if !kernel && (!j.Alarm || m.Ellipsoid != nil) {
		return j, nil
	}
	j.opened, err = m.OpenTraining(ctx, moved)
	switch {
	case ctx.Err() != nil && err != nil:
		return nil, err
	case err != nil && kernel:
		return nil, fmt.Errorf("%w; this model needs its training samples as they were: name their folder with --training-data DIR", err)
	case err != nil:
		return nil, fmt.Errorf("%w; the alarm needs the training samples as they were: name their folder with --training-data DIR, or do without it with --no-alarm", err)
	}
	if j.Training, err = prepare(ctx, m, j.opened); err == nil && len(j.Training.IDs) != len(m.Groups) {
		err = errors.New("the training samples do not fit the model; fit it again")
	}
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// Close lets go of the training samples.
func (j *Job) Close() error { return cmp.Or(j.opened, &data.Set{}).Close() }

// LinedUp returns the checked set, unless its features are not the model's.
func LinedUp(m *modelfile.Model, set *data.Set) (*data.Set, error) {
	set, err := set.Checked()
	switch {
	case err != nil:
		return nil, err
	case set.Space.Features < m.Space.Features && m.Mixing() != "":
		return nil, fmt.Errorf("the samples have %d features, and the model has %d; give them all. %s", set.Space.Features, m.Space.Features, whyAll(m.Mixing()))
	case set.Space.Features < m.Space.Features && m.Own() != nil:
		return nil, fmt.Errorf("the samples have %d features, and the model has %d; give them all, or only its own, named in the set's Space: %s",
			set.Space.Features, m.Space.Features, data.List(OwnNames(m)))
	case m.Space.Blocks != nil && set.Space.Blocks != nil && !slices.Equal(set.Space.BlockNames(), m.Space.BlockNames()):
		return nil, fmt.Errorf("the samples have the blocks %s, and the model has %s; join the same blocks, in that order", data.List(set.Space.BlockNames()), data.List(m.Space.BlockNames()))
	case set.Space.Features != m.Space.Features:
		return nil, fmt.Errorf("the samples have %d features, and the model has %d; give it samples like its training ones", set.Space.Features, m.Space.Features)
	case !geometry.Of(m.Space).LinedUp(set.Space):
		return nil, errors.New("the samples' features are not lined up with the model's; read them with Model.Open")
	}
	return set, nil
}

// prepare treats a set as the training one was treated, up to the learned steps.
func prepare(ctx context.Context, m *modelfile.Model, set *data.Set) (*data.Set, error) {
	own := *set
	own.Space = m.Space
	prepared, err := m.Request.Chain.FixedBut(ctx, &own, m.Unusable)
	if err == nil && prepared.Space.Features != m.Features {
		return nil, errors.New("the prepared samples do not fit the model; fit it again")
	}
	return prepared, err
}

func predictors(m *modelfile.Model) []*predictor.Predictor {
	return append([]*predictor.Predictor{m.Main}, m.Folds...)
}

// answerBytes is what is kept of each sample.
func (j *Job) answerBytes() int {
	const sample = 128 // its novelty, its id, and its place in the set
	m := j.Model
	return sample + max(1, len(m.Targets))*int(reflect.TypeFor[data.Prediction]().Size()) + 8*(len(m.Classes)+m.Coordinates)
}

// need is the least budget, as measured: what is kept, and room for a batch and for garbage.
func (j *Job) need() int64 {
	kept := int64(len(j.Fresh.IDs)) * int64(j.answerBytes())
	return kept*3/2 + min(kept, 16e6)
}

// batchSize is the number of samples whose products with the training ones, and whose values
// unless they are in memory already, take an eighth of the budget.
func (j *Job) batchSize(ctx context.Context) int {
	room, samples := int(min(memory.Limit(ctx)/8/8, math.MaxInt32)), len(j.Fresh.IDs)
	each := 4*len(j.Model.Groups) + 3*len(j.Model.ScoreNames)*(1+len(j.Model.Folds)) + j.answerBytes()/8
	if room/(each+j.Model.Features) < samples && !data.IsHeld(j.Fresh.Source) {
		each += j.Model.Features
	}
	return max(1, room/each)
}

// Run answers for each new sample, target after target. It reads the samples once.
func (j *Job) Run(ctx context.Context) ([]data.Prediction, error) {
	count := len(j.Fresh.IDs)
	if err := memory.Require(ctx, j.need(), fmt.Sprintf("the predictions of %d samples", count)); err != nil {
		return nil, err
	}
	all := make([]data.Prediction, count*max(1, len(j.Model.Targets)))
	for samples := range slices.Chunk(data.Indices(count), j.batchSize(ctx)) {
		set, err := held(ctx, j.Fresh, samples)
		if err != nil {
			return nil, err
		}
		screened, err := j.screen(ctx, set)
		if err != nil {
			return nil, err
		}
		answers, err := j.answer(ctx, set, screened)
		if err != nil {
			return nil, err
		}
		for t := range answers {
			copy(all[t*count+samples[0]:], answers[t])
		}
	}
	if err := memory.Unchanged(slices.Concat(data.Files(j.Raw.Origins), data.Files(cmp.Or(j.opened, &data.Set{}).Origins))); err != nil {
		return nil, err
	}
	return all, nil
}

// held returns some of a set's samples in memory, where every predictor can go over
// them. It copies none that are there already.
func held(ctx context.Context, set *data.Set, samples []int) (*data.Set, error) {
	source, err := data.Hold(ctx, set.Source, samples)
	return &data.Set{Source: source, Space: set.Space, IDs: data.Pick(set.IDs, samples), Sheet: set.Sheet.Pick(samples)}, err
}

// answer completes the predictions of the samples that are not flagged, once for each target.
func (j *Job) answer(ctx context.Context, set *data.Set, samples []data.Prediction) ([][]data.Prediction, error) {
	m := j.Model
	sound := slices.DeleteFunc(data.Indices(len(samples)), func(i int) bool { return samples[i].Flag != "" })
	b, err := j.newBatch(ctx, set, sound)
	if err != nil {
		return nil, err
	}
	novelties, err := b.judge(ctx, j.Alarm)
	if err != nil {
		return nil, err
	}
	all := predictors(m)
	if j.ownOnly {
		all = all[:1]
	}
	linear, err := b.linearScores(ctx, all)
	if err != nil {
		return nil, err
	}
	for row, i := range sound {
		samples[i].Novelty, samples[i].Coordinates = novelties[row], append([]float64{}, linear[0].Row(row)[:m.Coordinates]...) // a copy lets the batch go
		if j.Alarm && m.Main.Sparse && samples[i].Caveat != "" {
			samples[i].Novelty = unjudged()
		}
	}
	for i := range samples {
		if samples[i].Flag != "" {
			samples[i] = j.unanswered(samples[i])
		}
	}
	if m.Targets == nil {
		return [][]data.Prediction{samples}, nil
	}
	lower, upper, err := intervals(ctx, all[1:], linear[1:], len(sound), len(m.Targets))
	outputs, answers := m.Main.Outputs(linear[0]), make([][]data.Prediction, len(m.Targets))
	for t, target := range m.Targets {
		answers[t] = slices.Clone(samples)
		margin := errorQuantile(m.Folds, t)
		for i := range samples {
			answers[t][i].Target = target
		}
		for row, i := range sound {
			p, decisive := &answers[t][i], outputs.Row(row)
			if m.PriorOffset != nil {
				decisive = floats.AddTo(make([]float64, len(decisive)), decisive, m.PriorOffset)
			}
			if p.Value = m.Target().Decide(decisive, t); m.Classes != nil {
				p.Probabilities = outputs.Row(row)
				linalg.Softmax(p.Probabilities)
			} else if p.Caveat != "" {
				p.Lower, p.Upper = p.Number-margin, p.Number+margin
			} else { // the final model saw more samples than any fold's, and may stand outside their range
				p.Lower, p.Upper = min(lower.At(row, t), p.Number), max(upper.At(row, t), p.Number)
			}
		}
	}
	return answers, err
}
