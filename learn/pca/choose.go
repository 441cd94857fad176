package pca

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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
		for i := range h.totals {
			rest.add(h.scores.At(i, k), h.values.At(i, k))
		}
		curve[k] = rest.norm / samples
		if residual := curve[k]; residual > 0 {
			inflation := 1 + float64(k)*min(1, rest.weighted/rest.trace/residual)
			curve[k] *= inflation * inflation
		}
	}
	return curve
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

// choose returns the number of components with the least error, and at least 1.
func choose(curve []float64) (count int, notes []string) {
	switch count = floats.MinIdx(curve); {
	case len(curve) == 1:
		return 1, []string{"The samples vary in too few directions to choose a number of components by held-out error, so the first is shown."}
	case count == 0:
		return 1, []string{"No component lowers the held-out error. The first is shown, but it may be noise."}
	case count == MostChosen:
		return count, []string{fmt.Sprintf("The held-out error was least at %d components, the most that are examined; --components gives more.", count)}
	}
	return count, nil
}
