package ridge

import (
	"math"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
)

// The decays tried, as powers of ten times the Gram matrix's scale. Spectra,
// whose eigenvalues fall steeply, choose the weak end.
const (
	strongest      = 2
	weakest        = -9
	stepsPerDecade = 4
	decayCount     = (strongest-weakest)*stepsPerDecade + 1
)

// candidates returns the decays to choose from, strongest first.
func (l Learner) candidates(spectrum *gram.Spectrum, scale float64) ([]float64, error) {
	if l.Decay == nil && l.EffectiveParameters > 0 {
		decay, err := decayFor(spectrum, l.EffectiveParameters)
		return []float64{decay}, err
	}
	return l.grid(scale), nil
}

// grid is candidates where they need no spectrum.
func (l Learner) grid(scale float64) []float64 {
	if l.Decay != nil {
		return []float64{*l.Decay}
	}
	decays := make([]float64, decayCount)
	for i := range decays {
		decays[i] = scale * math.Pow(10, strongest-float64(i)/stepsPerDecade)
	}
	return decays
}

// leastError returns the index of the smallest error. A later, weaker decay must win
// by more than rounding, and a NaN never wins.
func leastError(errors []float64) int {
	best, least := 0, math.Inf(1)
	for l, sum := range errors {
		if sum < least*(1-1e-7) {
			best, least = l, sum
		}
	}
	return best
}

// effectiveParameters is Σ (s/(s+λ))² over the eigenvalues s, which is
// Hansen et al.'s Tr[HJ⁻¹HJ⁻¹]. It does not count the intercept.
func effectiveParameters(spectrum *gram.Spectrum, decay float64) float64 {
	sum := 0.0
	for _, s := range spectrum.Values[:spectrum.Rank] {
		kept := s / (s + decay)
		sum += kept * kept
	}
	return sum
}

// decayFor inverts effectiveParameters, which falls as the decay grows.
func decayFor(spectrum *gram.Spectrum, wanted float64) (float64, error) {
	rank := float64(spectrum.Rank)
	if wanted > rank {
		return 0, folds.Unsuitedf("%d training samples leave ridge at most %d effective parameters; lower --effective-parameters from %g",
			spectrum.Vectors.Cols, spectrum.Rank, wanted)
	}
	// Were all eigenvalues equal to s, the answer would be ratio·s.
	ratio := math.Sqrt(rank/wanted) - 1
	lo, hi := ratio*spectrum.Values[spectrum.Rank-1], ratio*spectrum.Values[0]
	for range 64 {
		if mid := math.Sqrt(lo) * math.Sqrt(hi); effectiveParameters(spectrum, mid) > wanted {
			lo = mid
		} else {
			hi = mid
		}
	}
	return hi, nil
}
