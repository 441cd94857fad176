package subspace

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/targets"
)

// Rule predicts from a sample's coordinates in the subspace. Exactly one kind is set.
type Rule struct {
	Prior        []float64     `json:"prior,omitempty"` // the outputs of every sample
	Intersection *Intersection `json:"intersection,omitempty"`
	Polynomial   *Polynomial   `json:"polynomial,omitempty"`
	Tree         *Tree         `json:"tree,omitempty"`
	// Sharpness, if not 0, scales the log probabilities to suit held-out samples.
	Sharpness float64 `json:"sharpness,omitempty"`
}

// variant is one kind of rule.
type variant interface {
	outputs(coordinates []float64) []float64
	consistent(dimension, outputs int) bool
}

// variants lists the kinds that are set.
func (r Rule) variants() (set []variant) {
	if r.Prior != nil {
		set = append(set, prior(r.Prior))
	}
	if r.Intersection != nil {
		set = append(set, r.Intersection)
	}
	if r.Polynomial != nil {
		set = append(set, r.Polynomial)
	}
	if r.Tree != nil {
		set = append(set, r.Tree)
	}
	return set
}

// Outputs returns the target's value, or each class's log probability plus a constant.
func (r Rule) Outputs(coordinates []float64) []float64 {
	outputs := r.variants()[0].outputs(coordinates)
	floats.Scale(cmp.Or(r.Sharpness, 1), outputs)
	return outputs
}

// Consistent reports whether a rule read from a file is whole, and of the given shape.
func (r Rule) Consistent(dimension, outputs int) bool {
	set := r.variants()
	return len(set) == 1 && r.Sharpness >= 0 && set[0].consistent(dimension, outputs)
}

type prior []float64

func (p prior) outputs([]float64) []float64    { return slices.Clone(p) }
func (p prior) consistent(_, outputs int) bool { return len(p) == outputs }

// priorRule predicts the mean, or the classes' shares.
func priorRule(target targets.Target) Rule {
	if !target.IsClass() {
		return Rule{Prior: target.Values.ColMeans()}
	}
	return Rule{Prior: learn.LogShares(target)}
}

// Intersection gives the class Inside the probability ε + (1 − 2ε) Π σ(bᵢ − wᵢ·x).
type Intersection struct {
	Normals [][]float64 `json:"normals"` // w
	Offsets []float64   `json:"offsets"` // b
	Noise   float64     `json:"noise"`   // ε, the share of flipped labels
	Inside  int         `json:"inside"`
}

func (s *Intersection) outputs(coordinates []float64) []float64 {
	within := 1.0
	for i, normal := range s.Normals {
		within /= 1 + math.Exp(floats.Dot(normal, coordinates)-s.Offsets[i])
	}
	outputs := make([]float64, 2)
	outputs[s.Inside] = math.Log(s.Noise + (1-2*s.Noise)*within)
	outputs[1-s.Inside] = math.Log(s.Noise + (1-2*s.Noise)*(1-within))
	return outputs
}

func (s *Intersection) consistent(dimension, outputs int) bool {
	return outputs == 2 && (s.Inside == 0 || s.Inside == 1) && s.Noise > 0 && s.Noise <= 0.5 &&
		len(s.Normals) == len(s.Offsets) &&
		!slices.ContainsFunc(s.Normals, func(normal []float64) bool { return len(normal) != dimension })
}
