package gram

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/linalg"
)

const (
	// tolerance is how far float32 may move a held-out ridge prediction, in
	// standard deviations of the target. Distances move several times less.
	tolerance = 1e-6
	// singleRounding is the measured worst move, at no decay, for each unit of
	// blockNorm / (√samples × smallest eigenvalue).
	singleRounding = 1e-7
	// smallestMeanSquare keeps what float32 loses to underflow negligible.
	smallestMeanSquare = 1e-28

	// With less work than this, float64 takes only milliseconds.
	smallJob = 1 << 28
	// With fewer features for each sample, hardly any spectrum would pass.
	wideEnough = 64
)

func worthTryingSingle(samples, features int) bool {
	return float64(samples)*float64(samples)*float64(features) >= smallJob && features >= wideEnough*samples
}

// singleWasHarmless says whether g, from float32 kernels, is as good as one
// from float64. Blocks round independently, each in proportion to its share of
// the trace, and solving magnifies that by the inverse of the smallest
// eigenvalue other than the one that centring annuls.
func singleWasHarmless(g *Gram, blockNorm float64) bool {
	samples := float64(g.G.Rows)
	scale := g.G.Trace() / samples
	if scale < smallestMeanSquare*float64(len(g.Mean)) {
		return false
	}
	floor := singleRounding / tolerance * blockNorm / math.Sqrt(samples)
	// Every eigenvalue is above the floor if this has a Cholesky factor.
	shifted := g.G.Clone()
	floats.AddConst(scale/samples, shifted.Data)
	shifted.AddDiagonal(-floor)
	return linalg.Cholesky(shifted) == nil
}
