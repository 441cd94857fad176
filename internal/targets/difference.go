package targets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// LeftOut is a score of held-out predictions, with its value without each of their units in turn.
type LeftOut struct {
	estimate
	j       jackknife
	samples float64
	step    float64 // the most that one sample's class can move the score; 0 for a continuous target
}

// LeaveOut takes predictions for all samples of a target with one column, and each sample's unit.
// Widening multiplies the variance of differences, for what the training samples add to it.
func (m Measure) LeaveOut(target Target, p Predictions, units []int, widening float64) LeftOut {
	l := LeftOut{j: jackknife{widening: widening}}
	if m.class != nil {
		class := m.class(target.ClassNames)
		own := slices.DeleteFunc(data.Indices(len(units)), func(i int) bool { return target.Labels[i] != class })
		target, p, units = target.Pick(own), p.Pick(own), data.Pick(units, own)
	}
	l.j.members, l.samples = folds.Members(len(units), units), float64(len(units))
	if l.estimate = m.estimate(l.j, target, p); target.IsClass() {
		l.step = 1 / l.samples
	}
	return l
}

// Score is that of all the samples.
func (l LeftOut) Score() float64 { return l.all }

// Less returns the 95% interval and the two-sided p of the score less another's on the same units and folds.
// They are Student's, on the jackknife of the difference. The interval is nil if the units are too few to give one.
func (l LeftOut) Less(other LeftOut) (_ *data.Interval, p float64) {
	units := float64(len(l.j.members))
	if units < 2 {
		return nil, 1
	}
	difference := l.with(other.estimate, func(a, b float64) float64 { return a - b })
	var sizes, squares float64
	for g, members := range l.j.members {
		part := difference.all - (1-float64(len(members))/l.samples)*difference.without[g] // that the unit has in the difference
		sizes, squares = sizes+math.Abs(part), squares+part*part
	}
	// The few units on which two models differ may all favour one by luck, and then show too little
	// spread. So the variance counts two more of their size, one for each side.
	typical := l.step
	if sizes > 0 {
		typical = max(typical, squares/sizes)
	}
	deviation := math.Sqrt(l.j.widening*l.j.variance(difference.without) + 2*typical*typical)
	student := distuv.StudentsT{Sigma: 1, Nu: units - 1}
	half := student.Quantile(0.975) * deviation
	if p = 1; difference.all != 0 && data.Finite(difference.all+half) {
		p = 2 * student.CDF(-math.Abs(difference.all)/deviation)
	}
	return finite(difference.all-half, difference.all+half), p
}
