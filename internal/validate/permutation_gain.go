package validate

import (
	"math"

	"gonum.org/v1/gonum/floats"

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
	for k := range coded.Rows {
		y, plain, guess := coded.Row(k), baseline.Row(k), predicted.Row(k)
		for u, unit := range units {
			for _, i := range unit {
				missed := (y[i] - plain[i]) * (y[i] - plain[i])
				before[u], removed[u] = before[u]+missed, removed[u]+missed-(y[i]-guess[i])*(y[i]-guess[i])
			}
		}
	}
	return poolGain(before, removed)
}

// poolGain takes each unit's part of the whole, and of the share.
func poolGain(before, removed []float64) gain {
	var allBefore, allRemoved, variance float64
	for u := range before {
		allBefore, allRemoved = allBefore+before[u], allRemoved+removed[u]
	}
	if allBefore == 0 {
		return gain{}
	}
	share := allRemoved / allBefore
	if len(before) < 2 {
		return gain{share: share}
	}
	for u := range before {
		gap := (removed[u] - share*before[u]) / allBefore
		variance += gap * gap * float64(len(before)) / float64(len(before)-1)
	}
	return gain{share, share / max(math.Sqrt(variance), tie)}
}

// correlation is the gain of fixed predictions, given them and the coded target as centred rows.
// It ranks shuffles as the share of squared error removed does. But that share lies below 0 by
// chance where nothing shrinks the predictions, and a larger standard error would then flatter it.
func correlation(coded, predicted *data.Matrix, units [][]int) gain {
	codedNorm, predictedNorm := floats.Norm(coded.Data, 2), floats.Norm(predicted.Data, 2)
	if codedNorm == 0 || predictedNorm == 0 {
		return gain{}
	}
	squares, products := make([]float64, len(units)), make([]float64, len(units))
	for k := range coded.Rows {
		ys, guesses := coded.Row(k), predicted.Row(k)
		for u, unit := range units {
			for _, i := range unit {
				y, guess := ys[i]/codedNorm, guesses[i]/predictedNorm
				squares[u], products[u] = squares[u]+(y*y+guess*guess)/2, products[u]+y*guess
			}
		}
	}
	return poolGain(squares, products)
}
