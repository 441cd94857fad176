package net

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// trainingSet is a problem in the units in which the network is trained. Here,
// and in the rest of the package, samples are columns.
type trainingSet struct {
	// inputs has a row of ones, for the biases, and then the samples' coordinates
	// √(λ/scale)·u along each component of the Gram matrix. Its rows are orthogonal.
	inputs   *linalg.Matrix
	bySample *linalg.Matrix // inputs transposed, so that no product has to repack them
	energy   []float64      // squared length of each row of inputs
	scale    float64

	// targets has a row per output unit: a standardised target, or 1 for a class's
	// samples and 0 for the others. Of two classes only the second has a row.
	targets      *linalg.Matrix
	mean, spread []float64 // per output unit; 0 and 1 for classes
	link         link
}

func newTrainingSet(g *linalg.Matrix, target targets.Target) (*trainingSet, error) {
	spectrum, err := gram.Decompose(g)
	if err != nil {
		return nil, err
	}
	set := &trainingSet{scale: gram.Scale(g)}
	if target.IsClass() {
		set.encodeClasses(target.Labels, target.Classes)
	} else {
		set.standardise(target.Values)
	}
	set.inputs = linalg.New(1+spectrum.Rank, g.Rows)
	floats.AddConst(1, set.inputs.Row(0))
	set.energy = []float64{float64(g.Rows)}
	for k, value := range spectrum.Values[:spectrum.Rank] {
		u, energy := spectrum.Vectors.Row(k), value/set.scale
		floats.ScaleTo(set.inputs.Row(1+k), math.Copysign(math.Sqrt(energy), set.orientation(u)), u)
		set.energy = append(set.energy, energy)
	}
	set.bySample = set.inputs.Transposed()
	return set, nil
}

func (s *trainingSet) samples() int { return s.inputs.Cols }

// orientation is odd in the component u and blind to the order of the samples,
// so that its sign can replace the arbitrary one of an eigenvector. The target
// settles it where the samples are symmetric.
func (s *trainingSet) orientation(u []float64) float64 {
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
	s.targets, s.link = linalg.New(classes, len(labels)), softmax{}
	for i, label := range labels {
		s.targets.Set(label, i, 1)
	}
	if classes == 2 {
		s.targets, s.link = s.targets.RowRange(1, 2), logistic{}
	}
	s.mean, s.spread = make([]float64, s.targets.Rows), make([]float64, s.targets.Rows)
	floats.AddConst(1, s.spread)
}
