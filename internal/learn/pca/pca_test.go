package pca_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

func centred(x [][]float64) *data.Matrix {
	return linalg.Wrap(len(x), len(x[0]), oracle.Less(x, oracle.Mean(x)).RawMatrix().Data)
}

func analyse(t testing.TB, x [][]float64, groups []int, s pca.Settings) *pca.Result {
	t.Helper()
	result, err := pca.Analyse(t.Context(), linalg.Gram(centred(x)), groups, s)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// svd returns the components of x up to its rank, and their singular values.
func svd(x [][]float64) (axes [][]float64, values []float64) {
	var s mat.SVD
	var v mat.Dense
	s.Factorize(oracle.Less(x, oracle.Mean(x)), mat.SVDThin)
	s.VTo(&v)
	for k, value := range s.Values(nil) {
		if value > 1e-9 {
			axes, values = append(axes, mat.Col(nil, k, &v)), append(values, value)
		}
	}
	return axes, values
}

func aligned(axis, with []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(axis)), math.Copysign(1, floats.Dot(axis, with)), axis)
}

func inGroups(samples, size int) []int {
	groups := make([]int, samples)
	for i := range groups {
		groups[i] = i / size
	}
	return groups
}

func shapes() map[string][][]float64 {
	all := oracle.Shapes(oracle.Random(1))
	all["five"], all["two"] = oracle.Noise(oracle.Random(2), 5, 300), oracle.Noise(oracle.Random(2), 2, 9)
	// Each sample has no weight on some components, and the last on any.
	all["axes"] = [][]float64{{3, 0, 0}, {-3, 0, 0}, {0, 2.9, 0}, {0, -2.9, 0}, {0, 0, 1}, {0, 0, -1}, {0, 0, 0}}
	return all
}

func TestComponentsEqualSVD(t *testing.T) {
	for name, x := range shapes() {
		axes, values := svd(x)
		for _, sanger := range []bool{false, true} {
			r := analyse(t, x, nil, pca.Settings{Components: len(axes), Sanger: sanger})
			maps := linalg.Mul(r.Dual, centred(x))
			for k, axis := range axes {
				what := fmt.Sprint(name, " ", k, " Sanger ", sanger)
				oracle.Near(t, what, maps.Row(k), aligned(axis, maps.Row(k)), 1e-6)
				oracle.Near(t, what, r.Scores.Col(k), linalg.MulT(centred(x), maps).Col(k), 1e-6)
				oracle.Near(t, what, r.Variance[k:k+1], []float64{values[k] * values[k] / float64(len(x)-1)}, 1e-6)
			}
			oracle.Near(t, name, []float64{r.Total}, []float64{floats.Sum(r.Variance)}, 1e-9)
		}
		_, err := pca.Analyse(t.Context(), linalg.Gram(centred(x)), nil, pca.Settings{Components: len(axes) + 1})
		if err == nil || !strings.Contains(err.Error(), fmt.Sprint("rank ", len(axes))) || !strings.Contains(err.Error(), "--components") {
			t.Errorf("%s: past the rank: %v", name, err)
		}
	}
}

func TestHeldOutScoresEqualRefits(t *testing.T) {
	for name, x := range shapes() {
		for _, size := range []int{1, 3} {
			full, _ := svd(x)
			groups := inGroups(len(x), size)
			r := analyse(t, x, groups, pca.Settings{Components: len(full)})
			maps := linalg.Mul(r.Dual, centred(x))
			for _, unit := range folds.Units(len(x), groups) {
				train := data.Pick(x, folds.HoldOut("", len(x), unit).Train)
				axes, _ := svd(train)
				for _, i := range unit {
					sample := oracle.Less(x[i:i+1], oracle.Mean(train)).RawRowView(0)
					for k, got := range r.HeldOutScores.Row(i) {
						want := math.NaN()
						if k < len(axes) {
							want = floats.Dot(sample, aligned(axes[k], maps.Row(k)))
							if math.Abs(floats.Dot(axes[k], maps.Row(k))) < 1e-9 { // either sign is right
								want = math.Copysign(want, got)
							}
						}
						if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-6*math.Sqrt(r.Variance[k]) {
							t.Errorf("%s in groups of %d: sample %d, component %d: %g, want %g", name, size, i, k, got, want)
						}
					}
				}
			}
		}
	}
}

// With many samples the number is chosen on sketches, but what is kept must be exact.
func TestManySamplesEqualRefits(t *testing.T) {
	const n, features = pca.ManySamples + 200, 300
	for _, planted := range []int{0, 12} {
		x, groups := oracle.Noise(oracle.Random(1), n, features), inGroups(n, 2)
		for _, row := range x {
			for j := range planted {
				row[j] *= float64(20 - j)
			}
		}
		r := analyse(t, x, groups, pca.Settings{})
		if r.Dual.Rows != max(1, planted) {
			t.Errorf("%d components, want %d", r.Dual.Rows, planted)
		}
		split := folds.Stratified(n, folds.Units(n, groups), nil, pca.Affordable(n), 0)[0]
		train, maps := data.Pick(x, split.Train), linalg.Mul(r.Dual, centred(x))
		full, _ := svd(x)
		axes, _ := svd(train)
		test := linalg.Wrap(len(split.Test), features, oracle.Less(data.Pick(x, split.Test), oracle.Mean(train)).RawMatrix().Data)
		for k := range maps.Rows {
			oracle.Near(t, "component", maps.Row(k), aligned(full[k], maps.Row(k)), 1e-6)
			want := linalg.MulT(test, linalg.Wrap(1, features, aligned(axes[k], maps.Row(k))))
			oracle.Near(t, "held-out scores", data.Pick(r.HeldOutScores.Col(k), split.Test), want.Data, 1e-6)
		}
	}
}

func TestRankEqualsSVD(t *testing.T) {
	for name, x := range shapes() {
		axes, _ := svd(x)
		for most := 1; most <= len(x)+1; most++ {
			if got := oracle.Must(pca.Rank(linalg.Gram(centred(x)), most)); got != min(most, len(axes)) {
				t.Errorf("%s: rank %d of at most %d, where there are %d components", name, got, most, len(axes))
			}
		}
	}
}

func TestTiedComponents(t *testing.T) {
	// Without a corner of a square, the other diagonal leads.
	x := [][]float64{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	for _, sanger := range []bool{false, true} {
		r := analyse(t, x, nil, pca.Settings{Components: 2, Sanger: sanger})
		for i := range x {
			oracle.Near(t, "scores", []float64{r.HeldOutScores.At(i, 0), math.Abs(r.HeldOutScores.At(i, 1))}, []float64{0, 4.0 / 3}, 1e-9)
		}
		if r.Gap > 1e-12 {
			t.Errorf("gap %g", r.Gap)
		}
	}
}

func TestSangerOnFlatSpectra(t *testing.T) {
	spectra := map[string][][]float64{"28": oracle.Noise(oracle.Random(1), 28, 2000), "200": oracle.Noise(oracle.Random(1), 200, 50000)}
	for _, gap := range []float64{1e-3, 1e-6} {
		x := make([][]float64, 120)
		for i := range x {
			x[i] = make([]float64, 60)
			x[i][i/2] = float64(i%2*2-1) * math.Pow(1-gap, float64(i/2)/2)
		}
		spectra[fmt.Sprint(gap)] = x
	}
	for name, x := range spectra {
		exact, network := analyse(t, x, nil, pca.Settings{Components: 20}), analyse(t, x, nil, pca.Settings{Components: 20, Sanger: true})
		oracle.Near(t, name, network.Dual.Data, exact.Dual.Data, 1e-5)
	}
}

func TestOrderOfSamplesIsImmaterial(t *testing.T) {
	x, groups, order := oracle.Noise(oracle.Random(1), 400, 30), inGroups(400, 2), oracle.Random(2).Perm(400)
	a, b := analyse(t, x, groups, pca.Settings{}), analyse(t, data.Pick(x, order), data.Pick(groups, order), pca.Settings{})
	oracle.Near(t, "error", b.Error, a.Error, 1e-8)
	if !strings.Contains(a.Scheme, "folds") {
		t.Error(a.Scheme)
	}
}

func TestRefusals(t *testing.T) {
	if _, err := pca.Analyse(t.Context(), linalg.New(4, 4), nil, pca.Settings{}); err == nil {
		t.Error("equal samples have components")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pca.Analyse(ctx, linalg.Gram(centred(shapes()["wide"])), nil, pca.Settings{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	for name, x := range shapes() {
		if r := analyse(t, x, nil, pca.Settings{}); slices.ContainsFunc(r.Error, math.IsNaN) {
			t.Errorf("%s: error %v", name, r.Error)
		}
	}
}

func BenchmarkAnalyse(b *testing.B) {
	g := linalg.Gram(centred(oracle.Noise(oracle.Random(1), 1000, 3000)))
	run := func(name string, groups []int, s pca.Settings) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				oracle.Must(pca.Analyse(b.Context(), g, groups, s))
			}
		})
	}
	run("ten", nil, pca.Settings{Components: 10})
	run("chosen", nil, pca.Settings{})
	run("grouped", inGroups(1000, 10), pca.Settings{Components: 10})
	run("sanger", nil, pca.Settings{Components: 10, Sanger: true})
}
