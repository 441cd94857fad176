package targets

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// LeftOut is a score of held-out predictions, with its value without each of their units in turn.
type LeftOut struct {
	estimate
	j      jackknife
	shares []float64 // of each unit in the score: of its samples or, for the AUC, of its pairs
	alike  estimate  // of a score that always ranks models as this one does, if there is one
	step   float64   // the most that one sample's class can move the score; 0 for a continuous target
}

// LeaveOut takes predictions for all samples of a target with one column, and each sample's unit.
func (m Measure) LeaveOut(target Target, p Predictions, units []int) (l LeftOut) {
	if m.class != nil {
		class := m.class(target.ClassNames)
		own := slices.DeleteFunc(data.Indices(len(units)), func(i int) bool { return target.Labels[i] != class })
		target, p, units = target.Pick(own), p.Pick(own), data.Pick(units, own)
	}
	l.j.members = folds.Members(len(units), units)
	if m.rates == nil {
		if l.estimate = m.estimate(l.j, target, p); m.ranksAs != nil {
			l.alike = m.ranksAs(l.j, target, p)
		}
		for _, members := range l.j.members {
			l.shares = append(l.shares, float64(len(members))/float64(len(units)))
		}
		return l
	}
	rates := tried(m.rates(l.j, target, p))
	l.estimate, l.shares, l.step = l.j.meanRate(rates), make([]float64, len(l.j.members)), 1/float64(len(units))
	for _, r := range rates {
		floats.AddScaled(l.shares, 1/r.trials/float64(len(rates)), r.trialsOf)
	}
	return l
}

// Score is that of all the samples.
func (l LeftOut) Score() float64 { return l.all }

// rounding is the least error of a score, for its size. The same model in another precision differs by as much.
const rounding = 1e-6

// Difference is that of two scores, with Student's distribution of its error.
type Difference struct{ student distuv.StudentsT }

// Less returns the score less another's on the same units and folds, with the jackknife's variance. Widening
// multiplies that, for what the training samples add to it. It is not ok if the units are too few to give one.
func (l LeftOut) Less(other LeftOut, widening float64) (_ Difference, ok bool) {
	units := float64(len(l.j.members))
	if units < 2 {
		return Difference{}, false
	}
	difference := l.with(other.estimate, less)
	deviation := max(l.deviation(difference, widening), rounding*math.Abs(l.all))
	// The ratio in R² cancels most of the variance where one model predicts about the mean. That
	// hides the luck of training, so it is never surer than the RMSE, which answers the same question.
	if alike := l.alike.with(other.alike, less); alike.all != 0 {
		deviation = max(deviation, l.deviation(alike, widening)*math.Abs(difference.all/alike.all))
	}
	return Difference{distuv.StudentsT{Mu: difference.all, Sigma: deviation, Nu: units - 1}}, data.Finite(difference.all + deviation)
}

// deviation is the standard error of a difference.
func (l LeftOut) deviation(difference estimate, widening float64) float64 {
	var sizes, squares float64
	for g, share := range l.shares {
		part := difference.all - (1-share)*difference.without[g] // that the unit has in the difference
		sizes, squares = sizes+math.Abs(part), squares+part*part
	}
	// Where a few units bear the difference, they may all favour one side by luck, and then show too little spread.
	// So the variance counts two more of their size, one for each side, as far as that size exceeds the mean unit's.
	unseen := l.step * l.step
	if typical := squares / sizes; sizes > 0 {
		unseen = max(unseen, typical*typical-squares/float64(len(l.shares)))
	}
	return math.Sqrt(widening*l.j.variance(difference.without) + 2*unseen)
}

// P is two-sided.
func (d Difference) P() float64 {
	if d.student.Mu == 0 {
		return 1
	}
	return 2 * d.standard().CDF(-math.Abs(d.student.Mu)/d.student.Sigma)
}

// Interval takes a confidence such as 0.95.
func (d Difference) Interval(confidence float64) data.Interval {
	half := d.standard().Quantile((1+confidence)/2) * d.student.Sigma
	return data.Interval{d.student.Mu - half, d.student.Mu + half}
}

func (d Difference) standard() distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: d.student.Nu} }
