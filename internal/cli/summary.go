package cli

import (
	"fmt"
	"strings"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/words"
)

func summaryLines(s sigspace.Summary) lines {
	var l lines
	groups := ""
	if s.Groups > 0 {
		groups = " in " + words.Count(s.Groups, "group")
	}
	l.add("Read", "%s%s, %s", words.Count(s.Samples, "sample"), groups, words.Count(s.Features, "feature"))
	if s.Prep != "" {
		l.add("Prepared", "by %s", s.Prep)
	}
	if s.Confounds != nil {
		l.add("Confounds", "%s", confounds(s))
	}
	if request.Analysis(s.Analysis) == request.PCA {
		l.addComponents(s.Decomposition)
	}
	compared := s.Blocks != nil && s.Blocks[0].BlockScores != nil
	if !compared {
		l.addBlocks(s.Blocks, nil, 0)
	}
	for t, scored := range s.Each() {
		if s.Search != nil {
			l.addSearch(s)
			continue
		}
		l.addModel(s, scored)
		l.addScores(s, scored)
		if l.addCandidates(scored); compared {
			l.addBlocks(s.Blocks, scored, t)
		}
	}
	if test := s.MapTest; test != nil {
		l.add("Significant", "%s at a corrected p of 0.05", words.Count(test.Significant, "feature"))
	}
	l.addLeadingRegions(s.LeadingRegions)
	l.addDoubtful(s.Doubtful)
	l.addVerdict(report.Judge(&s), s.Warnings)
	return l
}

// addVerdict says what the page opens with.
func (l *lines) addVerdict(verdict report.Verdict, warnings []string) {
	for k, sentence := range verdict.Sentences() {
		l.add(words.If(k == 0, "Verdict", ""), "%s", sentence)
	}
	for _, warning := range warnings {
		l.add("Warning", "%s", warning)
	}
}

func (l *lines) addDoubtful(samples []data.DoubtfulSample) {
	const shown = 5
	label := "Doubtful"
	for _, sample := range samples[:min(shown, len(samples))] {
		l.add(label, "%s", sample)
		label = ""
	}
	if len(samples) > shown {
		l.add("", "and %d more, in diagnostics.csv", len(samples)-shown)
	}
}

func confounds(s sigspace.Summary) string {
	var names []string
	for _, c := range s.Confounds {
		name := c.Column
		if c.Levels != nil {
			name += " (" + words.Count(len(c.Levels), "level") + ")"
		} else if c.Knots != nil {
			name += fmt.Sprintf(" (a curve with %d knots)", len(c.Knots))
		}
		names = append(names, name)
	}
	return words.Some(names)
}

func targetAndClasses(s sigspace.Summary, scored *sigspace.Scored) string {
	if s.Classes == nil {
		return scored.Target
	}
	return scored.Target + " (" + words.Some(s.Classes) + ")"
}

func (l *lines) addModel(s sigspace.Summary, scored *sigspace.Scored) {
	target := targetAndClasses(s, scored)
	switch analysis := request.Analysis(s.Analysis); {
	case scored.ScoredModel != nil && analysis == request.Subspace:
		l.add("Subspace", "for %s, by method %s", target, s.Model)
		return
	case scored.ScoredModel != nil: // each of the two models has a line of its own
		if l.add("Model", "%s for %s", s.Model, target); s.Reference != "" {
			l.add("", "expression is standardised on %s", s.Reference)
		}
		return
	case analysis == request.PCA:
		l.add("Pattern", "of %s for %s", words.Count(scored.Components, "component"), target)
		if scored.Tuning != nil {
			l.add("", "this number is tuned to predict the target")
		}
		if s.Reference != "" {
			l.add("", "expression is standardised on %s", s.Reference)
		}
		return
	case analysis == request.Subspace:
		l.addSubspace(s, target)
		return
	case scored.Hidden > 0:
		l.add("Model", "network for %s", target)
	default:
		l.add("Model", "%s for %s", s.Model, target)
	}
	l.add("", "%s", scored.Describe())
}

func (l *lines) addCandidates(s *sigspace.Scored) {
	if s.Candidates == nil || s.Rows() == nil {
		return
	}
	l.add("Candidates", "weight in the saved model, and held-out %s alone", s.Rows()[0].Name)
	for _, c := range s.Candidates {
		l.add("", "%3.0f%%  %-8s  %s", 100*c.Weight, s.ScoreOf(c), c.Name)
	}
}

func (l *lines) addScores(s sigspace.Summary, scored *sigspace.Scored) {
	if m := scored.ScoredModel; m != nil {
		l.add("Scored model", "learned from the %s alone: %s", words.Count(m.Samples, "training sample"), m.Describe())
	}
	l.addRows("Held out", scored.AllRows(s.Spectra), s.Positive)
	l.add("", "by %s", s.Validation)
	if c := s.Cross; c != nil {
		l.add("", "learned from %s with %s, and tested on %d with %s", words.Count(c.TrainSamples, "sample"), c.Train, c.TestSamples, c.Test)
		l.add("Within", "%s, %s", c.Train, scored.Within.InWords())
	}
	if spread := scored.OverRepeats(); spread != "" {
		l.add("Repeated", "%s", spread)
	}
	if beside := scored.BesideConfounds(); beside != "" {
		l.add("", "these scores leave out all that the confounds explain")
		l.add("Compared", "%s", beside)
	}
	if scored.PermutationP != nil {
		l.add("Significance", "p = %.3g from %s", *scored.PermutationP, words.Count(scored.Permutations, "permutation"))
	}
	l.addLevels(scored.By, scored.Rows())
	if scored.ScoredModel != nil {
		l.add("Saved model", "learned from all %s: %s", words.Count(s.Samples, "sample"), savedModel(s, scored).Describe())
		l.add("", "it has seen the test samples, so they cannot test it")
	}
}

func savedModel(s sigspace.Summary, scored *sigspace.Scored) data.ScoredModel {
	saved := data.ScoredModel{Settings: scored.Settings}
	if scored.ScoredModel.Dimension != nil {
		saved.Dimension = &s.Dimension
	}
	return saved
}

func (l *lines) addSubspace(s sigspace.Summary, target string) {
	found := "no relevant direction found"
	if s.Dimension > 0 {
		found = words.Count(s.Dimension, "relevant direction")
	}
	l.add("Subspace", "%s for %s", found, target)
	how := "by method " + s.Model
	if s.Halfspaces > 0 {
		how += ", with " + words.Count(s.Halfspaces, "halfspace")
	}
	if s.Components > 0 {
		how += ", among " + words.Count(s.Components, "principal component")
	}
	l.add("", "%s", how)
}

func (l *lines) addComponents(d sigspace.Decomposition) {
	const shown = 8
	var names, training, heldOut strings.Builder
	for k, variance := range d.Variance[:min(shown, len(d.Variance))] {
		fmt.Fprintf(&names, "%7s", fmt.Sprint("pc", k+1))
		fmt.Fprintf(&training, "%6.1f%%", 100*variance/d.VarianceTotal)
		if v := d.VarianceHeldOut[k]; v != nil {
			fmt.Fprintf(&heldOut, "%6.1f%%", 100**v/d.VarianceTotal)
		}
	}
	chosen := ""
	if d.HeldOutError != nil {
		chosen = ", chosen by held-out error to describe the samples"
	}
	l.add("Components", "%d%s", len(d.Variance), chosen)
	l.add("Variance", "%8s%s", "", &names)
	l.add("", "training%s", &training)
	l.add("", "held out%s", &heldOut)
	l.add("", "by %s", d.HeldOutBy)
}
