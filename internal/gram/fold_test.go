package gram_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

func TestSplitEqualsReadingOnlyTheTrainingSamples(t *testing.T) {
	train, test := []int{0, 2, 3, 5, 8, 9, 13}, []int{1, 4, 17}
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		fold, trained := gram.Split(oracle.Products(x, x), train, test), data.Pick(x, train)
		oracle.Near(t, name, fold.Gram.Data, oracle.Products(trained, trained).Data, 1e-11)
		oracle.Near(t, name, fold.Products.Data, oracle.Products(data.Pick(x, test), trained).Data, 1e-11)
		for j, i := range test {
			length := floats.Distance(x[i], oracle.Mean(trained), 2)
			oracle.Near(t, name, fold.Norms[j:j+1], []float64{length * length}, 1e-11)
		}
	}
}

func TestNoTraceOfAStrongConfoundIsLeft(t *testing.T) {
	const samples = 60
	x, confounds := oracle.Noise(oracle.Random(1), samples, 6), linalg.Wrap(samples, 1, oracle.Noise(oracle.Random(2), 1, samples)[0])
	for i, row := range x {
		floats.AddConst(3000*confounds.At(i, 0), row)
	}
	train, test := data.Indices(samples)[:40], data.Indices(samples)[40:]
	confounding := oracle.Must(gram.NewConfounding(confounds.PickRows(train)))
	fold := confounding.Remove(gram.Split(oracle.Products(x, x), train, test), confounds.PickRows(test))
	left := linalg.Mul(linalg.Stack(fold.Gram, fold.Products), confounding.Basis)
	if size := floats.Norm(left.Data, 2); !(size < 1e-12) {
		t.Errorf("the products have %g along the confound", size)
	}
}

func TestSpectrumRebuildsTheMatrixAndFindsItsRank(t *testing.T) {
	ranks := map[string]int{"wide": 17, "offset": 17, "steep": 17, "duplicates": 15, "tall": 5}
	for name, x := range oracle.Shapes(oracle.Random(2)) {
		g := oracle.Products(x, x)
		spectrum := oracle.Must(gram.Decompose(g))
		if spectrum.Rank != ranks[name] {
			t.Errorf("%s: rank %d, want %d", name, spectrum.Rank, ranks[name])
		}
		scaled := spectrum.Vectors.Clone()
		for k, value := range spectrum.Values {
			if sum := floats.Sum(scaled.Row(k)); sum*sum > 1e-20 {
				t.Errorf("%s: vector %d sums to %g", name, k, sum)
			}
			floats.Scale(value, scaled.Row(k))
		}
		oracle.Near(t, name, linalg.TMul(scaled, spectrum.Vectors).Data, g.Data, 1e-11)
	}
}

func TestDuplicatesAreFound(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(3)) {
		var want [][]int
		if name == "duplicates" {
			want = [][]int{{0, 1}, {4, 11}}
		}
		if got := gram.Duplicates(oracle.Products(x, x)); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%s: duplicates %v, want %v", name, got, want)
		}
	}
}
