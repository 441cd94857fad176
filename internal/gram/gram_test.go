package gram

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
)

// simulated returns noise of unit spread around offset, plus three factors of the given strength.
func simulated[S data.Float](seed uint64, samples, features int, offset, strength float64) data.Rows[S] {
	rng := rand.New(rand.NewPCG(seed, 7))
	loadings, rows := make([][3]float64, features), make(data.Rows[S], samples)
	for j := range loadings {
		loadings[j] = [3]float64{rng.NormFloat64(), rng.NormFloat64() / 2, rng.NormFloat64() / 3}
	}
	for i := range rows {
		rows[i] = make([]S, features)
		a, b, c := rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		for j, l := range loadings {
			rows[i][j] = S(offset + rng.NormFloat64() + strength*(a*l[0]+b*l[1]+c*l[2]))
		}
	}
	return rows
}

// plainMean is that of the finite values, or NaN where they are fewer than three quarters.
func plainMean[S data.Float](x data.Rows[S]) []float64 {
	mean := make([]float64, len(x[0]))
	for j := range mean {
		count := 0
		for _, row := range x {
			if data.Finite(float64(row[j])) {
				mean[j] += float64(row[j])
				count++
			}
		}
		if mean[j] /= float64(count); 4*count < 3*len(x) {
			mean[j] = math.NaN()
		}
	}
	return mean
}

// plainCentred returns x − mean, with 0 for what is not finite.
func plainCentred[S data.Float](x data.Rows[S], mean []float64) *data.Matrix {
	centred := linalg.New(x.Dims())
	for i, row := range x {
		for j, v := range row {
			if d := float64(v) - mean[j]; data.Finite(d) {
				centred.Set(i, j, d)
			}
		}
	}
	return centred
}

func plainProducts(a, b *data.Matrix) *data.Matrix {
	c := linalg.New(a.Rows, b.Rows)
	for i := range a.Rows {
		for j := range b.Rows {
			c.Set(i, j, floats.Dot(a.Row(i), b.Row(j)))
		}
	}
	return c
}

// requireWithin compares values relative to the largest that is wanted. NaN equals NaN.
func requireWithin(t *testing.T, what string, got, want []float64, limit float64) {
	t.Helper()
	size := 0.0
	for _, v := range want {
		if data.Finite(v) {
			size = max(size, math.Abs(v))
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i, v := range want {
		if math.IsNaN(v) != math.IsNaN(got[i]) || math.Abs(got[i]-v) > limit*size {
			t.Fatalf("%s: value %d is %g, want %g", what, i, got[i], v)
		}
	}
}

func forced[T data.Float](t *testing.T, src data.Source) *Gram {
	t.Helper()
	g, _, err := compute[T](t.Context(), src)
	if err == nil {
		g, err = WithGaps(t.Context(), src, g)
	}
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func computed(t *testing.T, src data.Source) *Gram {
	t.Helper()
	g, err := Compute(t.Context(), src)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func checkGram[S data.Float](t *testing.T, x data.Rows[S]) {
	t.Helper()
	mean := plainMean(x)
	centred := plainCentred(x, mean)
	want := plainProducts(centred, centred)
	for limit, g := range map[float64]*Gram{5e-7: forced[float32](t, x), 1e-11: forced[float64](t, x)} {
		requireWithin(t, "G", g.G.Data, want.Data, limit)
		requireWithin(t, "mean", g.Mean, mean, 1e-14)
		requireWithin(t, "transpose", g.G.Transposed().Data, g.G.Data, 0)
		for i := range g.G.Rows {
			if sum := floats.Sum(g.G.Row(i)); math.Abs(sum) > 1e-14*g.G.Trace() {
				t.Fatalf("row %d sums to %g", i, sum)
			}
		}
	}
}

func TestGramEqualsBruteForceWithALargeMean(t *testing.T) {
	for _, s := range [][2]int{{1, 5}, {2, 1}, {3, 0}, {7, 15}, {17, 1025}, {28, 20_011}, {49, 2300}, {130, 3}, {403, 1100}, {1601, 21}} {
		checkGram(t, simulated[float32](1, s[0], s[1], 1000, 1))
		checkGram(t, simulated[float64](2, s[0], s[1], 1000, 1))
	}
}

func TestGramFillsGapsAndLeavesOutWhatManySamplesLack(t *testing.T) {
	x := simulated[float32](3, 21, 1100, 5, 1)
	x[0][0], x[20][1099], x[3][40] = float32(math.NaN()), float32(math.NaN()), float32(math.Inf(1))
	x[0][41], x[5][42], x[6][42] = float32(math.Inf(-1)), float32(math.Inf(1)), float32(math.Inf(-1))
	for i := range x {
		for j := i + 1; j <= len(x); j++ { // from one gap to nothing else
			x[i][100+j] = float32(math.NaN())
		}
	}
	checkGram(t, x)
}

func TestAFoldFillsGapsFromItsTrainingSamples(t *testing.T) {
	x, random := simulated[float32](7, 30, 2600, 1000, 1), rand.New(rand.NewPCG(1, 2))
	for _, row := range x {
		for j := range row {
			if j%3 > 0 && random.Float64() < float64(j%10)/9 {
				row[j] = float32(math.NaN())
			}
		}
	}
	train := data.Indices(30)[7:26]
	g, err := computed(t, x).Fill(t.Context(), x, train, data.Enough(len(train)))
	if err != nil {
		t.Fatal(err)
	}
	centred := plainCentred(x, plainMean(x[7:26]))
	got, want := Split(g.G, train, []int{0, 29}), plainProducts(centred, centred)
	requireWithin(t, "training", got.Gram.Data, want.Pick(train, train).Data, 1e-11)
	requireWithin(t, "test", got.Products.Data, want.Pick([]int{0, 29}, train).Data, 1e-11)

	cross, crossErr := Cross(t.Context(), x, x, g.Mean)
	maps, backErr := Back(t.Context(), x, g.Mean, linalg.Identity(30))
	if err := errors.Join(crossErr, backErr); err != nil {
		t.Fatal(err)
	}
	requireWithin(t, "products about the fold's mean", cross.Values.Data, g.G.Data, 1e-11)
	requireWithin(t, "maps", maps.Data, plainCentred(x, g.Mean).Data, 1e-13)
}

func TestConstantFeaturesContributeNothing(t *testing.T) {
	row := slices.Repeat([]float64{0.1, -1e300, 1.7e308, 1.0 / 3, 1e-310}, 9)
	x := data.Rows[float64](slices.Repeat([][]float64{row}, 7))
	for _, g := range []*Gram{forced[float32](t, x), forced[float64](t, x)} {
		if !slices.Equal(g.G.Data, make([]float64, 49)) || !slices.Equal(g.Mean, row) {
			t.Errorf("got G %v and mean %v", g.G.Data, g.Mean)
		}
	}
}

func TestNoResultDependsOnTheThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, s := range [][2]int{{28, 30_001}, {300, 3001}, {601, 1100}, {1601, 530}} {
		x := simulated[float32](4, s[0], s[1], 10, 1)
		for j := 0; j < s[1]; j += 7 {
			x[j%s[0]][j] = float32(math.NaN())
		}
		var first []float64
		for _, threads := range []int{1, 2, 8} {
			runtime.GOMAXPROCS(threads)
			g := forced[float64](t, x)
			maps, backErr := Back(t.Context(), x, g.Mean, g.G.RowRange(0, 3))
			cross, crossErr := Cross(t.Context(), x[:5], x, g.Mean)
			if err := errors.Join(backErr, crossErr); err != nil {
				t.Fatal(err)
			}
			all := slices.Concat(forced[float32](t, x).G.Data, g.G.Data, g.Mean, maps.Data, cross.Values.Data, cross.Norms)
			if first == nil {
				first = all
			}
			if !slices.Equal(all, first) {
				t.Errorf("shape %v: %d threads give other bits than 1", s, threads)
			}
		}
	}
}

func TestOverflowIsAnError(t *testing.T) {
	huge := data.Rows[float64]{{1e200, 1}, {-1e200, 2}}
	_, squares := Compute(t.Context(), huge)
	_, means := Compute(t.Context(), data.Rows[float64]{{1.7e308}, {-1.7e308}})
	_, cross := Cross(t.Context(), huge, data.Rows[float64]{{0, 1}}, []float64{0, 0})
	_, centring := Apply(t.Context(), data.Rows[float64]{{1.7e308}}, []float64{-1.7e308}, data.Rows[float64]{{0}})
	_, back := Back(t.Context(), huge, []float64{0, 0}, linalg.Wrap(1, 2, []float64{1e200, 0}))
	for i, err := range []error{squares, means, cross, centring, back} {
		if !errors.Is(err, errOverflow) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

type unreadable struct{ data.Source }

var errUnreadable = errors.New("unreadable")

func (unreadable) Read(*data.Block, data.Span, data.Span) error { return errUnreadable }

func TestReadErrorsAndCancellationStopEveryPass(t *testing.T) {
	x := simulated[float32](5, 4, 5000, 0, 0)
	g := computed(t, x)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	check := func(ctx context.Context, src data.Source, want error) {
		_, gram := Compute(ctx, src)
		_, back := Back(ctx, src, g.Mean, g.G)
		_, cross := Cross(ctx, x, src, g.Mean)
		_, apply := Apply(ctx, src, g.Mean, data.MatrixRows(linalg.New(1, 5000)))
		for i, err := range []error{gram, back, cross, apply} {
			if !errors.Is(err, want) {
				t.Errorf("pass %d: got %v, want %v", i, err, want)
			}
		}
	}
	check(cancelled, x, context.Canceled)
	check(t.Context(), unreadable{x}, errUnreadable)
}

func TestProgressReachesItsTotal(t *testing.T) {
	finished := map[string]bool{}
	ctx := progress.With(t.Context(), func(stage string, done, total int) { finished[stage] = done == total })
	x := simulated[float32](6, 4, 5000, 0, 0)
	g, err := Compute(ctx, x)
	if err == nil {
		_, err = Back(ctx, x, g.Mean, g.G)
	}
	if err != nil || !finished["Multiplying"] || !finished["Drawing maps"] {
		t.Errorf("got %v, %v", finished, err)
	}
}
