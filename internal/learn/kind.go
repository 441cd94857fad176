package learn

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/prep"
)

// Kind declares a model that --model can name: all that the rest of the program knows of it.
type Kind struct {
	Name  string
	Title string   // in a sentence
	Flags []string // of the settings that it takes
	New   func(Settings) Learner
	// Describe names the method and says how it is tuned, in whole sentences but for the first, which follows "predicted by".
	Describe func(s Settings, classes bool) string

	Permutations bool // are cheap enough to run by default
	Selects      bool // features, so that their stability is reported
	Curved       bool // if it learns what is not linear, which the weights of blocks must allow for
	LocalOptima  bool // so that a last bit of the Gram matrix can change the fit
	// Working is the number of values that one fit holds beside a Gram matrix and its
	// decomposition. Outputs is the number of classes, or 1 for a continuous target.
	Working func(s Settings, samples, outputs int) int
	// Maps, if not nil, is the number of linear scores of one target, where that is not its outputs.
	Maps func(s Settings, outputs int) int
	// Loadings, if not nil, is the most maps of components that one target has.
	Loadings func(Settings) int
	// PerFold, for a [FoldLearner], is the number that it holds for each fold, sample and output.
	PerFold func(Settings) int
	// Survey, if not nil, says what the learner should try on some samples, without their target.
	// The chain's learned steps are still to come.
	Survey func(ctx context.Context, set *data.Set, chain prep.Chain, confounded bool) (Surveyed, error)
}

// Surveyed is what a look at the samples suggests trying.
type Surveyed struct {
	Views       []prep.Chain // further preparations
	Counts      bool         // whether the samples are counts, whose logarithms the first of those gives
	Preselected bool         // whether the target has chosen the features
	MixedUnits  bool         // whether the features' deviations differ widely
}

// Settings are what a user has fixed. A learner tunes those that are not set.
type Settings struct {
	Decay               *float64
	EffectiveParameters float64
	Hidden, Components  int
	L1Ratio             float64
	MaxFeatures         int
	Standardise         *bool
	Surveyed
}
