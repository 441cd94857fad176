package targets

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

type jackknife struct {
	members           [][]int   // of each group
	baseline          []float64 // the training mean in each sample's fold
	quantile          float64
	widening, upwards float64 // of the variance, and of that towards lesser squared errors
	intraclass        float64 // the correlation of the errors within a group, from 0 to 1
	designEffect      float64 // how many times the variance of independent samples that gives
}

// weighted returns the jackknife of a score in which each group has so much weight. Only those with some count.
//
// Where a few groups bear most of the variance, Student's quantile has fewer degrees of freedom
// (Satterthwaite). The widening for overlapping folds covers that, and the design effect, already.
func (j jackknife) weighted(weight func(group int) float64) jackknife {
	var groups, independent, variance, squares float64
	for g, members := range j.members {
		if size := float64(len(members)); weight(g) > 0 {
			alone := weight(g) * weight(g) / size
			own := alone * (1 + (size-1)*j.intraclass)
			groups, independent, variance, squares = groups+1, independent+alone, variance+own, squares+own*own
		}
	}
	freedom := groups - 1
	if j.designEffect = 1; j.widening == 1 {
		freedom, j.designEffect = freedom*variance*variance/squares/groups, variance/independent
	}
	j.quantile = distuv.StudentsT{Sigma: 1, Nu: max(1, freedom)}.Quantile(0.975)
	return j
}

// variance is that of a score, given its values without each group.
func (j jackknife) variance(without []float64) float64 {
	return float64(len(without)-1) * stat.PopVariance(without, nil)
}

// estimate is a statistic of all samples, and of those without each group.
type estimate struct {
	all     float64
	without []float64
}

func (e estimate) with(other estimate, combine func(a, b float64) float64) estimate {
	both := estimate{combine(e.all, other.all), make([]float64, len(e.without))}
	for g := range both.without {
		both.without[g] = combine(e.without[g], other.without[g])
	}
	return both
}

func (e estimate) through(f func(float64) float64) estimate {
	return e.with(e, func(value, _ float64) float64 { return f(value) })
}

func (j jackknife) mean(values []float64) estimate {
	total := floats.Sum(values)
	e := estimate{total / float64(len(values)), make([]float64, len(j.members))}
	for g, members := range j.members {
		rest := total
		for _, i := range members {
			rest -= values[i]
		}
		e.without[g] = rest / float64(len(values)-len(members))
	}
	return e
}

// covariance divides by the number of samples.
func (j jackknife) covariance(a, b []float64) estimate {
	a, b = centred(a), centred(b)
	return j.mean(product(a, b)).with(j.mean(a).with(j.mean(b), times), less)
}

func times(a, b float64) float64 { return a * b }
func less(a, b float64) float64  { return a - b }

func product(a, b []float64) []float64 { return floats.MulTo(make([]float64, len(a)), a, b) }

func centred(values []float64) []float64 {
	values = slices.Clone(values)
	floats.AddConst(-stat.Mean(values, nil), values)
	return values
}
