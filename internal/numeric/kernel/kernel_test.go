package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const guardValues = 64

// guarded returns n random values with guards on both sides, and the whole.
// Guards that are NaN spoil whatever reads them.
func guarded[T Float](rng *rand.Rand, n int, guard float64) (values, whole []T) {
	whole = slices.Repeat([]T{T(guard)}, n+2*guardValues)
	values = whole[guardValues:][:n:n]
	for i := range values {
		values[i] = T(rng.NormFloat64())
	}
	return values, whole
}

func requireNear[T Float](t *testing.T, what string, got, want []T, limit float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= limit) {
			t.Fatalf("%s: value %d is %g, want %g", what, i-guardValues, got[i], want[i])
		}
	}
}

func TestEverySet(t *testing.T) {
	for _, set := range singles {
		t.Run(set.Name+"/float32", func(t *testing.T) { testSet(t, set, 5e-5) })
	}
	for _, set := range doubles {
		t.Run(set.Name+"/float64", func(t *testing.T) { testSet(t, set, 1e-12) })
	}
}

func testSet[T Float](t *testing.T, set *Set[T], limit float64) {
	if set.Lanes%set.Height != 0 || set.Width%(TileVectors*set.Lanes) != 0 {
		t.Errorf("the tuning does not fit the tiles")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for rows := 1; rows <= set.Height; rows++ {
		for cols := 1; cols <= (TileVectors+2)*set.Lanes; cols++ {
			for _, depth := range []int{1, 32, 2 + rng.IntN(100)} {
				checkStrip(t, set, rng, rows, cols, depth, limit)
			}
		}
	}
	for count := 1; count <= set.Lanes; count++ {
		for depth := 1; depth <= 3*set.Lanes; depth++ {
			stride := depth + count + rng.IntN(3)
			checkPack(t, set, set.PackRows, rng, stride, stride, 1, count, depth)
			checkPack(t, set, set.PackColumns, rng, stride, 1, stride, count, depth)
		}
	}
	for n := range 5 * streamUnit {
		checkCentre[T, float32](t, set, rng, n)
		checkCentre[T, float64](t, set, rng, n)
		checkAddOffsets(t, set, rng, n)
	}
}

func checkStrip[T Float](t *testing.T, set *Set[T], rng *rand.Rand, rows, cols, depth int, limit float64) {
	cRow, aRow, aStep, bGroup, bStep := cols+rng.IntN(3), depth+1, 1, set.Lanes, cols+1
	if rng.IntN(2) == 0 {
		aRow, aStep = 1, set.Lanes
	}
	if rng.IntN(2) == 0 {
		bGroup, bStep = depth*set.Lanes, set.Lanes
	}
	inB := func(k, j int) int { return k*bStep + j/set.Lanes*bGroup + j%set.Lanes }
	a, _ := guarded[T](rng, (rows-1)*aRow+(depth-1)*aStep+1, math.NaN())
	b, _ := guarded[T](rng, inB(depth-1, cols-1)+1, math.NaN())
	c, got := guarded[float64](rng, (rows-1)*cRow+cols, 7)
	want := slices.Clone(got)
	for i := range rows {
		for j := range cols {
			for k := range depth {
				want[guardValues+i*cRow+j] += 0.3 * float64(a[i*aRow+k*aStep]) * float64(b[inB(k, j)])
			}
		}
	}
	set.Strip(c, cRow, rows, cols, depth, 0.3, a, aRow, aStep, b, bGroup, bStep)
	requireNear(t, "Strip", got, want, limit)
}

func checkPack[T Float](t *testing.T, set *Set[T], pack packFunc[T], rng *rand.Rand, stride, across, along, count, depth int) {
	from, _ := guarded[T](rng, (count-1)*across+(depth-1)*along+1, math.NaN())
	panel, got := guarded[T](rng, depth*set.Lanes, 7)
	want := slices.Clone(got)
	pack(panel, from, stride, count, depth)
	copy(want[guardValues:], panel) // for the lanes that are arbitrary
	gather(want[guardValues:], set.Lanes, from, across, along, count, depth)
	requireNear(t, "packing", got, want, 0)
}

func checkCentre[T, S Float](t *testing.T, set *Set[T], rng *rand.Rand, n int) {
	x, _ := guarded[S](rng, n, math.NaN())
	mean, _ := guarded[float64](rng, n, 7)
	for j := 2; j < n; j += 5 {
		mean[j], x[j] = math.NaN(), S(math.Inf(1))
	}
	out, got := guarded[T](rng, n, 7)
	want := slices.Clone(got)
	centre(want[guardValues:], x, nil, mean)
	Centre(set, out, x, nil, mean)
	requireNear(t, "Centre", got, want, 0)
}

func checkAddOffsets[T Float](t *testing.T, set *Set[T], rng *rand.Rand, n int) {
	x, _ := guarded[T](rng, n, math.NaN())
	origin, _ := guarded[float64](rng, n, math.NaN())
	sums, got := guarded[float64](rng, n, 7)
	want := slices.Clone(got)
	addOffsets(want[guardValues:], x, nil, origin)
	set.AddOffsets(sums, x, nil, origin)
	requireNear(t, "AddOffsets", got, want, 0)
}
