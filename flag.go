package sigspace

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// screen starts the prediction of each prepared sample, and flags those that cannot be answered.
func (m *Model) screen(ctx context.Context, fresh *Set) ([]Prediction, error) {
	missing, err := m.saved.Main.Missing(ctx, fresh.Source)
	if err != nil {
		return nil, err
	}
	limit := m.saved.gapLimit()
	tooMany := fmt.Sprintf("too many missing values: at most %d of the model's %d features can be filled in", limit, countUsable(m.saved.Main.Mean))
	samples := make([]Prediction, len(missing))
	for i, id := range fresh.IDs {
		if samples[i] = (Prediction{ID: id, Missing: missing[i]}); missing[i] > limit {
			samples[i].Flag = tooMany
		}
	}
	for _, confound := range m.saved.Confounds {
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

func isFlagged(p Prediction) bool { return p.Flag != "" }

// subset returns a view of the listed samples, which ascend.
func subset(set *Set, samples []int) *Set {
	if len(samples) == len(set.IDs) {
		return set
	}
	return &Set{Source: data.Choose(set.Source, samples), Space: set.Space, IDs: data.Pick(set.IDs, samples), Sheet: set.Sheet.Pick(samples)}
}

// withFlagged puts the flagged samples back in their places among the answers for the others.
func (m *Model) withFlagged(answers, samples []Prediction, alarm bool) (all []Prediction) {
	targets := m.saved.Targets
	if targets == nil {
		targets = []string{""}
	}
	for _, target := range targets {
		for _, p := range samples {
			if p.Flag == "" {
				p, answers = answers[0], answers[1:]
			} else {
				p.Target = target
				m.leaveEmpty(&p, alarm)
			}
			all = append(all, p)
		}
	}
	return all
}

// leaveEmpty gives a prediction the shape of an answer, with NaN for every number.
func (m *Model) leaveEmpty(p *Prediction, alarm bool) {
	nan := math.NaN()
	p.Number, p.Lower, p.Upper = nan, nan, nan
	p.Probabilities, p.Coordinates = slices.Repeat([]float64{nan}, len(m.saved.Classes)), slices.Repeat([]float64{nan}, m.saved.Coordinates)
	if alarm {
		p.Novelty = &Novelty{Position: data.Position{Distance: nan, Elevation: nan, Leverage: nan}, P: nan}
	}
}

// FlagNotes names the samples that [Model.Predict] flagged, or that have a level which
// training never saw, in a note for each reason.
func FlagNotes(predictions []Prediction) (notes []string) {
	for _, kind := range []struct {
		format string
		reason func(Prediction) string
	}{
		{"No prediction for %s (%s): %s.", func(p Prediction) string { return p.Flag }},
		{"For %s, training never saw the level of %s, so the mean effect of its levels stands in: %s.", unseenColumns},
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

func unseenColumns(p Prediction) string { return strings.Join(p.Unseen, ", ") }
