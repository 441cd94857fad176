// Package learn defines what a learner in signal space is given and what it
// returns. The methods themselves are in its subpackages.
package learn

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
)

// Learner is a method together with its settings. Whatever it tunes, it tunes
// on the problem that it is given, so validating it is nested by construction.
type Learner interface {
	Fit(ctx context.Context, problem Problem) (*Fit, error)
}

// FewSamples are decomposed in no time, so that their folds have nothing to share.
const FewSamples = 100

// FoldLearner is a learner that can share work among several training sets of one problem.
type FoldLearner interface {
	// FitFolds returns the fit to each of some ascending lists of the samples, as Fit makes it of
	// that part of the problem. It returns nil, for all or in place of one, where Fit is the better way. No fit may learn from
	// the target of a sample outside its list.
	FitFolds(ctx context.Context, all Problem, trains [][]int) ([]*Fit, error)
}

// ManyLearner is a learner that can learn many targets for little more than one.
type ManyLearner interface {
	// PredictMany learns targets in place of the problem's own, and returns targets × test
	// samples. Each row of y, which is overwritten, is a target, and each run of width rows
	// is tuned together. Products is test × training samples.
	PredictMany(ctx context.Context, problem Problem, products, y *data.Matrix, width int) (*data.Matrix, error)
	// FitLabelings is FitFolds, and at the same time tunes on other labelings of one column each.
	FitLabelings(ctx context.Context, all Problem, trains [][]int, labelings []targets.Target) ([]*Fit, Labelings, error)
}

// Labelings is a learner that has been tuned on many labelings, in each of several training sets.
type Labelings interface {
	// Residuals takes width rows of contrasts for each labeling, from the first on. For each
	// training set it returns rows × the other samples: what the features and the confounds together
	// fail to predict. That is nil for a set which must be learned by itself.
	Residuals(ctx context.Context, first int, y *data.Matrix, width int) ([]*data.Matrix, error)
}

// Fit is a function of a few linear scores wⱼ·(x − mean), where each weight
// vector lies in signal space: wⱼ = Σᵢ Dual[j][i] (xᵢ − mean).
type Fit struct {
	Dual *data.Matrix // linear scores × samples
	// Terms, if not nil, add up to the linear scores in place of Dual.
	Terms []Term
	// Weights, if not nil, are the wⱼ themselves in place of Dual, and Mean is their origin.
	Weights *data.Matrix
	Mean    []float64
	Head    Head
	// Rule, if set, turns one sample's linear scores into its outputs in place of Head.
	Rule interface {
		Outputs(linear []float64) []float64
	}
	// Calibrated says what of the head was fitted to the outputs of held-out samples.
	Calibrated Calibrated
	// HeldOut has those outputs, calibrated and as they decide a class, in the samples' order. It lacks any that could not be held out.
	HeldOut *data.Matrix
	// PriorOffset, if not nil, is added to the outputs to decide a class.
	PriorOffset []float64
	// HiddenUnits names each linear score, for its map. Where a linear score belongs to an output
	// and not to a hidden unit, HiddenUnits is nil and the output lends its name.
	HiddenUnits         []string
	Decay               float64
	L1Ratio             float64           // of a sparse fit
	Standardised        bool              // whether its penalty is on standardised features
	EffectiveParameters float64           // NaN if too costly to compute
	Components          int               // of a fit that has a number of them
	Tuning              []data.Trial      // the settings that were tried; nil if none was tuned
	Blend               []data.BlendShare // what a blend is made of
	Candidates          []Candidate       // all that it weighed
	Parts               []*Fit            // of a fit that Each has stacked, one per target
	// Importance, if not nil, scores each feature by the root of the summed squares
	// of these rows' maps, scaled to a mean square of 1, as PLS's VIP is.
	Importance *data.Matrix
	// Scores, of partial least squares on all of a study's samples, is components × samples.
	Scores *data.Matrix
	Notes  []string // what a reader of the result should know
}

// Candidate is a fit that a blend has weighed. That is nil if it was given up early as sure to be negligible.
type Candidate struct {
	data.BlendShare
	Fit *Fit
}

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
