package prep

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/interp"

	"example.org/sigspace/internal/targets"
)

func TestQuantileMatchesRanksToTheTrainingDistribution(t *testing.T) {
	// along interpolates sorted values that are spread evenly from 0 to 1.
	along := func(sorted []float64) func(float64) float64 {
		shares := make([]float64, len(sorted))
		for k := range shares {
			shares[k] = float64(k) / float64(len(sorted)-1)
		}
		var line interp.PiecewiseLinear
		must(0, line.Fit(shares, sorted))
		return line.Predict
	}
	for name, change := range map[string]func(v float64) float64{
		"either sign":        func(v float64) float64 { return v - 20 },
		"ties":               func(v float64) float64 { return math.Round(v - 20) },
		"alike for 9 digits": func(v float64) float64 { return -1 - v*1e-10 },
	} {
		const features = 80
		x := noise(14, features)
		x = each(x, func(i, j int) float64 { return change(x[i][j]) })
		x[0][8], x[2][0], x[2][5] = math.Inf(1), nan, nan
		for _, i := range train[:4] {
			x[i][20] = nan
		}
		used := each(x, func(i, j int) float64 { return x[i][j] })
		for _, row := range used {
			row[20] = nan
		}
		quantiles := make([]float64, features-1)
		for _, i := range train {
			_, values := present(used[i])
			slices.Sort(values)
			for k := range quantiles {
				quantiles[k] += along(values)(float64(k)/(features-2)) / float64(len(train))
			}
		}
		quantile := along(quantiles)
		agree(t, name, valuesOf(must(prepared(t, "quantile", setOf(x), train, targets.Target{}))), each(used, func(i, j int) float64 {
			_, values := present(used[i])
			rank := -0.5
			for _, v := range values {
				if v < x[i][j] {
					rank++
				} else if v == x[i][j] {
					rank += 0.5
				}
			}
			return quantile(rank / float64(len(values)-1))
		}), 1e-13)
	}
}
