// Package weigh learns how much each block of features should count, from the held-out
// error of ridge regression on the weighted sum of the blocks' Gram matrices.
//
// The error alone cannot tell a wide block of noise from weight decay, since its Gram matrix
// is nearly the identity. So a block must first show that it predicts: by itself, or
// beside those that do.
package weigh

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/minimize"
)

// Method says how blocks are weighed.
type Method int

// The methods.
const (
	Equally Method = iota // without the target
	Linear                // by what each predicts linearly
	Curved                // by what it predicts with an RBF kernel too
)

const (
	// A block counts if its evidence, in standard errors, is above firm, or near the best block's. None
	// does unless that is above faint. Noise has a deviation of up to √2, since two samples predict each other.
	firm, near, faint = 3.6, 1, 2
	// spread is the deviation of the prior on the logarithm of a gain, about where its search starts.
	spread = 2
	// idle is the weight of a block that shows nothing, over that of the lightest other one. It is not 0,
	// so that a model which standardises the features still sees them.
	idle = 1e-6
	// alike is how near two errors are, as a ratio, if the lower gain is to be preferred.
	alike = 1.01
)

// gains are tried on each block alone. A gain multiplies a Gram matrix of scale 1, beside a decay of 1.
var gains = []float64{0.03, 0.3, 3, 30, 1e3, 3e4, 1e6}

// Shares returns each block's share of the variance, given the problems that they pose by themselves
// and the scales of their Gram matrices. The shares are equal if no block predicts.
func (m Method) Shares(ctx context.Context, blocks []learn.Problem, scales []float64) ([]float64, error) {
	shares := slices.Repeat([]float64{1}, len(blocks))
	if m != Equally && len(blocks) > 1 {
		v, err := newValidation(blocks, scales, m == Curved)
		if err != nil {
			return nil, err
		}
		learned, err := v.learn(ctx, len(blocks))
		if err != nil {
			return nil, err
		}
		used := slices.DeleteFunc(slices.Clone(learned), func(gain float64) bool { return gain == 0 })
		for b, gain := range learned {
			shares[b] = max(gain, idle*floats.Min(used))
		}
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares, nil
}

// learn returns the gain of each block, which is 0 for one that shows nothing, or nil if none shows anything.
func (v *validation) learn(ctx context.Context, blocks int) ([]float64, error) {
	start, evidence := make([]float64, blocks), make([]float64, blocks)
	featureless := v.residuals(start, nil)
	for b := range blocks {
		var residuals *data.Matrix
		start[b], residuals = v.alone(b, blocks)
		evidence[b] = v.evidence(featureless, residuals)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	strongest := floats.Max(evidence)
	if !(strongest >= faint) {
		return nil, nil
	}
	counts := func(e float64) bool { return e >= min(firm, strongest-near) }
	for b, e := range evidence {
		if start[b] /= float64(floats.Count(counts, evidence)); !counts(e) {
			start[b] = 0
		}
	}
	best, residuals, err := v.descend(ctx, start)
	for b := 0; b < blocks && err == nil; b++ {
		if start[b] > 0 {
			continue
		}
		start[b] = 1
		var with []float64
		var left *data.Matrix
		if with, left, err = v.descend(ctx, start); err == nil && v.evidence(residuals, left) >= firm {
			best, residuals = with, left
		} else {
			start[b] = 0
		}
	}
	return best, err
}

// alone returns the least gain at which a block does about its best by itself, and the residuals there.
func (v *validation) alone(block, blocks int) (gain float64, residuals *data.Matrix) {
	own := make([]float64, blocks)
	for _, own[block] = range gains {
		if tried := v.residuals(own, nil); gain == 0 || alike*squares(tried) < squares(residuals) {
			gain, residuals = own[block], tried
		}
	}
	return gain, residuals
}

// descend returns the most probable gains of the blocks that have one to start from, and the residuals there.
func (v *validation) descend(ctx context.Context, start []float64) (best []float64, residuals *data.Matrix, err error) {
	best = make([]float64, len(start))
	place := func(moves []float64) {
		for b, move := range moves {
			best[b] = start[b] * math.Exp(move)
		}
	}
	half, moves := float64(v.samples)/2, make([]float64, len(start))
	_, err = minimize.LBFGS(ctx, func(moves, gradient []float64) float64 {
		place(moves)
		sum := v.least + squares(v.residuals(best, gradient))
		floats.Scale(half/sum, gradient)
		floats.AddScaled(gradient, 1.0/(spread*spread), moves)
		return half*math.Log(sum/v.least) + floats.Dot(moves, moves)/(2*spread*spread)
	}, moves, minimize.Settings{Curvature: slices.Repeat([]float64{math.Sqrt(half) / 4}, len(start)), Tolerance: 2e-4 / half, MaxSteps: 20})
	place(moves)
	return best, v.residuals(best, nil), err
}

// evidence is how far a change of the predictions goes along the residuals before it, in standard
// errors among the units. It is 0 unless the change lowers the error.
func (v *validation) evidence(before, after *data.Matrix) float64 {
	if !(squares(after) < squares(before)) {
		return 0
	}
	change, along := before.Clone(), make([]float64, len(v.units))
	floats.Sub(change.Data, after.Data)
	for u, members := range v.units {
		for _, i := range members {
			along[u] += floats.Dot(before.Row(i), change.Row(i))
		}
	}
	// Long tails swell the units' deviation just where the change is right, so it counts
	// for no more than it would be if the change were unrelated.
	units, unrelated := float64(len(along)), math.Sqrt(squares(before)*squares(change))
	mean, deviation := stat.MeanStdDev(along, nil)
	return mean / max(min(deviation, unrelated/units), v.least) * math.Sqrt(units)
}

// squares is infinite for the residuals of a fit that failed.
func squares(residuals *data.Matrix) float64 {
	if residuals == nil {
		return math.Inf(1)
	}
	return floats.Dot(residuals.Data, residuals.Data)
}
