package prep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Fitted holds the steps after the fixed ones, as learned from some samples. It
// is saved as JSON and tensors. A nil Fitted does nothing.
type Fitted struct {
	Features int     `json:"features"` // that the first stage takes
	Stages   []Stage `json:"stages"`
	// Blocks, in place of Stages, is what has been learned about each block of features.
	Blocks []FittedBlock `json:"blocks,omitempty"`
}

var errMisfit = errors.New("the learned steps of --prep do not fit these features; fit the model again")

// Stage is a step and what it has learned.
type Stage struct {
	Step      Chain     `json:"step"`
	Mean      []float64 `json:"-"` // of all but impute and top; NaN for an unusable feature
	Factor    []float64 `json:"-"` // of scale and pareto: one over the deviation or over its root; 0 for a constant
	Fill      []float64 `json:"-"` // of impute: what a gap takes; NaN for an unusable feature
	Picked    []int32   `json:"-"` // of top, ascending
	Quantiles []float64 `json:"-"` // of quantile: as many as there are usable features, ascending
}

// with returns the step, ready to apply what it has learned.
func (s step) with(learnt Stage) step {
	s.learnt = learnt
	return s
}

// steps reads the stages, and reports whether they are whole and fit each other.
func (f *Fitted) steps() (steps []step, ok bool) {
	features := f.Features
	for _, stage := range f.Stages {
		if len(stage.Step.steps) != 1 {
			return nil, false
		}
		s := stage.Step.steps[0]
		if !stage.fits(s, features) || slices.ContainsFunc(steps, func(earlier step) bool { return s.follows(earlier) != nil }) {
			return nil, false
		}
		if s.supervised() {
			features = len(stage.Picked)
		}
		steps = append(steps, s.with(stage))
	}
	return steps, len(steps) > 0 && steps[0].learned()
}

func (stage Stage) fits(s step, features int) bool {
	if stage.Picked != nil && !s.supervised() {
		return false
	}
	switch s.name {
	case "scale", "pareto":
		return len(stage.Mean) == features && len(stage.Factor) == features
	case "quantile":
		return len(stage.Mean) == features && len(stage.Quantiles) > 1 && floats.Count(data.Finite, stage.Quantiles) == len(stage.Quantiles)
	case "msc", "emsc":
		return len(stage.Mean) == features
	case "impute":
		return len(stage.Fill) == features
	case "top":
		previous := int32(-1)
		for _, j := range stage.Picked {
			if j <= previous {
				return false
			}
			previous = j
		}
		return previous >= 0 && int(previous) < features && len(stage.Picked) <= s.count
	}
	return true
}

// Apply returns a set that Fixed returned after the remaining steps, which may
// drop features. The result may be a view of set.
func (f *Fitted) Apply(ctx context.Context, set *data.Set) (*data.Set, error) {
	if f == nil {
		return set, nil
	}
	if f.Blocks != nil {
		return f.applyInBlocks(ctx, set)
	}
	steps, ok := f.steps()
	if !ok || set.Space.Features != f.Features {
		return nil, errMisfit
	}
	w := newWork(set, nil)
	if err := w.run(ctx, steps); err != nil {
		return nil, err
	}
	return &w.Set, nil
}

// picked lists the features that Apply keeps, or is nil if it has no step that drops any.
func (f *Fitted) picked() (features []int32) {
	if f == nil {
		return nil
	}
	if f.Blocks != nil {
		return f.pickedInBlocks()
	}
	for _, stage := range f.Stages {
		if stage.Picked == nil {
			continue
		}
		earlier := features
		features = slices.Clone(stage.Picked)
		for k := 0; earlier != nil && k < len(features); k++ {
			features[k] = earlier[features[k]]
		}
	}
	return features
}

// Width is the number of features that Apply leaves of so many, if f is Consistent with them.
func (f *Fitted) Width(features int) int {
	if picked := f.picked(); picked != nil {
		return len(picked)
	}
	return features
}

// Expand puts maps of the features that Apply keeps among zeros for those that it drops.
func (f *Fitted) Expand(maps *data.Matrix) *data.Matrix {
	picked := f.picked()
	if picked == nil || maps == nil {
		return maps
	}
	wide := linalg.New(maps.Rows, f.Features)
	for i := range maps.Rows {
		for k, j := range picked {
			wide.Set(i, int(j), maps.At(i, k))
		}
	}
	return wide
}

// ExpandFlags is Expand for a flag of each feature.
func (f *Fitted) ExpandFlags(flags []bool) []bool {
	picked := f.picked()
	if picked == nil {
		return flags
	}
	wide := make([]bool, f.Features)
	for k, j := range picked {
		wide[j] = flags[k]
	}
	return wide
}

// Tensors names the large arrays, each a *[]float64 or a *[]int32, which the JSON leaves out.
func (f *Fitted) Tensors() map[string]any {
	if f == nil {
		return nil
	}
	tensors := map[string]any{}
	for k := range f.Stages {
		stage, prefix := &f.Stages[k], fmt.Sprint(k, ".")
		tensors[prefix+"mean"], tensors[prefix+"factor"] = &stage.Mean, &stage.Factor
		tensors[prefix+"fill"], tensors[prefix+"picked"] = &stage.Fill, &stage.Picked
		tensors[prefix+"quantiles"] = &stage.Quantiles
	}
	for b, block := range f.Blocks {
		for name, tensor := range block.Prep.Tensors() {
			tensors[fmt.Sprintf("blocks.%d.%s", b, name)] = tensor
		}
	}
	return tensors
}

// Consistent reports whether steps read from a file can be applied to so many features.
func (f *Fitted) Consistent(features int) bool {
	if f == nil {
		return true
	}
	if f.Blocks != nil {
		return f.blocksConsistent(features)
	}
	_, ok := f.steps()
	return ok && f.Features == features && !slices.ContainsFunc(f.Stages, func(stage Stage) bool {
		return slices.ContainsFunc(slices.Concat(stage.Mean, stage.Fill), func(v float64) bool { return math.IsInf(v, 0) }) ||
			slices.ContainsFunc(stage.Factor, func(v float64) bool { return !data.Finite(v) || v < 0 })
	})
}
