package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// clearPriorOffset is the log of the ratio of two classes, 1.5, from which a reader would
// notice that the predicted class is not always the most probable one.
const clearPriorOffset = 0.4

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

// notes are those of reading and preparing that a result passes on.
func (p Prepared) notes() words.Notes {
	return slices.Concat(words.Remarks(p.Set.Omissions...), words.Misreadings(p.Given.Warnings...))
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

func (f Fitted) learned(sheet *data.Sheet) (l data.Learned) {
	if f.Validation == nil {
		return l
	}
	target := f.Design.Target
	l = describeValidation(f.Design, sheet, f.Validation.Model)
	l.Learner = f.Validation.Description
	if l.SavedModelSawTest = f.Validation.SplitFit != nil; target.Columns() == 1 {
		l.Scored = f.score(0)
		return l
	}
	for t := range target.Columns() {
		l.Targets = append(l.Targets, f.score(t))
	}
	l.Target, l.CV = strings.Join(target.Names, ","), meanR2(l.Targets, func(s data.Scored) data.Scores { return s.CV })
	return l
}

// meanR2 sums up the scores of several targets. An R² that is not defined counts as 0.
func meanR2[T any](each []T, scores func(T) data.Scores) data.Scores {
	sum := 0.0
	for _, one := range each {
		sum += *cmp.Or(scores(one).R2, new(0.0))
	}
	return data.Scores{R2: new(sum / float64(len(each)))}
}

// score sums up the evidence about one column of the target.
func (f Fitted) score(t int) data.Scored {
	v, target, heldOut := f.Validation, f.Design.Target.Column(t), f.column(f.Validation.HeldOut, t)
	score := func(p targets.Predictions) data.Scores { return f.scores(p, t) }
	fit := v.Fit.PerTarget()[t]
	s := data.Scored{
		Target: target.Names[0], Settings: settingsOf(fit), Tuning: fit.Tuning,
		CVInterval: targets.Intervals(target, heldOut, f.Design.Plan.Nesting), TrainingFit: score(v.Training),
	}
	s.TrainingFit.RPD = nil // a fit through its own samples would divide by rounding
	if v.SplitFit != nil {
		s.ScoredModel = &data.ScoredModel{Samples: len(f.Design.Plan.Splits[0].Train), Settings: settingsOf(v.SplitFit.PerTarget()[t])}
		if _, is := v.SplitFit.Rule.(*subspace.Subspace); is {
			s.ScoredModel.Dimension = &v.SplitWidth
		}
	}
	s.CV, s.Chance = target.Kind().Score(heldOut)
	s.By = targets.ScoreBy(f.Design.By, target, heldOut, f.Design.Plan.Nesting)
	e := f.Evidence
	if e == nil {
		return s
	}
	for _, c := range e.PLS {
		if c.Column == t {
			s.PLS = append(s.PLS, c.PLSComponent)
		}
	}
	if e.Confounds.Outputs != nil {
		alone, both := score(e.Confounds), score(e.WithFeatures)
		s.Confounds = &data.ConfoundScores{Alone: alone, WithFeatures: both, Added: both.Less(alone)}
	}
	for c, candidate := range fit.Candidates {
		own, first := e.Candidates, (t*len(fit.Candidates)+c)*target.Outputs()
		own.PriorOffsets = v.HeldOut.PriorOffsets
		own.Outputs = own.Outputs.View(0, own.Outputs.Rows, first, first+target.Outputs()).Clone()
		if s.Candidates = append(s.Candidates, data.Candidate{BlendShare: candidate.BlendShare}); !floats.HasNaN(own.Outputs.Data) {
			scores, _ := target.Kind().Score(own)
			s.Candidates[c].CV = &scores
		}
	}
	if e.Repeats != nil {
		each := []data.Scores{s.CV}
		for _, predictions := range e.Repeats {
			each = append(each, score(predictions))
		}
		s.Repeats = data.NewRepeats(each)
	}
	if e.Permutations != nil {
		s.SetPermutation(e.Permutations[t])
	}
	for k := 0; t == 0 && k < len(e.Curve); k++ {
		s.LearningCurve = append(s.LearningCurve, data.CurvePoint{Samples: e.Curve[k].Samples, Scores: score(e.Curve[k].HeldOut)})
	}
	return s
}

func settingsOf(fit *learn.Fit) data.Settings {
	s := data.Settings{
		Decay: data.Defined(fit.Decay), EffectiveParameters: data.Defined(fit.EffectiveParameters),
		Hidden: len(fit.HiddenUnits), Components: fit.Components, Blend: fit.Blend,
	}
	if fit.Sparse() {
		features, _ := fit.Selected()
		s.L1Ratio, s.Standardised, s.Selected = fit.L1Ratio, new(fit.Standardised), new(len(features))
	}
	return s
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
