package analysis

import (
	"cmp"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/targets"
)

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

// column returns the predictions of one column of the target.
func (f Fitted) column(p targets.Predictions, t int) targets.Predictions {
	if f.Design.Target.Columns() > 1 {
		return p.Column(t)
	}
	return p
}

// scores returns those of predictions for one column of the target.
func (f Fitted) scores(p targets.Predictions, column int) data.Scores {
	if p = f.column(p, column); p.PriorOffsets == nil { // what is compared with the model shares its folds, and so the classes' shares in them
		p.PriorOffsets = f.Validation.HeldOut.PriorOffsets
	}
	scores, _ := f.Design.Target.Column(column).Kind().Score(p)
	return scores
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

// headline returns the score that [targets.Kind.Headline] gives, or NaN if there is none.
func headline(s data.Scores) (name string, value float64) {
	if s.BalancedAccuracy != nil {
		return "balanced accuracy", *s.BalancedAccuracy
	}
	return "R²", *cmp.Or(s.R2, new(math.NaN()))
}
