package gram

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// The smallest shape, roughly, on which float32 is tried.
const triedSamples, triedFeatures = 120, 20_000

// heldOut returns undecayed ridge's predictions of a target of unit spread, and
// the squared distances, for a fifth of the samples.
func heldOut(t *testing.T, g *data.Matrix) (predictions, distances []float64) {
	all := data.Indices(g.Rows)
	fold := Split(g, all[g.Rows/5:], all[:g.Rows/5])
	floats.AddConst(Scale(g)/float64(g.Rows), fold.Gram.Data)
	if err := linalg.InvertPositive(fold.Gram); err != nil {
		t.Fatal(err)
	}
	hat, target := linalg.Mul(fold.Products, fold.Gram), simulated[float64](9, 1, fold.Gram.Rows, 0, 0)[0]
	for i, norm := range fold.Norms {
		predictions = append(predictions, floats.Dot(hat.Row(i), target))
		distances = append(distances, norm-floats.Dot(hat.Row(i), fold.Products.Row(i)))
	}
	return predictions, distances
}

func TestSingleIsChosenOnlyWhereItIsHarmless(t *testing.T) {
	var chosen []bool
	for _, strength := range []float64{0, 0.7, 1, 1.3, 1.6, 30} {
		x := simulated[float32](1, triedSamples, triedFeatures, 1000, strength)
		g, exact := computed(t, x), forced[float64](t, x)
		chosen = append(chosen, g.Single())
		predictions, distances := heldOut(t, g.G)
		wantPredictions, wantDistances := heldOut(t, exact.G)
		if miss := floats.Distance(predictions, wantPredictions, math.Inf(1)); !(miss < 1e-6) {
			t.Errorf("strength %g: predictions move by %g", strength, miss)
		}
		requireWithin(t, "distances", distances, wantDistances, 1e-6)
		if strength > 0 {
			checkLeadingComponents(t, g.G, exact.G)
		}
	}
	if !chosen[0] || !chosen[1] || chosen[len(chosen)-1] {
		t.Errorf("from flat to steep, float32 was chosen: %v", chosen)
	}
}

func checkLeadingComponents(t *testing.T, g, exact *data.Matrix) {
	got, err := Decompose(g)
	want, exactErr := Decompose(exact)
	if err != nil || exactErr != nil {
		t.Fatal(err, exactErr)
	}
	requireWithin(t, "variances", got.Values, want.Values, 1e-6)
	for k := range 3 {
		floats.Scale(math.Copysign(1, floats.Dot(got.Vectors.Row(k), want.Vectors.Row(k))), got.Vectors.Row(k))
		requireWithin(t, "component", got.Vectors.Row(k), want.Vectors.Row(k), 1e-6)
	}
}

func TestDoubleIsChosen(t *testing.T) {
	changes := map[string]func(x data.Rows[float64]) data.Rows[float64]{
		"duplicates": func(x data.Rows[float64]) data.Rows[float64] { return append(x, x[3]) },
		"small job":  func(x data.Rows[float64]) data.Rows[float64] { return x[:10] },
		"overflow":   scaledBy(1e25),
		"past range": scaledBy(1e60),
		"underflow":  scaledBy(1e-21),
	}
	for name, change := range changes {
		x := change(simulated[float64](2, triedSamples, triedFeatures, 0, 0))
		if g := computed(t, x); g.Single() || !slices.Equal(g.G.Data, forced[float64](t, x).G.Data) {
			t.Errorf("%s: the result is not that of float64", name)
		}
	}
}

func scaledBy(factor float64) func(data.Rows[float64]) data.Rows[float64] {
	return func(x data.Rows[float64]) data.Rows[float64] {
		for _, row := range x {
			floats.Scale(factor, row)
		}
		return x
	}
}
