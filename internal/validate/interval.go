package validate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
)

// overlap multiplies the variance of a cross-validated score. Each fold's samples
// train the other folds' models, which ties their errors together in a way that
// resampling the predictions cannot see. Few samples also make each fold's model
// clearly worse than the final one, so squared errors need more room on their better
// side. The figures are set by simulation.
func overlap(target learn.Target, samples int) (worse, better float64) {
	if target.IsClass() {
		return 1.75, 1.75
	}
	return 2, min(5, 2+120/float64(samples))
}

// Interval is a low and a high bound.
type Interval [2]float64

// ScoreIntervals holds a 95% confidence interval for each of Scores, or nil.
type ScoreIntervals struct {
	R2               *Interval `json:"r2,omitempty"`
	RMSE             *Interval `json:"rmse,omitempty"`
	Accuracy         *Interval `json:"accuracy,omitempty"`
	BalancedAccuracy *Interval `json:"balanced_accuracy,omitempty"`
	AUC              *Interval `json:"auc,omitempty"`
}

// Intervals says how far the scores of held-out predictions can be trusted, by
// leaving out each group of them in turn, and each block if that gives a wider
// interval. The target and the nesting are those of all samples. One group gives no interval.
func Intervals(target learn.Target, p Predictions, nesting folds.Nesting) ScoreIntervals {
	a := intervalsOver(nesting.Groups, target, p)
	if nesting.Blocks == nil {
		return a
	}
	b := intervalsOver(nesting.Blocks, target, p)
	return ScoreIntervals{hull(a.R2, b.R2), hull(a.RMSE, b.RMSE), hull(a.Accuracy, b.Accuracy), hull(a.BalancedAccuracy, b.BalancedAccuracy), hull(a.AUC, b.AUC)}
}

func hull(a, b *Interval) *Interval {
	if a == nil || b == nil {
		return nil
	}
	return &Interval{min(a[0], b[0]), max(a[1], b[1])}
}

func intervalsOver(groups []int, target learn.Target, p Predictions) ScoreIntervals {
	j := jackknife{members: folds.Members(len(p.Samples), data.Pick(groups, p.Samples)), widening: 1, upwards: 1}
	if len(j.members) < 2 {
		return ScoreIntervals{}
	}
	if slices.Min(p.Folds) < slices.Max(p.Folds) {
		j.widening, j.upwards = overlap(target, len(p.Samples))
	}
	j.quantile = distuv.StudentsT{Sigma: 1, Nu: float64(len(j.members) - 1)}.Quantile(0.975)
	if target = target.Pick(p.Samples); target.IsClass() {
		return j.classes(target, p)
	}
	return j.amounts(target.Values.Col(0), p.Outputs.Col(0))
}

type jackknife struct {
	members           [][]int // of each group
	quantile          float64
	widening, upwards float64 // of the variance, and of that towards lesser squared errors
	likeness          float64 // of the errors within a group, from 0 to 1
}

// variance is that of a score, given its values without each group.
func (j jackknife) variance(without []float64) float64 {
	return float64(len(without)-1) * stat.PopVariance(without, nil)
}

// amounts works on the logarithms of the squared errors, which are nearer to normal.
func (j jackknife) amounts(y, predicted []float64) ScoreIntervals {
	groups, mean, n := len(j.members), stat.Mean(y, nil), float64(len(y))
	missed, sums, squares := make([]float64, groups), make([]float64, groups), make([]float64, groups)
	for g, members := range j.members {
		for _, i := range members {
			missed[g] += (y[i] - predicted[i]) * (y[i] - predicted[i])
			sums[g] += y[i] - mean
			squares[g] += (y[i] - mean) * (y[i] - mean)
		}
	}
	allMissed, spread := floats.Sum(missed), floats.Sum(squares)
	logError, logShare := make([]float64, groups), make([]float64, groups)
	for g, members := range j.members {
		rest := n - float64(len(members))
		logError[g] = math.Log((allMissed - missed[g]) / rest)
		logShare[g] = math.Log((allMissed - missed[g]) / (spread - squares[g] - sums[g]*sums[g]/rest))
	}
	// Few groups may agree by luck, so the variance is no less than normal errors would give.
	share := allMissed / spread
	low, high := j.bounds(allMissed/n, max(j.variance(logError), 2/n))
	intervals := ScoreIntervals{RMSE: finite(math.Sqrt(low), math.Sqrt(high))}
	if slices.Min(y) < slices.Max(y) {
		low, high = j.bounds(share, max(j.variance(logShare), 4*max(1-share, 1/n)/n))
		intervals.R2 = finite(1-high, 1-low)
	}
	return intervals
}

// bounds returns those of a squared error, given the variance of its logarithm.
func (j jackknife) bounds(squared, variance float64) (low, high float64) {
	return squared / math.Exp(j.quantile*math.Sqrt(j.upwards*variance)), squared * math.Exp(j.quantile*math.Sqrt(j.widening*variance))
}

func finite(low, high float64) *Interval {
	if Defined(low) == nil || Defined(high) == nil {
		return nil
	}
	return &Interval{low, high}
}
