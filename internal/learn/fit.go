package learn

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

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

// AsTerms returns the fit's Terms, or else its Dual as one linear term.
func (f *Fit) AsTerms() []Term {
	if f.Terms != nil {
		return f.Terms
	}
	return []Term{{Offset: make([]float64, f.Dual.Rows), Dual: f.Dual, Decay: f.Decay}}
}

// PerTarget returns the fits of targets that were fitted apart, or else the fit itself.
func (f *Fit) PerTarget() []*Fit {
	if f.Parts != nil {
		return f.Parts
	}
	return []*Fit{f}
}

// LeadingView returns the view that bears the largest share of a blend, whose
// terms are in the order of its shares. Other models have only view 0.
func (f *Fit) LeadingView() (view int, share float64) {
	shares := map[int]float64{}
	for i, member := range f.Blend {
		own := f.AsTerms()[i].View
		if shares[own] += member.Weight; shares[own] > share {
			view, share = own, shares[own]
		}
	}
	return view, share
}

// ForShare returns the fit with the decays that shrink a share of its samples as much as its
// own shrink all of them. It is for [Problem.Like].
func (f *Fit) ForShare(share float64) *Fit {
	like := *f
	like.Decay, like.Terms, like.Parts = share*f.Decay, slices.Clone(f.Terms), slices.Clone(f.Parts)
	for t := range like.Terms {
		like.Terms[t].Decay *= share
	}
	for k, part := range like.Parts {
		like.Parts[k] = part.ForShare(share)
	}
	return &like
}

// LinearScores returns the linear scores of a fold's test samples, given each view of it.
// It leaves out primal terms, which need the features.
func (f *Fit) LinearScores(views []gram.Fold) *data.Matrix {
	if f.Terms != nil {
		return SumTerms(f.Terms, views)
	}
	return linalg.MulT(views[0].Products, f.Dual)
}

// PredictFold returns the outputs of a fold's test samples, given each view of it.
func (f *Fit) PredictFold(views []gram.Fold) *data.Matrix { return f.Outputs(f.LinearScores(views)) }

// Own returns a fold's views with its training samples as the test ones.
func Own(views []gram.Fold) []gram.Fold {
	own := make([]gram.Fold, len(views))
	for v, view := range views {
		own[v] = gram.Whole(view.Gram)
	}
	return own
}

// Decide adds the prior offset to samples × outputs, so that the largest is the class
// that the fit decides on.
func (f *Fit) Decide(outputs *data.Matrix) *data.Matrix {
	if f.PriorOffset != nil {
		outputs.AddToRows(1, f.PriorOffset)
	}
	return outputs
}

// Outputs maps samples × linear scores to samples × outputs.
func (f *Fit) Outputs(linear *data.Matrix) *data.Matrix {
	if f.Rule == nil {
		return f.Head.Apply(linear)
	}
	var outputs []float64
	for i := range linear.Rows {
		outputs = append(outputs, f.Rule.Outputs(linear.Row(i))...)
	}
	return linalg.Wrap(linear.Rows, len(outputs)/max(1, linear.Rows), outputs)
}
