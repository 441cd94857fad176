package ridge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// interpolation gives any target's left-out error at every decay from that at the knots.
//
// A left-out residual is a constant plus multiples of s/(s+λ) over the eigenvalues s of
// the remaining samples, which interlace those of all. Such curves and their squares span
// few dimensions, and Gram–Schmidt on their values at the knots finds the weights.
type interpolation struct {
	rest     *data.Matrix // decays × typical curves: what the knots leave unexplained
	weights  [][]float64  // for each decay, of a curve's coefficients
	bounds   []float64    // the largest of each decay's rest
	rounding []float64    // the most that it adds to an error that is measured at each decay, as a share
}

func newInterpolation(spectrum *gram.Spectrum, decays []float64) *interpolation {
	least, largest := spectrum.Values[spectrum.Rank-1], spectrum.Values[0]
	if spectrum.Rank < len(spectrum.Values) { // leaving out samples can then shrink the least one
		least *= 1e-4
	}
	poles := floats.LogSpan(make([]float64, 16+int(6*math.Log10(largest/least))), least, largest)
	in := &interpolation{
		rest: linalg.New(len(decays), 2*len(poles)), weights: make([][]float64, len(decays)),
		bounds: make([]float64, len(decays)), rounding: make([]float64, len(decays)),
	}
	for d, decay := range decays {
		row := in.rest.Row(d)
		for k, s := range poles {
			kept := s / (s + decay)
			row[2*k], row[2*k+1] = kept, kept*kept
		}
		in.bounds[d], in.rounding[d] = 1, 1e-14*condition(spectrum, decay)
	}
	return in
}

// add makes a decay a knot, and returns the weights that it had.
func (in *interpolation) add(knot int) []float64 {
	earlier, pivot := append([]float64{}, in.weights[knot]...), slices.Clone(in.rest.Row(knot))
	length := floats.Dot(pivot, pivot)
	for d := range in.weights {
		row, share := in.rest.Row(d), 1.0 // the first knot fixes the constant
		if len(earlier) > 0 {
			share = floats.Dot(row, pivot) / length
		}
		floats.AddScaled(row, -share, pivot)
		in.weights[d], in.bounds[d] = append(in.weights[d], share), max(floats.Max(row), -floats.Min(row))
	}
	return earlier
}
