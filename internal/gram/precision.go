package gram

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/linalg"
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

// rounding returns [Gram.Rounding]. Blocks round independently, each in proportion
// to its share of the trace, and solving magnifies that by an eigenvalue's inverse.
func rounding(blockNorm float64, samples int) float64 {
	return singleRounding / tolerance * blockNorm / math.Sqrt(float64(samples))
}

// singleWasHarmless says whether g is as good as one from float64 kernels: all
// eigenvalues but the one that centring annuls are above its rounding.
func (g *Gram) singleWasHarmless() bool {
	samples := float64(g.G.Rows)
	scale := g.G.Trace() / samples
	if scale < smallestMeanSquare*float64(len(g.Mean)) {
		return false
	}
	// They are if this has a Cholesky factor.
	shifted := g.G.Clone()
	floats.AddConst(scale/samples, shifted.Data)
	shifted.AddDiagonal(-g.Rounding)
	return linalg.Cholesky(shifted) == nil
}
