package pcr_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/pcr"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

func mustFit(t *testing.T, components int, x [][]float64, target targets.Target) *learn.Fit {
	return oracle.Must(pcr.Learner{Components: components}.Fit(t.Context(), learn.Problem{Gram: oracle.Products(x, x), Target: target}))
}

func TestEqualsRegressionInInputSpace(t *testing.T) {
	random := oracle.Random(1)
	for name, all := range oracle.Shapes(random) {
		x, fresh := all[:len(all)-3], all[len(all)-3:]
		y := oracle.Noise(random, 1, len(x))[0]
		var svd mat.SVD
		var axes mat.Dense
		svd.Factorize(oracle.Less(x, oracle.Mean(x)), mat.SVDThin)
		svd.VTo(&axes)
		for _, asked := range []int{1, 4, 99} {
			count := min(asked, svd.Rank(1e-9))
			var scores mat.Dense
			scores.Mul(oracle.Less(all, oracle.Mean(x)), axes.Slice(0, len(x[0]), 0, count))
			rows := make([][]float64, len(all))
			for i := range rows {
				rows[i] = scores.RawRowView(i)
			}
			_, predict := oracle.Ridge(rows[:len(x)], y, 0)
			var want []float64
			for _, row := range rows[len(x):] {
				want = append(want, predict(row))
			}
			fit := mustFit(t, asked, x, targets.Target{Values: linalg.Wrap(len(y), 1, y)})
			oracle.Near(t, name, fit.PredictFold([]gram.Fold{{Products: oracle.Products(fresh, x)}}).Data, want, 1e-6)
			if fit.EffectiveParameters != float64(count) {
				t.Errorf("%s: %g components, want %d", name, fit.EffectiveParameters, count)
			}
		}
	}
}

func TestClasses(t *testing.T) {
	for _, effect := range []float64{0, 8} {
		var right, loss, three float64
		for seed := range 20 {
			x, labels := oracle.Noise(oracle.Random(seed), 140, 200), make([]int, 140)
			for i, row := range x { // the classes differ along the third component
				labels[i] = i % 2
				row[0], row[1], row[2] = 20*row[0], 12*row[1], row[2]+effect*float64(labels[i])
			}
			fit := mustFit(t, 0, x[:40], targets.Target{Labels: labels[:40], Classes: 2})
			outputs := fit.PredictFold([]gram.Fold{{Products: oracle.Products(x[40:], x[:40])}})
			for i, label := range labels[40:] {
				linalg.Softmax(outputs.Row(i))
				loss -= math.Log(outputs.At(i, label)) / 2000
				if floats.MaxIdx(outputs.Row(i)) == label {
					right += 1.0 / 2000
				}
			}
			if fit.EffectiveParameters >= 3 {
				three++
			}
		}
		if effect == 0 && (math.Abs(right-0.5) > 0.04 || loss > 0.75) || effect > 0 && (right < 0.97 || loss > 0.2 || three < 20) {
			t.Errorf("effect %g: accuracy %g, log loss %g, three components or more %g times", effect, right, loss, three)
		}
	}
}

func TestTuningPrefersFewComponents(t *testing.T) {
	ones := 0
	for seed := range 20 {
		x, y := oracle.Noise(oracle.Random(seed), 60, 200), oracle.Noise(oracle.Random(-1-seed), 1, 60)[0]
		for i, row := range x {
			y[i] += row[0]
			row[0] *= 30
		}
		if mustFit(t, 0, x, targets.Target{Values: linalg.Wrap(60, 1, y)}).EffectiveParameters == 1 {
			ones++
		}
	}
	if ones < 14 {
		t.Errorf("the one component that matters was chosen alone %d times in 20", ones)
	}
}

func TestAwkwardProblems(t *testing.T) {
	two := targets.Target{Labels: []int{0, 1}, Classes: 2}
	for _, x := range [][][]float64{{{1}, {1}}, {{1}, {2}}} {
		if outputs := mustFit(t, 0, x, two).PredictFold([]gram.Fold{{Products: oracle.Products(x, x)}}); floats.HasNaN(outputs.Data) {
			t.Errorf("%v gives %v", x, outputs.Data)
		}
	}
}

// Each group adds a component ahead of the target's, which so has a later number
// among all the training samples than in an inner fold.
func TestTuningReachesPastTheComponentsOfGroups(t *testing.T) {
	const features, freshGroups = 2000, 10
	for _, design := range []struct{ groups, each int }{{2, 8}, {3, 8}, {20, 4}, {60, 2}} {
		for seed := range 3 {
			random, trained, all := oracle.Random(seed), design.groups*design.each, (design.groups+freshGroups)*design.each
			x, own, direction := oracle.Noise(random, all, features), oracle.Noise(random, design.groups+freshGroups, features), oracle.Noise(random, 1, features)[0]
			y, labels, groups := make([]float64, all), make([]int, all), make([]int, all)
			for i, row := range x {
				labels[i], groups[i] = i%2, i/design.each
				y[i] = float64(2*labels[i] - 1)
				floats.AddScaled(row, 5, own[groups[i]])
				floats.AddScaled(row, 0.4*y[i], direction)
			}
			for _, target := range []targets.Target{{Values: linalg.Wrap(trained, 1, y[:trained])}, {Labels: labels[:trained], Classes: 2}} {
				problem := learn.Problem{Gram: oracle.Products(x[:trained], x[:trained]), Target: target, Groups: groups[:trained]}
				fit := oracle.Must(pcr.Learner{}.Fit(t.Context(), problem))
				linear := linalg.MulT(oracle.Products(x[trained:], x[:trained]), fit.Dual).Data
				if r := stat.Correlation(linear, y[trained:], nil); r < 0.7 {
					t.Errorf("%+v, seed %d, %d classes: %d components follow the target in new groups at r = %.2f", design, seed, target.Classes, fit.Components, r)
				}
			}
		}
	}
}
