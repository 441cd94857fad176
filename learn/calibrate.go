package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// Sharpness returns the factor t for which softmax(t·outputs) has the least log
// loss on labels; the outputs must be held-out ones. It is positive, so it never
// changes which class wins. As in Platt's method each label is doubted by the
// rule of succession, which keeps t finite when no sample is wrong.
func Sharpness(outputs *data.Matrix, labels []int) float64 {
	counts := make([]float64, outputs.Cols)
	for _, label := range labels {
		counts[label]++
	}
	// The loss is convex in t, with slope Σ E_softmax[output] − observed.
	observed := 0.0
	for i, label := range labels {
		row, doubt := outputs.Row(i), 1/(counts[label]+2)
		others := (floats.Sum(row) - row[label]) / float64(len(row)-1)
		observed += (1-doubt)*row[label] + doubt*others
	}
	probabilities := make([]float64, outputs.Cols)
	lo, hi := 1e-3, 1e3
	for range 30 {
		t, expected := math.Sqrt(lo*hi), 0.0
		for i := range labels {
			Softmax(floats.ScaleTo(probabilities, t, outputs.Row(i)))
			expected += floats.Dot(probabilities, outputs.Row(i))
		}
		if expected < observed {
			lo = t
		} else {
			hi = t
		}
	}
	return hi
}
