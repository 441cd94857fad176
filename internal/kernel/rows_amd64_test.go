package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// rowResults runs every row kernel on many shapes, and returns all that they
// wrote along with the values around it.
func rowResults() (results []float64) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		return values
	}
	record := func(n int, run func(out []float64)) {
		guarded := draw(n + 2*Band)
		run(guarded[Band : Band+n])
		results = append(results, guarded...)
	}
	for n := range 140 {
		stride, x := n+3, draw(n)
		for count := range 10 {
			rows := draw(count * stride)
			record(count, func(dots []float64) { DotRows(dots, rows, stride, x) })
			record(n, func(y []float64) { SubtractRows(y, count, draw(2*count), 2, rows, stride, 0.5) })
		}
		if n == 0 {
			continue
		}
		// The root is 0, as are the lanes past the last pole.
		record(n, func(terms []float64) {
			sum, slope := SumPoles(terms, draw(n), x, 1, -1)
			results = append(results, sum, slope)
		})
		if n%Band == 0 {
			rows := draw(Band * stride)
			for i := range Band * Band {
				r, c := i/Band, i%Band
				rows[r*stride+n-Band+c] = rows[c*stride+n-Band+r]
			}
			record(n, func(y []float64) { AddSymmetricBand(y, rows, stride, x) })
		}
	}
	return results
}

func TestRowKernelsAgreeWithPlainGo(t *testing.T) {
	results := map[string][]float64{}
	for _, set := range slices.Backward(doubles) { // the best comes last, and stays
		rowsOnAVX512, rowsOnAVX2 = set.Name == "AVX-512", set.Name == "AVX2"
		results[set.Name] = rowResults()
	}
	for name, got := range results {
		if slices.ContainsFunc(got, math.IsNaN) || !floats.EqualApprox(got, results["Go"], 1e-12) {
			t.Errorf("%s differs from plain Go", name)
		}
	}
}
