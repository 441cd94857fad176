package gram_test

import (
	"math"
	"runtime"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/oracle"
)

func TestScatterMatchesPlainSums(t *testing.T) {
	for _, shape := range [][2]int{{0, 3}, {5, 2}, {300, 17}, {12_000, 41}} {
		random, features := oracle.Random(shape[0]), shape[1]
		x, origin := oracle.Noise(random, shape[0], features), oracle.Noise(random, 1, features)[0]
		origin[1] = math.NaN()
		var rows []int
		wantSum, wantOuter := make([]float64, features), make([]float64, features*features)
		for i, row := range x {
			if row[1] = math.Inf(1); random.IntN(4) == 0 {
				continue
			}
			rows = append(rows, i)
			for j := range features {
				for k := range features {
					if j != 1 && k != 1 {
						wantOuter[j*features+k] += (row[j] - origin[j]) * (row[k] - origin[k])
					}
				}
				if j != 1 {
					wantSum[j] += row[j] - origin[j]
				}
			}
		}
		var first *data.Matrix
		for _, threads := range []int{1, 3} {
			before := runtime.GOMAXPROCS(threads)
			sum, outer, err := gram.Scatter(t.Context(), data.Rows[float64](x), rows, origin)
			runtime.GOMAXPROCS(before)
			if err != nil {
				t.Fatal(err)
			}
			oracle.Near(t, "sum", sum, wantSum, 1e-12)
			oracle.Near(t, "outer", outer.Data, wantOuter, 1e-12)
			if first == nil {
				first = outer
			}
			oracle.Near(t, "outer on more threads", outer.Data, first.Data, 0)
		}
	}
}
