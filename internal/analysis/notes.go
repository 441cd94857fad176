package analysis

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// fewUnits is the number of held-out groups or samples below which a score says little of new ones.
const fewUnits = 10

// SortNotes returns notes as a summary lists them, the gravest first.
func SortNotes(notes words.Notes) (warnings, others []string, worries []data.Worry) {
	for _, note := range notes.GravestFirst() {
		if note.Gravity == words.Warning {
			warnings = append(warnings, note.Text)
		} else {
			others = append(others, note.Text)
		}
		if note.Gravity > words.Remark {
			worries = append(worries, data.Worry{Gravity: int(note.Gravity), Gist: note.Gist, Text: note.Text})
		}
	}
	return warnings, others, worries
}

// setNotes gives the summary some notes, and those that its scores call for.
func (r *Result) setNotes(notes words.Notes) {
	s := &r.Summary
	r.notes = notes
	s.Warnings, s.Notes, s.Worries = SortNotes(slices.Concat(scoreNotes(&s.Learned), notes))
}

// scoreNotes says where the scores rest on little, or the features add nothing to the confounds.
func scoreNotes(l *data.Learned) (notes words.Notes) {
	for _, scored := range l.Each() {
		if scored.Confounds == nil {
			continue
		}
		name, alone := headline(scored.Confounds.Alone)
		_, both := headline(scored.Confounds.WithFeatures)
		if _, chance := headline(scored.Chance); alone > chance+aboveChance && alone >= both-asGood {
			notes = notes.WithGrave(words.Doubt, "the confounds alone predict "+scored.Target+" about as well as they do with the features",
				"The confounds alone predict %s with a held-out %s of %.3f, and with the features that is %.3f. So the features add little or nothing to them.", scored.Target, name, alone, both)
		}
	}
	if l.Target != "" {
		notes = append(notes, FewUnits(l.HeldOut.Units)...)
	}
	return notes
}

// FewUnits has a note if the units that were scored are few.
func FewUnits(tested data.Units) (notes words.Notes) {
	if tested.Count >= fewUnits {
		return nil
	}
	count := words.Count(tested.Count, tested.Noun)
	return notes.WithGrave(words.Caution, "it rests on only "+count, "The scores rest on only %s, so they are a rough guide to new ones.", count)
}

// clearPriorOffset is the log of the ratio of two classes, 1.5, from which a reader would
// notice that the predicted class is not always the most probable one.
const clearPriorOffset = 0.4

func (f Fitted) modelNotes() words.Notes {
	if f.Validation == nil {
		return nil
	}
	fit := f.Validation.Fit
	notes := words.Remarks(slices.Concat(f.Design.Plan.Notes, fit.Notes)...)
	if fit.PriorOffset != nil && floats.Max(fit.PriorOffset)-floats.Min(fit.PriorOffset) > clearPriorOffset {
		notes = notes.With(words.Remark, "The classes are unbalanced, so the prediction is the class whose probability has risen most above its share of the samples.")
	}
	if e := f.Evidence; e != nil {
		notes = slices.Concat(notes, e.Notes, words.Remarks(e.Explanation.Note))
	}
	return notes
}
