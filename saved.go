package sigspace

import (
	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/learn"
	"example.org/sigspace/novelty"
	"example.org/sigspace/subspace"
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
	Offsets  []float64           `json:"offsets,omitempty"`
	Rounding float64             `json:"rounding,omitempty"` // of gram
	Training provenance.Record   `json:"training"`
	Embedded bool                `json:"embedded,omitempty"`
	Groups   []int               `json:"groups"` // of each training sample
	Alarm    novelty.Calibration `json:"alarm"`
	// Ellipsoid stands in for Training, Groups and gram where samples are too many.
	Ellipsoid *novelty.Ellipsoid `json:"ellipsoid,omitempty"`
	// Rule stands in for head in a subspace.
	Rule *subspace.Rule `json:"rule,omitempty"`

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
	if s.Ellipsoid != nil {
		tensors["axes"] = &s.Ellipsoid.Axes
	}
	return tensors
}

func (s *saved) addCoordinate(name string, offset float64) {
	s.Forms, s.Offsets = append(s.Forms, name), append(s.Offsets, offset)
}

func (s *saved) members() [][]int { return folds.Members(len(s.Groups), s.Groups) }

// consistent reports whether the parts of a loaded model fit one another.
func (s *saved) consistent() bool {
	if data.Count([]bool{s.Fit != nil, s.PCA != nil, s.Subspace != nil}) != 1 || !s.Space.Consistent() {
		return false
	}
	forms, features := len(s.Forms), s.Space.Features
	if s.weights == nil { // a subspace of no dimensions
		s.weights = linalg.New(0, features)
	}
	return len(s.mean) == features && hasShape(s.weights, forms, features) && len(s.Offsets) <= forms && s.headFits() && s.alarmFits()
}

func (s *saved) headFits() bool {
	forms, outputs := len(s.Forms), max(1, len(s.Classes))
	if s.Rule != nil {
		return s.Rule.Consistent(forms, outputs)
	}
	return s.Task == "" || hasShape(s.head.Weights, outputs, forms) && len(s.head.Intercept) == outputs &&
		(s.head.HiddenBias == nil || len(s.head.HiddenBias) == forms)
}

func (s *saved) alarmFits() bool {
	samples, features := len(s.Training.IDs), s.Space.Features
	if len(s.Alarm.LeftOut) == 0 || len(s.Alarm.LeftOut) != len(s.Alarm.Groups) {
		return false
	}
	if s.Ellipsoid != nil {
		return hasShape(s.Ellipsoid.Axes, len(s.Ellipsoid.Spread), features)
	}
	return s.Training.Consistent() && len(s.Groups) == samples && hasShape(s.gram, samples, samples)
}

func hasShape(m *data.Matrix, rows, cols int) bool {
	return m != nil && m.Rows == rows && m.Cols == cols
}
