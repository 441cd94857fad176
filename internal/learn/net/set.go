package net

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// trainingSet is a problem in the units in which the network is trained. Here,
// and in the rest of the package, samples are columns.
type trainingSet struct {
	inputs  *learn.Inputs
	leading bool // the inputs are only some components

	// targets has a row per output unit: a standardised target, or 1 for a class's
	// samples and 0 for the others. Of two classes only the second has a row.
	targets      *linalg.Matrix
	mean, spread []float64 // per output unit; 0 and 1 for classes
	link         link
}

func newTrainingSet(inputs *learn.Inputs, target targets.Target) *trainingSet {
	set := &trainingSet{inputs: inputs}
	if target.IsClass() {
		set.encodeClasses(target.Labels, target.Classes)
	} else {
		set.standardise(target.Values)
	}
	return set
}

func (s *trainingSet) samples() int { return s.inputs.Samples() }

// inputsBySample returns samples × inputs.
func (s *trainingSet) inputsBySample() *linalg.Matrix {
	byInput := linalg.New(len(s.inputs.Energy), s.samples())
	s.inputs.Scores(byInput, linalg.Identity(byInput.Rows))
	return byInput.Transposed()
}

// orientation is odd in the component u and blind to the order of the samples,
// so that its sign can replace the arbitrary one of an eigenvector. The target
// settles it where the samples are symmetric. It overwrites u.
func (s *trainingSet) orientation(u []float64) float64 {
	floats.Scale(1/floats.Norm(u, 2), u)
	sum := 0.0
	for i, y := range s.targets.Row(0) {
		sum += u[i] * (u[i]*u[i] + y)
	}
	return sum
}

func (s *trainingSet) standardise(values *linalg.Matrix) {
	s.targets, s.link = values.Transposed(), linear{}
	for o := range s.targets.Rows {
		y := s.targets.Row(o)
		mean, spread := meanAndSpread(y)
		floats.AddConst(-mean, y)
		floats.Scale(1/spread, y)
		s.mean, s.spread = append(s.mean, mean), append(s.spread, spread)
	}
}

// meanAndSpread gives a constant y the spread 1.
func meanAndSpread(y []float64) (mean, spread float64) {
	if floats.Min(y) == floats.Max(y) {
		return y[0], 1
	}
	return stat.PopMeanStdDev(y, nil)
}

func (s *trainingSet) encodeClasses(labels []int, classes int) {
	s.targets, s.link = linalg.New(classes, len(labels)), softmax{classLoss{learn.NewClassLoss(labels)}}
	for i, label := range labels {
		s.targets.Set(label, i, 1)
	}
	if classes == 2 {
		s.targets, s.link = s.targets.RowRange(1, 2), logistic{classLoss{learn.NewClassLoss(labels)}}
	}
	s.mean, s.spread = make([]float64, s.targets.Rows), make([]float64, s.targets.Rows)
	floats.AddConst(1, s.spread)
}
