package ridge

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

// knotTolerance bounds the error of interpolation, relative to the left-out error.
const knotTolerance = 1e-7

// interpolation returns the indices of a few decays, and the decays × knots
// weights that give any target's left-out error at every decay from that at those.
//
// A left-out residual is a constant plus multiples of s/(s+λ) over the eigenvalues
// s of the remaining samples, which interlace those of all. Such curves and their
// squares span few dimensions, and pivoted Gram–Schmidt picks decays that fix them.
func interpolation(spectrum *gram.Spectrum, decays []float64) (knots []int, weights *data.Matrix) {
	rest, expansion := typicalCurves(spectrum, decays), linalg.New(len(decays), len(decays))
	lengths := make([]float64, len(decays))
	for k := range decays {
		for d := range decays {
			lengths[d] = floats.Dot(rest.Row(d), rest.Row(d))
		}
		knot := floats.MaxIdx(lengths)
		if lengths[knot] < knotTolerance*knotTolerance*float64(rest.Cols) {
			break
		}
		// Each row of rest stays its curve less its row of expansion times the knots' curves.
		for d := range decays {
			if d != knot {
				share := floats.Dot(rest.Row(d), rest.Row(knot)) / lengths[knot]
				floats.AddScaled(rest.Row(d), -share, rest.Row(knot))
				floats.AddScaled(expansion.Row(d), -share, expansion.Row(knot))
				expansion.Set(d, k, share)
			}
		}
		clear(rest.Row(knot))
		clear(expansion.Row(knot))
		expansion.Set(knot, k, 1)
		knots = append(knots, knot)
	}
	return knots, expansion.View(0, len(decays), 0, len(knots))
}

// typicalCurves returns decays × curves: 1, s/(s+λ) and its square, for s across the spectrum.
func typicalCurves(spectrum *gram.Spectrum, decays []float64) *data.Matrix {
	least, largest := spectrum.Values[spectrum.Rank-1], spectrum.Values[0]
	if spectrum.Rank < len(spectrum.Values) { // leaving out samples can then shrink the least one
		least *= 1e-4
	}
	poles := floats.LogSpan(make([]float64, 16+int(6*math.Log10(largest/least))), least, largest)
	curves := linalg.New(len(decays), 1+2*len(poles))
	for d, decay := range decays {
		row := curves.Row(d)
		row[0] = 1
		for k, s := range poles {
			kept := s / (s + decay)
			row[1+2*k], row[2+2*k] = kept, kept*kept
		}
	}
	return curves
}
