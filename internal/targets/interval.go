package targets

import (
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// Intervals says how far the scores of held-out predictions can be trusted, by
// leaving out each group of them in turn, and each block if that gives a wider
// interval. The target and the nesting are those of all samples. One group gives no interval.
func Intervals(target Target, p Predictions, nesting folds.Nesting) data.ScoreIntervals {
	return nestedIntervals(target, p, trainingMeans(target.Kind().Numbers(), p), nesting)
}

func nestedIntervals(target Target, p Predictions, baseline []float64, nesting folds.Nesting) data.ScoreIntervals {
	intervals := intervalsOver(nesting.Groups, target, p, baseline)
	if nesting.Blocks == nil {
		return intervals
	}
	return intervals.Hull(intervalsOver(nesting.Blocks, target, p, baseline))
}

func intervalsOver(groups []int, target Target, p Predictions, baseline []float64) data.ScoreIntervals {
	j := jackknife{members: folds.Members(len(p.Samples), data.Pick(groups, p.Samples)), baseline: baseline, widening: 1, upwards: 1}
	if len(j.members) < 2 {
		return data.ScoreIntervals{}
	}
	if slices.Min(p.Folds) < slices.Max(p.Folds) {
		j.widening, j.upwards = target.Kind().overlap(len(p.Samples))
	}
	return target.Pick(p.Samples).Kind().intervals(j, p)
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

type jackknife struct {
	members           [][]int   // of each group
	baseline          []float64 // the training mean in each sample's fold
	quantile          float64
	widening, upwards float64 // of the variance, and of that towards lesser squared errors
	intraclass        float64 // the correlation of the errors within a group, from 0 to 1
	designEffect      float64 // how many times the variance of independent samples that gives
}

// variance is that of a score, given its values without each group.
func (j jackknife) variance(without []float64) float64 {
	return float64(len(without)-1) * stat.PopVariance(without, nil)
}

func finite(low, high float64) *data.Interval {
	if !data.Finite(low) || !data.Finite(high) {
		return nil
	}
	return &data.Interval{low, high}
}
