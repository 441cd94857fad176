package predict

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/words"
)

// screen starts the prediction of each prepared sample, and flags those that cannot be answered.
func (j *Job) screen(ctx context.Context, fresh *data.Set) ([]data.Prediction, error) {
	m, used := j.Model, j.Model.Main.Used()
	missing, err := countMissing(ctx, fresh.Source, used)
	if err != nil {
		return nil, err
	}
	limit := m.GapLimit()
	tooMany := fmt.Sprintf("too many missing values: at most %d of the model's %d features can be filled in", limit, data.Count(used))
	samples := make([]data.Prediction, len(missing))
	for i, id := range fresh.IDs {
		if samples[i] = (data.Prediction{ID: id, Missing: missing[i]}); missing[i] > limit {
			samples[i].Flag = tooMany
		}
	}
	if err := j.screenBlocks(ctx, fresh, samples); err != nil {
		return nil, err
	}
	if err := j.screenCandidates(ctx, fresh, samples); err != nil {
		return nil, err
	}
	for _, confound := range m.Confounds {
		levels, err := confound.LevelOf(fresh.Sheet)
		if err != nil {
			return nil, err
		}
		for i, level := range levels {
			if level < 0 {
				samples[i].Unseen = append(samples[i].Unseen, confound.Column)
			}
		}
	}
	return samples, nil
}

// screenBlocks flags the samples that lack too much of any one block.
func (j *Job) screenBlocks(ctx context.Context, fresh *data.Set, samples []data.Prediction) error {
	for _, block := range j.Model.BlockLimits() {
		missing, err := countMissing(ctx, data.Part(fresh.Source, block.Features), block.Usable)
		if err != nil {
			return err
		}
		for i := range samples {
			if missing[i] > block.Limit {
				samples[i].Flag = fmt.Sprintf("too many missing values in block %s: at most %d of its %d features can be filled in", block.Name, block.Limit, data.Count(block.Usable))
			}
		}
	}
	return nil
}

// screenCandidates marks the samples that lack too many of the features from which the model selected its own.
func (j *Job) screenCandidates(ctx context.Context, fresh *data.Set, samples []data.Prediction) (err error) {
	usable, limit := j.Model.CandidateLimit()
	missing := make([]int, len(samples))
	if usable != nil && !j.ownOnly {
		if missing, err = countMissing(ctx, fresh.Source, usable); err != nil {
			return err
		}
	}
	flag, caveat := "", j.caveat()
	if step := j.Model.Mixing(); step != "" {
		flag, caveat = fmt.Sprintf("too many missing values: the step %s needs all but %d of the %d features", step, limit, data.Count(usable)), ""
	}
	for i := range samples {
		if samples[i].Flag == "" && (j.ownOnly || missing[i] > limit) {
			samples[i].Flag, samples[i].Caveat = flag, caveat
		}
	}
	return nil
}

// countMissing counts the used features that each sample lacks.
func countMissing(ctx context.Context, src data.Source, used []bool) ([]int, error) {
	products, err := gram.Apply(ctx, src, gram.Origin(used), data.Rows[float64]{})
	if err != nil {
		return nil, err
	}
	return products.Missing, nil
}

// unanswered gives a flagged sample's prediction the shape of an answer, with NaN for every number.
func (j *Job) unanswered(p data.Prediction) data.Prediction {
	nan := math.NaN()
	p.Number, p.Lower, p.Upper = nan, nan, nan
	p.Probabilities, p.Coordinates = slices.Repeat([]float64{nan}, len(j.Model.Classes)), slices.Repeat([]float64{nan}, j.Model.Coordinates)
	if j.Alarm {
		p.Novelty = unjudged()
	}
	return p
}

// FlagNotes names the samples that were flagged, or that have a caveat or a level
// which training never saw, in a note for each reason.
func FlagNotes(predictions []data.Prediction) (notes []string) {
	for _, kind := range []struct {
		format string
		reason func(data.Prediction) string
	}{
		{"No prediction for %s (%s): %s.", func(p data.Prediction) string { return p.Flag }},
		{"For %s, training never saw the level of %s, so the mean effect of its levels stands in: %s.", UnseenColumns},
		{"For %s, %s: %s.", func(p data.Prediction) string { return p.Caveat }},
	} {
		ids := map[string][]string{}
		for _, p := range predictions {
			if reason := kind.reason(p); reason != "" && p.Target == predictions[0].Target {
				ids[reason] = append(ids[reason], p.ID)
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(ids)) {
			notes = append(notes, fmt.Sprintf(kind.format, words.Count(len(ids[reason]), "sample"), reason, words.Some(ids[reason])))
		}
	}
	return notes
}

// UnseenColumns lists the confounds whose level training never saw.
func UnseenColumns(p data.Prediction) string { return strings.Join(p.Unseen, ", ") }
