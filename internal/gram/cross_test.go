package gram

import (
	"math"
	"slices"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

func TestBackEqualsBruteForceWhenTermsCancel(t *testing.T) {
	for _, s := range [][3]int{{5, 3, 1}, {28, 2001, 3}, {131, 800, 101}} {
		x := simulated[float32](1, s[0], s[1], 1000, 1)
		x[1], x[2][2] = x[0], float32(math.NaN())
		for _, row := range x[:len(x)-1] {
			row[1] = float32(math.NaN())
		}
		g := computed(t, x)
		dual := plainCentred(simulated[float64](2, s[2], s[0], 0, 0), make([]float64, s[0]))
		want := plainProducts(dual, plainCentred(x, g.Mean).Transposed())
		for i := range dual.Rows { // the two samples are the same
			dual.Row(i)[0] += 1e7
			dual.Row(i)[1] -= 1e7
		}
		maps, err := Back(t.Context(), x, g.Mean, dual)
		if err != nil {
			t.Fatal(err)
		}
		requireWithin(t, "maps", maps.Data, want.Data, 1e-7)
		requireWithin(t, "left-out feature", maps.Col(1), make([]float64, s[2]), 0)
	}
}

func TestCrossAndApplyEqualBruteForceAloneOrTogether(t *testing.T) {
	for _, s := range [][3]int{{3, 2, 7}, {13, 53, 9001}, {batchSamples + 3, 5, 800}} {
		fresh, train := simulated[float64](1, s[0], s[2], 1000, 1), simulated[float32](2, s[1], s[2], 1000, 1)
		train[1][5] = float32(math.NaN())
		for _, row := range train {
			row[4] = float32(math.NaN())
		}
		fresh[1][0], fresh[1][4], fresh[1][s[2]-1], fresh[2][4] = math.NaN(), math.NaN(), math.Inf(1), math.Inf(1)
		mean, missing := computed(t, train).Mean, make([]int, s[0])
		missing[1] = 2
		x, weights := plainCentred(fresh, mean), plainCentred(train, mean)
		want := &Products{Values: plainProducts(x, weights), Missing: missing}
		for i := range x.Rows {
			want.Norms = append(want.Norms, plainProducts(x.RowRange(i, i+1), x.RowRange(i, i+1)).At(0, 0))
		}
		weights.Set(0, 4, math.NaN()) // of a feature that is left out
		checkProducts(t, fresh, want, func(src data.Source) (*Products, error) { return Cross(t.Context(), src, train, mean) })
		checkProducts(t, fresh, want, func(src data.Source) (*Products, error) {
			return Apply(t.Context(), src, mean, data.MatrixRows(weights))
		})
	}
}

func checkProducts(t *testing.T, fresh data.Rows[float64], want *Products, multiply func(data.Source) (*Products, error)) {
	t.Helper()
	all, err := multiply(fresh)
	if err != nil {
		t.Fatal(err)
	}
	requireWithin(t, "values", all.Values.Data, want.Values.Data, 1e-13)
	requireWithin(t, "norms", all.Norms, want.Norms, 1e-13)
	if !slices.Equal(all.Missing, want.Missing) {
		t.Errorf("missing %v, want %v", all.Missing, want.Missing)
	}
	for i := range fresh {
		alone, err := multiply(fresh[i : i+1])
		if err != nil || !slices.Equal(alone.Values.Data, all.Values.Row(i)) || alone.Norms[0] != all.Norms[i] {
			t.Fatalf("sample %d differs when it comes alone (error: %v)", i, err)
		}
	}
}

func TestShapesThatDisagreeAreRefused(t *testing.T) {
	x := simulated[float32](1, 4, 10, 0, 0)
	g := computed(t, x)
	_, back := Back(t.Context(), x[:3], g.Mean, g.G)
	_, cross := Cross(t.Context(), x, x, g.Mean[:9])
	_, apply := Apply(t.Context(), x, g.Mean, data.MatrixRows(linalg.New(1, 9)))
	if back == nil || cross == nil || apply == nil {
		t.Errorf("got %v, %v and %v", back, cross, apply)
	}
}
