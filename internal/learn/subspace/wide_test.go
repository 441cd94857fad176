package subspace

import (
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pca"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// widened spreads a few factors over 300 noisy features, in a way that the seed does not change.
func widened(factors *data.Matrix, seed int) [][]float64 {
	loadings, _ := lineShape.draw(1000, factors.Cols, 300)
	x, signal := oracle.Noise(oracle.Random(2000+seed), factors.Rows, loadings.Cols), linalg.Mul(factors, loadings)
	for i, row := range x {
		floats.Add(row, signal.Row(i))
	}
	return x
}

func TestWideLearnsFromLeadingComponents(t *testing.T) {
	for _, c := range []struct {
		shape
		method Method
	}{{slabShape, Refined}, {sideShape, Moments}, {sideShape, Slices}, {lineShape, ""}, {threeShape, ""}} {
		factors, target := c.draw(1, 200, 4)
		x := widened(factors, 1)
		g := oracle.Products(x, x)
		fit := oracle.Must(Wide{Settings{Method: c.method}}.Fit(t.Context(), learn.Problem{Gram: g, Target: target}))
		if fit.Dual.Rows != c.dimension {
			t.Fatalf("%s by %s: dimension %d", c.name, c.method, fit.Dual.Rows)
		}
		oracle.Near(t, "products of the basis", linalg.MulT(linalg.Mul(fit.Dual, g), fit.Dual).Data, linalg.Identity(c.dimension).Data, 1e-9)
		factors, target = c.draw(2, 300, 4)
		missed := shortfall(target, factors.Rows, fit.PredictFold([]gram.Fold{{Products: oracle.Products(widened(factors, 2), x)}}).Row)
		if t.Log(c.name, missed); missed > 0.15 {
			t.Errorf("%s by %s: error %.3f on %d components", c.name, c.method, missed, fit.Components)
		}
	}
}

func TestWideTunesOnSketchesOfManySamples(t *testing.T) {
	factors, target := slabShape.draw(1, pca.ManySamples, 4)
	x := widened(factors, 1)
	g := oracle.Products(x, x)
	fit := oracle.Must(Wide{}.Fit(t.Context(), learn.Problem{Gram: g, Target: target}))
	factors, fresh := slabShape.draw(2, 300, 4)
	missed := shortfall(fresh, factors.Rows, fit.PredictFold([]gram.Fold{{Products: oracle.Products(widened(factors, 2), x)}}).Row)
	if fit.Dual.Rows != slabShape.dimension || missed > 0.08 {
		t.Errorf("dimension %d, error %.3f", fit.Dual.Rows, missed)
	}
	oracle.Random(3).Shuffle(len(x), reflect.Swapper(target.Labels))
	if fit := oracle.Must(Wide{}.Fit(t.Context(), learn.Problem{Gram: g, Target: target})); fit.Dual.Rows != 0 {
		t.Errorf("dimension %d for shuffled labels", fit.Dual.Rows)
	}
}

func TestWideFindsNothingInUnrelatedTargets(t *testing.T) {
	const seeds = 20
	for _, s := range []shape{sideShape, lineShape} {
		for _, groupSize := range []int{1, 4} {
			found := 0
			for seed := range seeds {
				x, target, groups := unrelated(s, seed, 48, 100, groupSize)
				g := oracle.Products(data.MatrixRows(x), data.MatrixRows(x))
				found += min(1, oracle.Must(Wide{}.Fit(t.Context(), learn.Problem{Gram: g, Target: target, Groups: groups, Seed: uint64(seed)})).Dual.Rows)
			}
			if t.Log(s.name, groupSize, found); 20*found > seeds {
				t.Errorf("%s, groups of %d: a direction in %d of %d seeds", s.name, groupSize, found, seeds)
			}
		}
	}
}

func TestWideOnVeryFewSamples(t *testing.T) {
	for samples := 2; samples <= 7; samples++ {
		x := oracle.Noise(oracle.Random(samples), samples, 20)
		g, labels := oracle.Products(x, x), make([]int, samples)
		labels[0] = 1
		for _, method := range []Method{Refined, Moments, Slices} {
			for dimension := range min(samples, 3) {
				learner := Wide{Settings{Method: method, Dimension: dimension}}
				fit, err := learner.Fit(t.Context(), learn.Problem{Gram: g, Target: targets.Target{Labels: labels, Classes: 2}})
				if err != nil {
					t.Fatalf("%d samples, %v: %v", samples, learner, err)
				}
				if outputs := fit.PredictFold([]gram.Fold{{Products: g}}); fit.Dual.Rows != dimension || outputs.Cols != 2 || floats.HasNaN(outputs.Data) {
					t.Errorf("%d samples, %v: dimension %d, outputs %v", samples, learner, fit.Dual.Rows, outputs.Data)
				}
			}
		}
	}
}
