package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFusedKernels(t *testing.T) {
	for _, set := range singles {
		t.Run(set.Name+"/float32", func(t *testing.T) { testFused(t, set) })
	}
	for _, set := range doubles {
		t.Run(set.Name+"/float64", func(t *testing.T) { testFused(t, set) })
	}
}

func testFused[T Float](t *testing.T, set *Set[T]) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, columns := range []int{1, FusedUnit - 1, FusedUnit, 3*FusedUnit + 5, 2*stripColumns + 17} {
		for count := 1; count <= set.Lanes; count++ {
			checkPackCentred[T, float32](t, set, rng, count, columns)
			checkPackCentred[T, float64](t, set, rng, count, columns)
		}
		for count := range 3 * summedRows {
			checkSumOffsets(t, set, rng, count, columns)
		}
	}
}

func guardedRows[T Float](rng *rand.Rand, count, length int) [][]T {
	rows := make([][]T, count)
	for i := range rows {
		rows[i], _ = guarded[T](rng, length, math.NaN())
	}
	return rows
}

func checkSumOffsets[T Float](t *testing.T, set *Set[T], rng *rand.Rand, count, columns int) {
	first := rng.IntN(5)
	rows := guardedRows[T](rng, count, first+columns)
	origin, _ := guarded[float64](rng, columns, math.NaN())
	sums, got := guarded[float64](rng, columns, 7)
	want := slices.Clone(got)
	for _, row := range rows {
		addOffsets(want[guardValues:], row[first:], nil, origin)
	}
	set.SumOffsets(sums, rows, first, origin)
	requireNear(t, "SumOffsets", got, want, 0)
}

func checkPackCentred[T, S Float](t *testing.T, set *Set[T], rng *rand.Rand, count, columns int) {
	first := rng.IntN(5)
	rows, mean := guardedRows[S](rng, count, first+columns), make([]float64, columns)
	for j := range mean {
		// It is exact in T, so that rounding it or not gives the same.
		if mean[j] = float64(T(rng.NormFloat64())); j%5 == 2 {
			mean[j], rows[j%count][first+j] = math.NaN(), S(math.Inf(1))
		}
	}
	panel, got := guarded[T](rng, columns*set.Lanes, 7)
	want, centred, centrer := slices.Clone(got), make([]T, count*columns), NewCentrer(set, columns)
	centrer.SetMean(mean)
	PackCentred(centrer, panel, rows, first)
	copy(want[guardValues:], panel) // for the lanes that are arbitrary
	for i, row := range rows {
		centre(centred[i*columns:], row[first:], nil, mean)
	}
	gather(want[guardValues:], set.Lanes, centred, columns, 1, count, columns)
	requireNear(t, "PackCentred", got, want, 0)
}
