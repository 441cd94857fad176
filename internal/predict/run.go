package predict

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
)

// answerBytes is what is kept of each sample.
func (j *Job) answerBytes() int {
	const sample = 448 // its novelty, its id, its place in the set, and its row in a report
	m := j.Model
	return sample + max(1, len(m.Targets))*int(reflect.TypeFor[data.Prediction]().Size()) + 8*(len(m.Classes)+m.Coordinates)
}

// need is the least budget, as measured: what is kept, and room for a batch, a report and garbage.
func (j *Job) need() int64 {
	kept := int64(len(j.Fresh.IDs)) * int64(j.answerBytes())
	return kept*3/2 + min(kept, 32e6)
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
