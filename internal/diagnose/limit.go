package diagnose

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// The degrees of freedom of the t distributions that errors are taken to have.
var (
	anyTails    = []float64{2.5, 3, 4, 6, 10, 30, 100}
	longTails   = []float64{1.5, 2, 3, 4}
	normalTails = []float64{100}
)

// limitOf returns the value that a further error exceeds with some chance, given standardised
// errors and their weights. It averages over t distributions of some tails and of any scale,
// by their likelihood, so that few errors or heavy tails raise it.
func limitOf(errors, weights, tails []float64, chance float64) float64 {
	const scales, steps, highest = 50, 16, 1e9
	sizes, counts, censored := censor(errors, weights)
	if len(sizes) == 0 {
		return highest
	}
	var candidates []distuv.StudentsT
	var shares []float64
	for _, freedom := range tails {
		for _, scale := range floats.LogSpan(make([]float64, scales), 0.4, 8) {
			t := distuv.StudentsT{Sigma: scale, Nu: freedom}
			likelihood := floats.Sum(counts)*t.LogProb(0) + censored*math.Log(max(t.Survival(sizes[0]), math.SmallestNonzeroFloat64))
			for k, size := range sizes {
				likelihood -= counts[k] * (freedom + 1) / 2 * math.Log(1+size*size/(scale*scale*freedom))
			}
			candidates, shares = append(candidates, t), append(shares, likelihood)
		}
	}
	linalg.Softmax(shares)
	low, high := 1.0, highest
	for range steps {
		middle, beyond := math.Sqrt(low*high), 0.0
		for k, t := range candidates {
			if shares[k] > chance/100 {
				beyond += shares[k] * t.Survival(middle)
			}
		}
		if beyond > chance {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// censor returns the errors' sizes, from the largest down, and their weights. It leaves out the
// few largest, and returns their summed weight. Those only count as being at least as large
// as the rest, so that wrong records cannot pass for a heavy tail.
func censor(errors, weights []float64) (sizes, counts []float64, censored float64) {
	const share, fewest = 0.02, 2
	order := data.Indices(len(errors))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(errors[b]), math.Abs(errors[a])) })
	wanted := max(fewest, share*floats.Sum(weights))
	for _, i := range order {
		if censored < wanted {
			censored += weights[i]
		} else {
			sizes, counts = append(sizes, math.Abs(errors[i])), append(counts, weights[i])
		}
	}
	return sizes, counts, censored
}
