package sigspace

import (
	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/learn"
	"example.org/sigspace/novelty"
)

// saved is the content of the model file, which docs/model-format.md describes.
// A change here is a change of format: see [store.Version].
type saved struct {
	request
	Task    Task        `json:"task,omitempty"` // empty without a target
	Space   *data.Space `json:"space"`
	Classes []string    `json:"classes,omitempty"`
	Forms   []string    `json:"forms"` // the names of the rows of weights
	// Offsets makes the leading forms coordinates, which are reported plus these.
	Offsets  []float64          `json:"offsets,omitempty"`
	Rounding float64            `json:"rounding,omitempty"` // of gram
	Training provenance.Record  `json:"training"`
	Embedded bool               `json:"embedded,omitempty"`
	Groups   []int              `json:"groups"` // of each training sample
	LeftOut  []novelty.Position `json:"left_out"`

	mean    []float64    // NaN for a feature that is left out
	weights *data.Matrix // forms × features
	head    learn.Head
	gram    *data.Matrix
}

// Tensors implements [store.Archived].
func (s *saved) Tensors() map[string]any {
	tensors := map[string]any{
		"mean":             &s.mean,
		"weights":          &s.weights,
		"gram":             &s.gram,
		"head.hidden_bias": &s.head.HiddenBias,
		"head.weights":     &s.head.Weights,
		"head.intercept":   &s.head.Intercept,
	}
	if s.Space != nil {
		tensors["voxels"] = &s.Space.Voxels
	}
	return tensors
}

func (s *saved) addCoordinate(name string, offset float64) {
	s.Forms, s.Offsets = append(s.Forms, name), append(s.Offsets, offset)
}

func (s *saved) members() [][]int { return folds.Members(len(s.Groups), s.Groups) }

// consistent reports whether the parts of a loaded model fit one another.
func (s *saved) consistent() bool {
	samples, maps, outputs := len(s.Training.IDs), len(s.Forms), max(1, len(s.Classes))
	return (s.Fit == nil) != (s.PCA == nil) && len(s.Offsets) <= maps && s.Space.Consistent() && s.Training.Consistent() &&
		len(s.LeftOut) == samples && len(s.Groups) == samples && hasShape(s.gram, samples, samples) &&
		len(s.mean) == s.Space.Features && hasShape(s.weights, maps, s.Space.Features) &&
		(s.Task == "" || hasShape(s.head.Weights, outputs, maps) && len(s.head.Intercept) == outputs) &&
		(s.head.HiddenBias == nil || len(s.head.HiddenBias) == maps)
}

func hasShape(m *data.Matrix, rows, cols int) bool {
	return m != nil && m.Rows == rows && m.Cols == cols
}
