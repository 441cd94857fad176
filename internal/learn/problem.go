package learn

import (
	"context"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/targets"
)

// Problem is all that a learner sees of its training samples. It is read-only.
type Problem struct {
	Gram *data.Matrix // of the samples less their mean
	// Views are the Gram matrices of the same samples prepared in further ways,
	// numbered from 1, for a learner that asks for them.
	Views  []*data.Matrix
	Target targets.Target
	Groups []int // each sample's group, any numbers; nil if samples are independent
	// Confounds, if not nil, is samples × confounds. They have been regressed out
	// of the Gram matrices, which ties each sample to the others: whatever leaves
	// samples out must use Split or Spectrum, which allow for that.
	Confounds *data.Matrix
	// Reselect, if not nil, says that the features were chosen by this very target, so
	// that leaving samples out of the Gram matrices would flatter any fit. It returns
	// the views of one of InnerSplits, with the features chosen by its training samples.
	Reselect func(folds.Split) ([]gram.Fold, error)
	// Features returns a view's samples themselves, for a learner that needs more than their
	// products. Tall data have no Gram matrix, and so only this.
	Features func(ctx context.Context, view int) (Features, error)
	// Like, if not nil, is the learner's fit to other samples, and says that only the maps of
	// this one are wanted. The learner may then take its settings, and need not calibrate.
	Like *Fit
	// Partial says that these are only some of the study's samples. No summary describes
	// such a fit, so a learner may leave out figures that are costly.
	Partial bool
	Seed    uint64

	decomposed *data.Matrix
	spectrum   func() (*gram.Spectrum, error)
}

// Features are a problem's samples, as some of those of a source.
type Features struct {
	Source data.Source
	Rows   []int     // ascending
	Origin []float64 // near their mean; NaN for a feature that is left out
}

// ReselectedFolds is the number of inner folds where each chooses its own features.
const ReselectedFolds = 5

func (p Problem) samples() int {
	if p.Target.Values != nil {
		return p.Target.Values.Rows
	}
	return len(p.Target.Labels)
}

// InnerSplits returns up to k splits to tune on, which keep groups whole.
func (p Problem) InnerSplits(k int) []folds.Split {
	if p.Reselect != nil {
		k = ReselectedFolds
	}
	return folds.Inner(p.Gram.Rows, p.Groups, p.Target.Labels, k, p.Seed)
}

// View returns the Gram matrix of a view; view 0 is Gram.
func (p Problem) View(view int) *data.Matrix {
	if view == 0 {
		return p.Gram
	}
	return p.Views[view-1]
}

// Split returns the problem of a split's training samples and each view's fold,
// with the mean, the confounds and any choice of features fitted to those samples alone.
func (p Problem) Split(split folds.Split) (Problem, []gram.Fold, error) {
	if p.Reselect != nil {
		views, err := p.Reselect(split)
		if err != nil {
			return Problem{}, nil, err
		}
		return p.Within(split, views)
	}
	views := make([]gram.Fold, 1+len(p.Views))
	for v := range views {
		views[v] = gram.Split(p.View(v), split.Train, split.Test)
	}
	return p.Within(split, views)
}

// Within is Split for folds that the caller has made. It ignores p's Gram matrices.
func (p Problem) Within(split folds.Split, views []gram.Fold) (Problem, []gram.Fold, error) {
	part := Problem{
		Target: p.Target.Pick(split.Train), Groups: data.Pick(p.Groups, split.Train),
		Confounds: p.Confounds.PickRows(split.Train), Seed: p.Seed,
		Partial: p.Partial || len(split.Train) < p.samples(),
	}
	confounding, err := gram.NewConfounding(part.Confounds)
	if err != nil || views == nil {
		return part, nil, err
	}
	residuals := make([]gram.Fold, len(views))
	for v, view := range views {
		residuals[v] = confounding.Remove(view, p.Confounds.PickRows(split.Test))
		part.Views = append(part.Views, residuals[v].Gram)
	}
	part.Gram, part.Views = part.Views[0], part.Views[1:]
	return part, residuals, nil
}

// Spectrum decomposes g, a centred Gram matrix of the problem's samples, in the
// complement of the confounds. Leave-out formulas on it treat them as they do the
// intercept: as free terms, refitted each time. With Reselect they do not hold, and it
// may lack the null vectors that only they need. It is read-only.
func (p Problem) Spectrum(g *data.Matrix) (*gram.Spectrum, error) {
	if g == p.decomposed {
		return p.spectrum()
	}
	confounding, err := gram.NewConfounding(p.Confounds)
	if err != nil {
		return nil, err
	}
	if p.Reselect != nil {
		return confounding.DecomposeRange(g)
	}
	return confounding.Decompose(g)
}

// DecomposedOnce returns the problem such that all who ask for its Gram matrix's Spectrum share one, which is read-only.
func (p Problem) DecomposedOnce() Problem {
	plain := p
	p.decomposed, p.spectrum = p.Gram, sync.OnceValues(func() (*gram.Spectrum, error) { return plain.Spectrum(plain.Gram) })
	return p
}
