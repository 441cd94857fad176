package gram

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func TestSNVEqualsMultiplyingTheVariates(t *testing.T) {
	for name, change := range map[string]func(i, j int, v float64) float64{
		"noise":         func(_, j int, v float64) float64 { return 30 + math.Sin(float64(j)) + v },
		"mostly gain":   func(i, j int, v float64) float64 { return float64(1+i)*math.Sin(float64(j)) + 1e-5*v },
		"mostly level":  func(i, _ int, v float64) float64 { return 1e6*float64(i) + v },
		"one very weak": func(i, j int, v float64) float64 { return (math.Sin(float64(j)) + v) * min(1, 1e-7+float64(i)) },
	} {
		x, variates := oracle.Noise(oracle.Random(1), 20, 300), oracle.Noise(oracle.Random(1), 20, 300)
		for i, row := range x {
			for j, v := range row {
				row[j] = change(i, j, v)
			}
			row[0] = math.NaN() // a feature that is left out
			mean, deviation := stat.PopMeanStdDev(row[1:], nil)
			copy(variates[i], row)
			floats.AddConst(-mean, variates[i])
			floats.Scale(1/deviation, variates[i])
		}
		src, view := data.Rows[float64](x), data.Rows[float64](variates)
		got, want := oracle.Must(oracle.Must(Compute(t.Context(), src)).SNV(t.Context(), src, view)), oracle.Must(Compute(t.Context(), view))
		oracle.Near(t, name, got.G.Data, want.G.Data, 1e-13)
		oracle.Near(t, name+": mean", got.Mean[1:], want.Mean[1:], 1e-13)
		if !math.IsNaN(got.Mean[0]) {
			t.Errorf("%s: the feature that is left out has the mean %g", name, got.Mean[0])
		}
	}
}
