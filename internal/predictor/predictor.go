// Package predictor carries a model out of signal space, so that it can be
// saved and applied to new samples.
package predictor

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/prep"
)

// Predictor is one fit. For a sample x after Prep, with confounds c, its linear scores are
//
//	Weights·(x − Mean) − Effect·c + Offset
//
// plus the like products in its further Views, plus its Terms. It may lack any of
// these three parts. Head or Rule turns the sum into outputs.
type Predictor struct {
	Prep   *prep.Fitted   `json:"prep,omitempty"`
	Offset []float64      `json:"offset,omitempty"`
	Views  []View         `json:"views,omitempty"`
	Terms  []learn.Term   `json:"terms,omitempty"`
	Rule   *subspace.Rule `json:"rule,omitempty"`
	// Sparse says that the features without a weight were left out, and are not needed.
	Sparse bool `json:"sparse,omitempty"`
	// HeldOut lists the training samples that this fit did not see.
	HeldOut []int `json:"held_out,omitempty"`

	Mean    []float64    `json:"-"` // nil where it is the main predictor's
	Weights *data.Matrix `json:"-"`
	Effect  *data.Matrix `json:"-"`
	Head    learn.Head   `json:"-"`
	// Errors holds the size of a fold's errors on held-out samples × targets.
	Errors *data.Matrix `json:"-"`
}

// View is a blend's weights on the samples after one of the further preparations.
type View struct {
	View    int          `json:"view"`
	Mean    []float64    `json:"-"`
	Weights *data.Matrix `json:"-"`
}

// Shifts returns samples × linear scores: Offset − Effect·c, given the samples' confounds.
func (p *Predictor) Shifts(samples int, confounds *data.Matrix) *data.Matrix {
	shifts := linalg.New(samples, p.Width())
	if p.Effect != nil {
		linalg.AddProduct(shifts, -1, confounds, linalg.AsIs, p.Effect, linalg.Transpose)
	}
	if p.Offset != nil {
		shifts.AddToRows(1, p.Offset)
	}
	return shifts
}

// Width is the number of linear scores.
func (p *Predictor) Width() int {
	if len(p.Terms) > 0 {
		return len(p.Terms[0].Offset)
	}
	return len(p.Offset)
}

// Used says which features, of those before Prep, the linear scores depend on. It needs the mean.
func (p *Predictor) Used() []bool {
	used := gram.Usable(p.Mean)
	if p.Sparse {
		weighted := make([]bool, len(used))
		for _, view := range append([]View{{Weights: p.Weights}}, p.Views...) {
			for k := 0; view.Weights != nil && k < view.Weights.Rows; k++ {
				for j, weight := range view.Weights.Row(k) {
					weighted[j] = weighted[j] || used[j] && weight != 0
				}
			}
		}
		used = weighted
	}
	return p.Prep.ExpandFlags(used)
}

// Outputs maps samples × linear scores to samples × outputs.
func (p *Predictor) Outputs(linear *data.Matrix) *data.Matrix {
	fit := learn.Fit{Head: p.Head}
	if p.Rule != nil {
		fit.Rule = p.Rule
	}
	return fit.Outputs(linear)
}

// AddTensors adds the predictor's arrays to those of a saved model, under a prefix.
func (p *Predictor) AddTensors(tensors map[string]any, prefix string) {
	if p == nil {
		return
	}
	own := map[string]any{
		"mean": &p.Mean, "weights": &p.Weights, "effect": &p.Effect, "errors": &p.Errors,
		"head.hidden_bias": &p.Head.HiddenBias, "head.weights": &p.Head.Weights, "head.intercept": &p.Head.Intercept,
	}
	for name, tensor := range p.Prep.Tensors() {
		own["prep."+name] = tensor
	}
	for i := range p.Views {
		own[fmt.Sprintf("views.%d.mean", i)], own[fmt.Sprintf("views.%d.weights", i)] = &p.Views[i].Mean, &p.Views[i].Weights
	}
	for i := range p.Terms {
		own[fmt.Sprintf("terms.%d.dual", i)] = &p.Terms[i].Dual
	}
	for name, tensor := range own {
		tensors[prefix+name] = tensor
	}
}

// Shape is what the parts of a predictor must fit. Features are those after the
// fixed preparation, and Outputs is 0 without a target.
type Shape struct{ Samples, Features, Confounds, Views, Outputs int }

// Consistent reports whether a predictor read from a file can be applied.
func (p *Predictor) Consistent(s Shape) bool {
	if p == nil || !p.Prep.Consistent(s.Features) || slices.ContainsFunc(p.HeldOut, func(i int) bool { return i < 0 || i >= s.Samples }) ||
		!slices.IsSorted(p.HeldOut) || len(slices.Compact(slices.Clone(p.HeldOut))) != len(p.HeldOut) {
		return false
	}
	if s.Features = p.Prep.Width(s.Features); len(p.Mean) != s.Features && (p.Mean != nil || p.Prep != nil) {
		return false
	}
	return p.scoresFit(s) && p.headFits(s)
}

func (p *Predictor) scoresFit(s Shape) bool {
	if p.Weights == nil && p.Width() == 0 { // a subspace of no dimensions
		p.Weights = linalg.New(0, s.Features)
	}
	termsFit := !slices.ContainsFunc(p.Terms, func(t learn.Term) bool {
		return t.View < 0 || t.View > s.Views || len(t.Offset) != p.Width() || !t.Dual.HasShape(p.Width(), s.Samples-len(p.HeldOut))
	})
	viewsFit := !slices.ContainsFunc(p.Views, func(v View) bool {
		return v.View < 1 || v.View > s.Views || len(v.Mean) != s.Features || !v.Weights.HasShape(p.Width(), s.Features)
	})
	weightsFit := p.Weights.HasShape(p.Width(), s.Features) || p.Weights == nil && !p.Sparse && len(p.Terms)+len(p.Views) > 0
	return termsFit && viewsFit && weightsFit && (p.Offset == nil || len(p.Offset) == p.Width()) && (p.Effect == nil || p.Effect.HasShape(p.Width(), s.Confounds))
}

func (p *Predictor) headFits(s Shape) bool {
	if p.Rule != nil {
		return p.Rule.Consistent(p.Width(), s.Outputs)
	}
	return s.Outputs == 0 || p.Head.Weights.HasShape(s.Outputs, p.Width()) && len(p.Head.Intercept) == s.Outputs &&
		(p.Head.HiddenBias == nil || len(p.Head.HiddenBias) == p.Width())
}
