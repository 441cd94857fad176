package sigspace

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/provenance"
)

// saved is the content of the model file, which docs/model-format.md describes.
// A change here is a change of format: see [store.Version].
type saved struct {
	request
	Space     *data.Space       `json:"space"`
	Features  int               `json:"features"` // after the fixed preparation
	Confounds []design.Confound `json:"confounds,omitempty"`
	Views     []prep.Chain      `json:"views,omitempty"`

	Task        Task      `json:"task,omitempty"` // empty without a target
	Targets     []string  `json:"targets,omitempty"`
	Classes     []string  `json:"classes,omitempty"`
	Evidence    string    `json:"evidence,omitempty"` // the verdict on the model, in words
	PriorOffset []float64 `json:"handicap,omitempty"` // added to the outputs to decide a class
	Forms       []string  `json:"forms"`
	// Coordinates is the number of leading forms that are reported.
	Coordinates int                    `json:"coordinates,omitempty"`
	Main        *predictor.Predictor   `json:"main"`
	Folds       []*predictor.Predictor `json:"folds,omitempty"` // for intervals
	// MostMissing is the most of the main predictor's features that a training sample lacks.
	MostMissing int `json:"most_missing,omitempty"`

	Training provenance.Record   `json:"training"`
	Embedded bool                `json:"embedded,omitempty"`
	Groups   []int               `json:"groups"`             // of each prepared training sample
	Rounding float64             `json:"rounding,omitempty"` // of gram
	Alarm    novelty.Calibration `json:"alarm"`
	// Ellipsoid stands in for Training, Groups and gram where samples are too many.
	Ellipsoid *novelty.Ellipsoid `json:"ellipsoid,omitempty"`

	unusable []int32
	gram     *data.Matrix
}

// Tensors implements [store.Archived].
func (s *saved) Tensors() map[string]any {
	tensors := map[string]any{"gram": &s.gram, "unusable": &s.unusable}
	if s.Space != nil {
		tensors["voxels"] = &s.Space.Voxels
	}
	if s.Ellipsoid != nil {
		tensors["axes"] = &s.Ellipsoid.Axes
	}
	s.Main.AddTensors(tensors, "")
	for f, p := range s.Folds {
		p.AddTensors(tensors, fmt.Sprintf("folds.%d.", f))
	}
	return tensors
}

func (s *saved) addCoordinate(name string) {
	s.Forms, s.Coordinates = append(s.Forms, name), s.Coordinates+1
}

func (s *saved) members() [][]int { return folds.Members(len(s.Groups), s.Groups) }

// revealing reports whether samples could be rebuilt from the result: from
// components and their scores, or from weights enough to span signal space.
func (s *saved) revealing() bool {
	directions := len(s.Forms) * (1 + len(s.Folds))
	return s.PCA != nil || s.gram != nil && directions >= s.gram.Rows-1
}

// consistent reports whether the parts of a loaded model fit one another.
func (s *saved) consistent() bool {
	if data.Count([]bool{s.Fit != nil, s.PCA != nil, s.Subspace != nil}) != 1 || !geometry.Of(s.Space).Consistent() || s.study().check() != nil {
		return false
	}
	return !slices.ContainsFunc(s.Confounds, func(c design.Confound) bool { return !c.Consistent() }) &&
		!slices.ContainsFunc(s.unusable, func(j int32) bool { return j < 0 || int(j) >= s.Space.Features }) &&
		s.Coordinates >= 0 && s.Coordinates <= len(s.Forms) && s.predictorsFit() && s.alarmFits() &&
		s.MostMissing >= 0 && s.MostMissing <= len(s.Main.Mean)
}

func (s *saved) predictorsFit() bool {
	shape := predictor.Shape{
		Samples: len(s.Groups), Features: s.Features, Confounds: design.Width(s.Confounds), Views: len(s.Views),
		Outputs: max(len(s.Targets), len(s.Classes)),
	}
	return s.Main.Consistent(shape) && s.Main.Forms() == len(s.Forms) && s.Main.Mean != nil && s.Main.HeldOut == nil &&
		(s.PriorOffset == nil || len(s.PriorOffset) == len(s.Classes)) && (s.Classes == nil || len(s.Targets) == 1) && (s.Ellipsoid == nil || s.Main.Terms == nil) &&
		!slices.ContainsFunc(s.Folds, func(p *predictor.Predictor) bool {
			return !p.Consistent(shape) || p.Errors == nil || p.Errors.Cols != len(s.Targets) || (p.Terms == nil) != (s.Main.Terms == nil) && s.gram == nil
		})
}

func (s *saved) alarmFits() bool {
	if len(s.Alarm.LeftOut) == 0 || len(s.Alarm.LeftOut) != len(s.Alarm.Groups) {
		return false
	}
	if s.Ellipsoid != nil {
		return s.Ellipsoid.Axes.HasShape(len(s.Ellipsoid.Spread), s.Features)
	}
	return s.Training.Consistent() && s.gram.HasShape(len(s.Groups), len(s.Groups))
}
