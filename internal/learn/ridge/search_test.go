package ridge

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

func TestSearchChoosesAsMeasuringEveryDecayDoes(t *testing.T) {
	const count = 24 // targets, from pure noise to nearly exact ones
	for shape, x := range cohorts() {
		for _, design := range []string{"plain", "groups", "confounds"} {
			random, y := oracle.Random(2), linalg.New(len(x), count)
			for k, weights := range oracle.Noise(random, count, len(x[0])) {
				for i := range x {
					y.Set(i, k, math.Pow(2, float64(k-10))*random.NormFloat64()+floats.Dot(x[i], weights))
				}
			}
			p, _ := designed(x, y.Col(0), design)
			p.Target = targets.Target{Values: y}
			spectrum, decays := oracle.Must(p.Spectrum(p.Gram)), Learner{}.grid(gram.Scale(p.Gram))
			residuals := oracle.Must(newPath(spectrum, y).holdOut(t.Context(), p, nil, decays))
			for k := range count {
				errors, knots := make([]float64, len(decays)), 0
				for d := range errors {
					errors[d] = errorPerSample(residuals[d].View(0, len(x), k, k+1))
				}
				tuned := &tuning{decays: decays, limit: math.Inf(1)}
				err := search(spectrum, []*tuning{tuned}, 1, func(decay float64, _ []int) (*data.Matrix, error) {
					knots++
					return linalg.Wrap(1, 1, errors[slices.Index(decays, decay):]), nil
				})
				if excess := errors[tuned.chosen[0]]/errors[leastError(errors)] - 1; err != nil || !tuned.unsure && excess > tolerance || knots >= len(decays) {
					t.Errorf("%s, %s, target %d: %g above the least error after %d knots; %v", shape, design, k, excess, knots, err)
				}
			}
		}
	}
}
