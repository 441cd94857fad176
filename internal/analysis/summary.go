package analysis

import (
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

func (f Fitted) summary(p Prepared, r request.Request, learned data.Learned, found findings) (data.Summary, words.Notes) {
	d, ids := f.Design, p.Set.IDs
	s := describeStudy(p, r, d, f.Mean, found.maps)
	s.MapTest = describeMapTest(r, d, found.maps[FeatureP].Values)
	s.Learned, s.Decomposition, s.Relevance = learned, found.decomposition, found.relevance
	s.Spectra = f.Validation != nil && geometry.Spectra(p.Set.Space, f.Mean)
	s.SplitHalf, s.Blocks = found.splitHalf, f.blockSummaries(p.Set.Space, learned)
	if f.Alarm.Rounding > 0 {
		s.Precision = "float32"
	}
	notes := slices.Concat(p.notes(), d.Notes, f.modelNotes(), f.blockNotes(r))
	if outliers := data.Pick(f.Alarm.Samples, novelty.NewAlarm(f.Alarm.Calibration).Outliers); len(outliers) > 0 {
		s.Outliers = data.Pick(ids, outliers)
		notes = notes.With(words.Worry, "Outliers, far from all other training samples: %s. They are learned from, so check them.", data.List(s.Outliers))
	}
	if s.Doubtful = doubtfulSamples(f.diagnostics(ids)); s.Doubtful != nil {
		notes = notes.WithGrave(words.Caution, doubtInBrief(s.Doubtful, d.Target), "%s", doubtInWords(s.Doubtful, d.Target))
	}
	return s, slices.Concat(notes, words.Remarks(f.Alarm.Calibration.Notes()...), found.notes)
}

// describeStudy starts the summary of any analysis, given the mean of the prepared features.
func describeStudy(p Prepared, r request.Request, d design.Design, mean []float64, maps map[string]data.Maps) data.Summary {
	ids, features := p.Set.IDs, gram.CountUsable(mean)
	s := data.Summary{
		Analysis: string(r.Analysis), Samples: len(ids), Features: features, FeaturesLeftOut: len(mean) - features,
		Group: d.Groups.Column, Groups: d.GroupCount, Prep: r.Steps, Maps: map[string][]string{}, Precision: "float64", Seed: r.Seed,
	}
	s.Input = Record(p.Raw, r.Chain, p.Set.Space)
	s.Input.LeastPresent, s.Input.Filled = r.Chain.LeastPresent(len(ids)), d.Filled
	for _, c := range d.Confounds {
		s.Confounds = append(s.Confounds, data.Confound{Column: c.Column, Levels: slices.Clone(c.Levels), Knots: slices.Clone(c.Knots)})
	}
	for stem, own := range maps {
		s.Maps[stem] = own.Names
	}
	for _, copies := range d.Duplicates {
		s.Duplicates = append(s.Duplicates, data.Pick(ids, copies))
	}
	for _, i := range d.Unscored {
		s.Unscored = append(s.Unscored, ids[i])
	}
	return s
}

// describeValidation says what a model learns, and how it is validated.
func describeValidation(d design.Design, sheet *data.Sheet, model string) data.Learned {
	target, plan := d.Target, d.Plan
	unit, _ := plan.Unit()
	return data.Learned{
		Task: target.Kind().Task(), Classes: target.ClassNames, Positive: targets.PositiveName(target.ClassNames), Model: model, Validation: plan.Scheme, Folds: len(plan.Splits),
		Unit: unit, Units: plan.CountUnits(), HeldOut: d.HeldOut(sheet),
	}
}

// inWords is the verdict that a model keeps, with its gravest worry.
func inWords(s *data.Summary) string {
	var sentences []string
	for _, scored := range s.Each() {
		if score := scored.InWords(); score != "" {
			sentences = append(sentences, fmt.Sprintf("For %s, the model's %s.", scored.Target, score))
		}
	}
	if sentences != nil && s.Worries != nil && s.Worries[0].Gist != "" {
		sentences = append(sentences, "That result has a caveat: "+s.Worries[0].Gist+".")
	}
	return strings.Join(sentences, " ")
}
