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
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/words"
)

// screen starts the prediction of each prepared sample, and flags those that cannot be answered.
func screen(ctx context.Context, m *modelfile.Model, fresh *data.Set) ([]data.Prediction, error) {
	missing, err := m.Main.Missing(ctx, fresh.Source)
	if err != nil {
		return nil, err
	}
	limit := m.GapLimit()
	tooMany := fmt.Sprintf("too many missing values: at most %d of the model's %d features can be filled in", limit, gram.CountUsable(m.Main.Mean))
	samples := make([]data.Prediction, len(missing))
	for i, id := range fresh.IDs {
		if samples[i] = (data.Prediction{ID: id, Missing: missing[i]}); missing[i] > limit {
			samples[i].Flag = tooMany
		}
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

// unanswered gives a flagged sample's prediction the shape of an answer, with NaN for every number.
func (j *Job) unanswered(p data.Prediction) data.Prediction {
	nan := math.NaN()
	p.Number, p.Lower, p.Upper = nan, nan, nan
	p.Probabilities, p.Coordinates = slices.Repeat([]float64{nan}, len(j.Model.Classes)), slices.Repeat([]float64{nan}, j.Model.Coordinates)
	if j.Alarm {
		p.Novelty = &data.Novelty{Position: data.Position{Distance: nan, Elevation: nan, Leverage: nan}, P: nan}
	}
	return p
}

// FlagNotes names the samples that were flagged, or that have a level which
// training never saw, in a note for each reason.
func FlagNotes(predictions []data.Prediction) (notes []string) {
	for _, kind := range []struct {
		format string
		reason func(data.Prediction) string
	}{
		{"No prediction for %s (%s): %s.", func(p data.Prediction) string { return p.Flag }},
		{"For %s, training never saw the level of %s, so the mean effect of its levels stands in: %s.", UnseenColumns},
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
