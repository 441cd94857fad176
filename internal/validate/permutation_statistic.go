package validate

import (
	"math"

	"example.org/sigspace/data"
)

// gain is how much of the baseline's squared error the features remove on held-out
// samples, and that share over its standard error among the units.
//
// The share alone is a valid statistic if samples are exchangeable within their unit.
// They are not where each unit has an effect of its own, or noise that lasts from one
// sample to the next: the share then varies more than shuffles make it. Over its
// standard error, it varies alike in both.
type gain struct{ share, studentised float64 }

// newGain pools the rows of a coded target. Units lists the held-out samples of each.
func newGain(coded, baseline, predicted *data.Matrix, units [][]int) gain {
	before, removed := make([]float64, len(units)), make([]float64, len(units))
	var allBefore, allRemoved, variance float64
	for k := range coded.Rows {
		y, plain, guess := coded.Row(k), baseline.Row(k), predicted.Row(k)
		for u, unit := range units {
			for _, i := range unit {
				missed := (y[i] - plain[i]) * (y[i] - plain[i])
				before[u], removed[u] = before[u]+missed, removed[u]+missed-(y[i]-guess[i])*(y[i]-guess[i])
			}
		}
	}
	for u := range units {
		allBefore, allRemoved = allBefore+before[u], allRemoved+removed[u]
	}
	if allBefore == 0 {
		return gain{}
	}
	share := allRemoved / allBefore
	if len(units) < 2 {
		return gain{share: share}
	}
	for u := range units {
		gap := (removed[u] - share*before[u]) / allBefore
		variance += gap * gap * float64(len(units)) / float64(len(units)-1)
	}
	return gain{share, share / max(math.Sqrt(variance), tie)}
}
