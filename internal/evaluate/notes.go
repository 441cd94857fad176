package evaluate

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// omissionNotes counts the samples without a label, and says what those without a prediction could cost.
func (t *tested) omissionNotes() (notes words.Notes) {
	if len(t.Unlabelled) > 0 {
		notes = notes.With(words.Worry, "The scores leave out %s without a value of %s: %s.", words.Count(len(t.Unlabelled), "sample"), t.Target, words.Some(t.Unlabelled))
	}
	unanswered := len(slices.DeleteFunc(t.with(data.NoPrediction), func(i int) bool { return !isLabel(t.rows[i].Observed) }))
	if unanswered == 0 {
		return notes
	}
	cost := "They may be the hard ones."
	if accuracy := t.Test.Accuracy; accuracy != nil {
		cost = fmt.Sprintf("Counted as errors, they would make the accuracy %.3f.", *accuracy*float64(t.Scored)/float64(t.Scored+unanswered))
	}
	return notes.WithGrave(words.Warning, "it leaves out samples that got no prediction", "The scores of %s leave out %s that got no prediction. %s", t.Target, words.Count(unanswered, "labelled sample"), cost)
}

// designNotes says what the scores rest on.
func (t *tested) designNotes(d design.Design) words.Notes {
	noun := design.Noun(t.Unit)
	if t.Units == 1 {
		return d.Notes.WithGrave(words.Caution, "it rests on one "+noun, "The scores rest on one %s, so they have no intervals and no test, and speak only for that one.", cmp.Or(t.Unit, noun))
	}
	return slices.Concat(d.Notes, analysis.FewUnits(data.Units{Noun: noun, Count: t.Units}))
}

func (t *tested) calibrationNotes() (notes words.Notes) {
	rows := t.AsHeldOut().Rows()
	if p := t.PermutationP; p != nil && *p <= validate.Significance && rows != nil && rows[0].Value <= rows[0].Chance {
		notes = notes.With(words.Worry, "The predictions follow %s, as p shows, but they are too far shifted or stretched in this cohort to beat chance. Compare its units and preparation with those of training.", t.Target)
	}
	if c := t.Calibration; c.CoverageInterval != nil && c.CoverageInterval[1] < 0.9 {
		notes = notes.With(words.Worry, "The 90%% intervals of %s hold only %.0f%% of this cohort's values, so they are too narrow for it.", t.Target, 100**c.Coverage)
	}
	return notes
}

// sampleNotes names the samples that stand out, whatever the target.
func (c cohort) sampleNotes(s data.Evaluated, predictions []data.Prediction) (notes words.Notes) {
	var copies []string
	for _, own := range s.Copies {
		if own.As != "" && own.As != own.ID {
			own.ID += " (as " + own.As + ")"
		}
		copies = append(copies, own.ID)
	}
	if copies != nil {
		notes = notes.With(words.Worry, "The model was trained on %s of the cohort, which the scores leave out: %s.", words.Count(len(copies), "sample"), words.Some(copies))
	}
	for _, note := range predict.FlagNotes(predictions) {
		notes = notes.With(words.Worry, "%s", note)
	}
	if s.Alarmed != nil {
		notes = notes.With(words.Worry, "The alarm went off for %d of %s: %s. Such a sample is unlike the training ones, but still counts in the scores.",
			len(s.Alarmed), words.Count(s.Samples-len(s.Flagged)-len(s.Copies)-len(s.InTrainedGroups), "new sample"), words.Some(s.Alarmed))
		notes = append(notes, words.Remarks(c.model.Alarm.Notes()...)...)
	}
	if c.model.Confounds != nil {
		notes = notes.With(words.Remark, "The model predicts from what its confounds leave of the features, and the permutation test allows for them.")
	}
	return notes
}
