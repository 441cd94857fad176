package data

import (
	"fmt"
	"strings"

	"example.org/sigspace/internal/words"
)

// Settings are those of a fitted model; nil or empty where it has none.
type Settings struct {
	Decay               *float64     `json:"decay"`
	EffectiveParameters *float64     `json:"effective_parameters"`
	Hidden              int          `json:"hidden,omitempty"` // a network's hidden units
	Components          int          `json:"components,omitempty"`
	L1Ratio             float64      `json:"l1_ratio,omitempty"`
	Standardised        *bool        `json:"standardised,omitempty"` // whether a sparse model's penalty is on standardised features
	Selected            *int         `json:"selected,omitempty"`     // the features that a sparse model keeps
	Blend               []BlendShare `json:"blend,omitempty"`
}

// NetworkInputs says in words which components a network takes.
func (s Settings) NetworkInputs() string {
	switch s.Components {
	case 0:
		return "all components"
	case 1:
		return "the leading component"
	}
	return fmt.Sprintf("the %d leading components", s.Components)
}

// Describe lists the settings in words. It is empty if there are none.
func (s Settings) Describe() string {
	if s.Blend != nil {
		return "a blend of " + words.Count(len(s.Blend), "candidate")
	}
	var parts []string
	if s.Selected != nil {
		parts = append(parts, words.Count(*s.Selected, "feature")+" kept", fmt.Sprintf("L1 ratio %g", s.L1Ratio), words.If(*s.Standardised, "standardised", "not standardised"))
	}
	if s.Hidden > 0 {
		parts = append(parts, words.Count(s.Hidden, "hidden unit")+" on "+s.NetworkInputs())
	} else if s.Components > 0 {
		parts = append(parts, words.Count(s.Components, "component"))
	}
	if s.Decay != nil {
		parts = append(parts, fmt.Sprintf("decay %.3g", *s.Decay))
	}
	if s.EffectiveParameters != nil {
		parts = append(parts, fmt.Sprintf("%.1f effective parameters", *s.EffectiveParameters))
	}
	return strings.Join(parts, ", ")
}

// ScoredModel learned from the training samples of a split alone, and was scored on its test samples.
type ScoredModel struct {
	Samples int `json:"samples"` // that it learned from
	Settings
	Dimension *int `json:"dimension,omitempty"` // of a subspace
}

// Describe lists the settings in words.
func (m ScoredModel) Describe() string {
	if m.Dimension != nil {
		return words.Count(*m.Dimension, "relevant direction")
	}
	return m.Settings.Describe()
}
