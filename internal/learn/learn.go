// Package learn defines what a learner in signal space is given and what it
// returns. The methods themselves are in its subpackages.
package learn

import (
	"context"

	"example.org/sigspace/data"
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
