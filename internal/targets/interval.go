package targets

import (
	"slices"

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

func finite(low, high float64) *data.Interval {
	if !data.Finite(low) || !data.Finite(high) {
		return nil
	}
	return &data.Interval{low, high}
}
