// Package modelfile holds a model as it is saved, and reads and writes its file,
// which docs/model-format.md describes.
package modelfile

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
)

// Model is all that predicting needs. It never changes once made. A change of its
// fields is a change of format: see [Version].
type Model struct {
	Request   request.Request   `json:"-"`
	Space     *data.Space       `json:"space"`
	Unusable  []int32           `json:"-"`        // the features that the fixed preparation ignores
	Features  int               `json:"features"` // after it
	Confounds []design.Confound `json:"confounds,omitempty"`
	Views     []prep.Chain      `json:"views,omitempty"`

	Task        data.Task `json:"task,omitempty"` // empty without a target
	Targets     []string  `json:"targets,omitempty"`
	Classes     []string  `json:"classes,omitempty"`
	Evidence    string    `json:"evidence,omitempty"` // the verdict on the model, in words
	PriorOffset []float64 `json:"handicap,omitempty"` // added to the outputs to decide a class
	ScoreNames  []string  `json:"forms"`              // of the linear scores
	// Coordinates is the number of leading linear scores that are reported.
	Coordinates int                    `json:"coordinates,omitempty"`
	Main        *predictor.Predictor   `json:"main"`
	Folds       []*predictor.Predictor `json:"folds,omitempty"` // for intervals
	// MostMissing is the most of the main predictor's features that a training sample lacks.
	MostMissing int     `json:"most_missing,omitempty"`
	Blocks      []Block `json:"blocks,omitempty"` // one for each of the space's
	// Candidates is set if the main predictor selects features, except in format 1.
	Candidates *Candidates `json:"candidates,omitempty"`

	Training provenance.Record `json:"training"`
	// Condition is the --train of cross-decoding, which all training samples meet. Request does not have it.
	Condition string              `json:"condition,omitempty"`
	Embedded  bool                `json:"embedded,omitempty"`
	Groups    []int               `json:"groups"` // of each prepared training sample
	Gram      *data.Matrix        `json:"-"`
	Rounding  float64             `json:"rounding,omitempty"` // of Gram
	Alarm     novelty.Calibration `json:"alarm"`
	// Ellipsoid stands in for Training, Groups and Gram where samples are too many.
	Ellipsoid *novelty.Ellipsoid `json:"ellipsoid,omitempty"`

	Dir      string    `json:"-"` // that it was loaded from
	FittedOn *data.Set `json:"-"` // in this process; it may have been closed since
}

// Tensors implements [Archived].
func (m *Model) Tensors() map[string]any {
	tensors := map[string]any{"gram": &m.Gram, "unusable": &m.Unusable}
	addTensors(tensors, "", m.Space)
	if m.Ellipsoid != nil {
		tensors["axes"] = &m.Ellipsoid.Axes
	}
	if m.Candidates != nil {
		tensors["candidates.left_out"] = &m.Candidates.LeftOut
	}
	m.Main.AddTensors(tensors, "")
	for f, p := range m.Folds {
		p.AddTensors(tensors, fmt.Sprintf("folds.%d.", f))
	}
	return tensors
}

// addTensors adds the arrays of a space, which may be nil, under a prefix.
func addTensors(tensors map[string]any, prefix string, space *data.Space) {
	if space == nil {
		return
	}
	tensors[prefix+"voxels"] = &space.Voxels
	if region := space.Reference; region != nil {
		tensors[prefix+"reference.voxels"], tensors[prefix+"reference.outside"] = &region.Voxels, &region.Outside
	}
	for k := 0; space.Brain != nil && k < len(space.Brain.Structures); k++ {
		s, name := &space.Brain.Structures[k], fmt.Sprintf("%sstructures.%d.", prefix, k)
		tensors[name+"indices"], tensors[name+"parcels"] = &s.Indices, &s.Parcel
	}
	for b, block := range space.Blocks {
		addTensors(tensors, fmt.Sprintf("%sblocks.%d.", prefix, b), block.Space)
	}
}

// Target returns the kind of what is predicted.
func (m *Model) Target() targets.Kind {
	return targets.Target{Names: m.Targets, Classes: len(m.Classes), ClassNames: m.Classes}.Kind()
}

// Revealing reports whether samples could be rebuilt from the result: from
// components and their scores, or from weights enough to span signal space.
func (m *Model) Revealing() bool {
	directions := len(m.ScoreNames) * (1 + len(m.Folds))
	return m.Request.Analysis == request.PCA || m.Gram != nil && directions >= m.Gram.Rows-1
}

// GapLimit is the most of the main predictor's features that a new sample may lack.
// Each of a sparse model's few bears much of the prediction, so it allows no more than training had.
func (m *Model) GapLimit() int {
	used := data.Count(m.Main.Used())
	if m.Main.Sparse {
		return max(GapLimit(0, used), m.MostMissing)
	}
	return GapLimit(m.MostMissing, used)
}

// GapLimit is the most of so many features that a new sample may lack: half as many
// again as the most in training, where the score was measured, but 1% at least, and at
// most halfway from there to all.
func GapLimit(most, features int) int {
	return max(features/100, min(3*most/2, (most+features)/2))
}

// consistent reports whether the parts of a loaded model fit one another.
func (m *Model) consistent() bool {
	return geometry.Of(m.Space).Consistent() && !slices.ContainsFunc(m.Confounds, func(c design.Confound) bool { return !c.Consistent() }) &&
		!slices.ContainsFunc(m.Unusable, func(j int32) bool { return j < 0 || int(j) >= m.Space.Features }) &&
		m.Coordinates >= 0 && m.Coordinates <= len(m.ScoreNames) && m.predictorsFit() && m.alarmFits() && m.blocksFit() &&
		m.MostMissing >= 0 && m.MostMissing <= len(m.Main.Mean) && m.candidatesFit()
}

func (m *Model) predictorsFit() bool {
	shape := predictor.Shape{
		Samples: len(m.Groups), Features: m.Features, Confounds: design.Width(m.Confounds), Views: len(m.Views),
		Outputs: max(len(m.Targets), len(m.Classes)),
	}
	return m.Main.Consistent(shape) && m.Main.Width() == len(m.ScoreNames) && m.Main.Mean != nil && m.Main.HeldOut == nil &&
		(m.PriorOffset == nil || len(m.PriorOffset) == len(m.Classes)) && (m.Classes == nil || len(m.Targets) == 1) && (m.Ellipsoid == nil || m.Main.Terms == nil) &&
		!slices.ContainsFunc(m.Folds, func(p *predictor.Predictor) bool {
			return !p.Consistent(shape) || p.Mean == nil && m.Main.Prep != nil || p.Errors == nil || p.Errors.Cols != len(m.Targets) || p.Terms != nil && m.Gram == nil
		})
}

func (m *Model) alarmFits() bool {
	if len(m.Alarm.LeftOut) == 0 || len(m.Alarm.LeftOut) != len(m.Alarm.Groups) {
		return false
	}
	if m.Ellipsoid != nil {
		return m.Ellipsoid.Axes.HasShape(len(m.Ellipsoid.Spread), m.Features)
	}
	return m.Training.Consistent() && m.Gram.HasShape(len(m.Groups), len(m.Groups))
}
