package cli

import (
	"fmt"
	"strconv"
	"strings"

	"example.org/sigspace"
)

func summaryLines(s sigspace.Summary) lines {
	var l lines
	groups := ""
	if s.Groups > 0 {
		groups = " in " + count(s.Groups, "group")
	}
	l.add("Read", "%s%s, %s", count(s.Samples, "sample"), groups, count(s.Features, "feature"))
	if s.Decomposition != nil {
		l.addComponents(s.Decomposition)
	}
	if s.Learned != nil {
		l.addModel(s)
		l.add("Held out", "%s", scores(s.CV, s.Chance))
		l.add("", "by %s", s.Validation)
	}
	for _, warning := range s.Warnings {
		l.add("Warning", "%s", warning)
	}
	return l
}

func (l *lines) addModel(s sigspace.Summary) {
	target := s.Target
	if s.Classes != nil {
		target += " (" + some(s.Classes) + ")"
	}
	switch {
	case s.Decomposition != nil:
		l.add("Pattern", "of %s for %s", count(int(*s.EffectiveParameters), "component"), target)
		if s.Reference != "" {
			l.add("", "expression is standardised on %s", s.Reference)
		}
		return
	case s.Relevance != nil:
		l.addSubspace(s, target)
		return
	case s.Model == sigspace.Network:
		l.add("Model", "network of %s for %s", count(len(s.Maps["weights"]), "hidden unit"), target)
	default:
		l.add("Model", "%s for %s", s.Model, target)
	}
	if s.EffectiveParameters != nil {
		l.add("", "decay %.3g, %.1f effective parameters", *s.Decay, *s.EffectiveParameters)
	} else {
		l.add("", "decay %.3g", *s.Decay)
	}
}

func (l *lines) addSubspace(s sigspace.Summary, target string) {
	found := "no relevant direction found"
	if s.Dimension > 0 {
		found = count(s.Dimension, "relevant direction")
	}
	l.add("Subspace", "%s for %s", found, target)
	how := "by method " + s.Model
	if s.Halfspaces > 0 {
		how += ", with " + count(s.Halfspaces, "halfspace")
	}
	if s.Components > 0 {
		how += ", among " + count(s.Components, "principal component")
	}
	l.add("", "%s", how)
}

func (l *lines) addComponents(d *sigspace.Decomposition) {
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
		chosen = ", chosen by held-out error"
	}
	l.add("Components", "%d%s", len(d.Variance), chosen)
	l.add("Variance", "%8s%s", "", &names)
	l.add("", "training%s", &training)
	l.add("", "held out%s", &heldOut)
	l.add("", "by %s", d.HeldOutBy)
}

// scores words each score that is defined, beside its chance level if given.
func scores(s, chance sigspace.Scores) string {
	var parts []string
	for _, score := range []struct {
		name, format  string
		value, chance *float64
	}{
		{"R²", "%.3f", s.R2, chance.R2},
		{"RMSE", "%.4g", s.RMSE, chance.RMSE},
		{"accuracy", "%.3f", s.Accuracy, chance.Accuracy},
		{"balanced", "%.3f", s.BalancedAccuracy, chance.BalancedAccuracy},
		{"AUC", "%.3f", s.AUC, chance.AUC},
	} {
		if score.value == nil {
			continue
		}
		part := score.name + " " + fmt.Sprintf(score.format, *score.value)
		if score.chance != nil {
			part += fmt.Sprintf(" (chance %.4g)", roundTo(score.format, *score.chance))
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func roundTo(format string, v float64) float64 {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf(format, v), 64)
	return rounded
}
