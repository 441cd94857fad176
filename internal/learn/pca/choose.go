package pca

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// errorCurve estimates, for K = 0, 1, 2, …, the error of predicting each feature
// of a held-out sample from its other features through K components. In the form
// of generalised cross-validation that is R/(1 − K/N)², with R the held-out
// residual sum of squares and N the effective number of features.
//
// N is K + R/level, where level is the held-out variance along the training
// residuals: the mean squared score on the later components, weighted by their
// eigenvalues. For noise of covariance C, R/level estimates (tr C)²/tr C², which
// is the number of features if it is white, and less if it is smooth or uneven.
func (h *heldOut) errorCurve() []float64 {
	depth := h.scores.Cols
	if k := slices.IndexFunc(h.variances(depth), math.IsNaN); k >= 0 {
		depth = k
	}
	rest, samples := h.beyond(depth), float64(len(h.totals))
	curve := make([]float64, max(depth, 1))
	curve[0] = rest.norm / samples
	// Summing from the last component up keeps small residuals exact.
	for k := depth - 1; k >= 0; k-- {
		largest := 0.0
		for i := range h.totals {
			rest.add(h.scores.At(i, k), h.values.At(i, k))
			largest += h.values.At(i, k)
		}
		curve[k] = rest.norm / samples
		if residual := curve[k]; residual > 0 {
			// A level that rests on few components is uncertain, and one that is low
			// by chance must not win: raise it by a margin that shrinks with their number.
			level := rest.weighted / rest.trace * (1 + 3*math.Sqrt(largest/rest.trace))
			inflation := 1 + float64(k)*level/residual
			curve[k] *= inflation * inflation
		}
	}
	// When the samples are nearly used up, too few components remain to judge by.
	room := slices.MinFunc(h.totals, func(a, b totals) int { return a.trained - b.trained }).trained - 1
	return curve[:min(len(curve), max(1, room-room/8))]
}

// add counts one component in the totals.
func (t *totals) add(score, value float64) {
	t.norm += score * score
	t.trace += value
	t.weighted += value * score * score
}

// beyond sums, over the samples, what lies past the first depth components.
func (h *heldOut) beyond(depth int) totals {
	var rest totals
	for i, all := range h.totals {
		var leading totals
		for k := range depth {
			leading.add(h.scores.At(i, k), h.values.At(i, k))
		}
		rest.norm += max(0, all.norm-leading.norm)
		// Where cancellation has eaten the difference, the leading components alone set the level.
		if weighted := all.weighted - leading.weighted; weighted > 1e-12*all.norm*all.trace {
			rest.weighted += weighted
			rest.trace += max(0, all.trace-leading.trace)
		}
	}
	return rest
}

// uncertainty is the relative standard error, over the units, of the residual
// sum of squares after count components. It is capped, so that one wild sample
// cannot hide real components.
func (h *heldOut) uncertainty(count int) float64 {
	const most = 0.1
	residuals := make([]float64, len(h.units))
	for u, unit := range h.units {
		for _, i := range unit {
			scores := h.scores.Row(i)[:count]
			residuals[u] += max(0, h.totals[i].norm-floats.Dot(scores, scores)) / float64(len(unit))
		}
	}
	mean, spread := stat.MeanStdDev(residuals, nil)
	if mean == 0 {
		return 0
	}
	return min(most, stat.StdErr(spread, float64(len(residuals)))/mean)
}

// choose returns the fewest components, at least 1, whose error is within one
// standard error of the least.
func (h *heldOut) choose(curve []float64) (count int, notes []string) {
	best := floats.MinIdx(curve)
	enough := curve[best] * (1 + h.uncertainty(best))
	switch count = slices.IndexFunc(curve, func(e float64) bool { return e <= enough }); {
	case len(curve) == 1:
		return 1, []string{"The samples vary in too few directions to choose a number of components by held-out error, so the first is shown."}
	case count == 0:
		return 1, []string{"No component clearly lowers the held-out error. The first is shown, but it may be noise."}
	case best == MostChosen:
		return count, []string{fmt.Sprintf("The held-out error was least at %d components, the most that are examined; --components gives more.", best)}
	}
	return count, nil
}
