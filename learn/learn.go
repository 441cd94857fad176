// Package learn defines what a learner in signal space is given and what it
// returns. The methods themselves are in its subpackages.
package learn

import (
	"context"

	"example.org/sigspace/data"
)

// Learner is a method together with its settings. Whatever it tunes, it tunes
// on the problem that it is given, so validating it is nested by construction.
type Learner interface {
	Fit(ctx context.Context, problem Problem) (*Model, error)
}

// Problem is all that a learner sees of its training samples.
type Problem struct {
	Gram   *data.Matrix // of the samples less their mean; read-only
	Target Target
	Groups []int // each sample's group, any numbers; nil if samples are independent
	Seed   uint64
}

// Model is a function of a few linear forms wⱼ·(x − mean), where each weight
// vector lies in signal space: wⱼ = Σᵢ Dual[j][i] (xᵢ − mean).
type Model struct {
	Dual *data.Matrix // forms × samples
	Head Head
	// Rule, if set, turns one sample's forms into its outputs in place of Head.
	Rule interface {
		Outputs(forms []float64) []float64
	}
	// Forms names each linear form, for its map. Where a form belongs to an output
	// and not to a hidden unit, Forms is nil and the output lends its name.
	Forms               []string
	Decay               float64
	EffectiveParameters float64  // NaN if too costly to compute
	Notes               []string // what a reader of the result should know
}
