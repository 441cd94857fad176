package subspace

import (
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// shape is a target as a function of a sample: a class, or a number if classes is 0.
type shape struct {
	name               string
	dimension, classes int
	of                 func(x []float64) float64
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

var (
	slabShape    = shape{"slab", 1, 2, func(x []float64) float64 { return indicator(math.Abs(x[0]) < 0.7) }}
	cornerShape  = shape{"corner", 2, 2, func(x []float64) float64 { return indicator(x[0] < 0.5 && x[1] < 0.5) }}
	sideShape    = shape{"side", 1, 2, func(x []float64) float64 { return indicator(x[0] > 0) }}
	threeShape   = shape{"three classes", 2, 3, func(x []float64) float64 { return indicator(x[0] > -0.4) * (1 + indicator(math.Abs(x[1]) < 0.7)) }}
	lineShape    = shape{"line", 1, 0, func(x []float64) float64 { return 100 + 3*x[0] }}
	squareShape  = shape{"square", 1, 0, func(x []float64) float64 { return x[0] * x[0] }}
	productShape = shape{"product", 2, 0, func(x []float64) float64 { return x[0] * x[1] }}
)

// draw returns normal samples and their target, which if continuous has noise of spread 0.1.
func (s shape) draw(seed, samples, features int) (*data.Matrix, targets.Target) {
	random := oracle.Random(seed)
	x, target := linalg.New(samples, features), targets.Target{Classes: s.classes}
	if s.classes == 0 {
		target.Values = linalg.New(samples, 1)
	}
	for i, row := range oracle.Noise(random, samples, features) {
		if copy(x.Row(i), row); s.classes == 0 {
			target.Values.Set(i, 0, s.of(row)+0.1*random.NormFloat64())
		} else {
			target.Labels = append(target.Labels, int(s.of(row)))
		}
	}
	return x, target
}

// shortfall is the share of wrong classes, or 1 − R².
func shortfall(target targets.Target, samples int, outputs func(sample int) []float64) (sum float64) {
	for i := range samples {
		if target.IsClass() {
			sum += indicator(floats.MaxIdx(outputs(i)) != target.Labels[i])
		} else {
			sum += math.Pow(outputs(i)[0]-target.Values.At(i, 0), 2)
		}
	}
	if !target.IsClass() {
		sum /= stat.PopVariance(target.Values.Data, nil)
	}
	return sum / float64(samples)
}

func throughJSON(t *testing.T, rule Rule) (read Rule) {
	t.Helper()
	if err := json.Unmarshal(oracle.Must(json.Marshal(rule)), &read); err != nil {
		t.Fatal(err)
	}
	return read
}

func TestPolynomialLearnsShapes(t *testing.T) {
	for _, c := range []struct {
		shape
		samples int
		most    float64
	}{
		{slabShape, 1000, 0.01}, {cornerShape, 2000, 0.02}, {threeShape, 2000, 0.03}, {squareShape, 500, 0.02}, {productShape, 8000, 0.02},
		{sideShape, 20, 0.08}, {slabShape, 20, 0.15}, {lineShape, 20, 0.01}, {productShape, 20, 0.3},
	} {
		const seeds = 3
		fresh, truth := c.draw(99, 1000, c.dimension)
		mean := 0.0
		for seed := range seeds {
			x, target := c.draw(seed, c.samples, c.dimension)
			rule := throughJSON(t, Rule{Polynomial: oracle.Must(learnInside(t.Context(), x, target))})
			if !rule.Consistent(c.dimension, target.Outputs()) || rule.Consistent(c.dimension+1, target.Outputs()) {
				t.Fatalf("%s: the rule is misjudged", c.name)
			}
			mean += shortfall(truth, fresh.Rows, func(i int) []float64 { return rule.Outputs(fresh.Row(i)) }) / seeds
		}
		if t.Log(c.name, c.samples, mean); !(mean <= c.most) {
			t.Errorf("%s from %d samples: error %.3f, want at most %g", c.name, c.samples, mean, c.most)
		}
	}
}

func TestPolynomialRecoversTheProbabilitiesOfARareClass(t *testing.T) {
	chance := func(x float64) float64 { return 1 / (1 + math.Exp(3-x)) }
	random := oracle.Random(7)
	x, target := shape{classes: 2, of: func(x []float64) float64 { return indicator(random.Float64() < chance(x[0])) }}.draw(1, 20_000, 1)
	p := oracle.Must(learnInside(t.Context(), x, target))
	for _, at := range []float64{-1, 0, 1, 2} {
		got := p.outputs([]float64{at})
		linalg.Softmax(got)
		oracle.Near(t, "probability", got[1:], []float64{chance(at)}, 0.15)
	}
}

func TestTermsAreOrthonormalOnNormalValues(t *testing.T) {
	const step = 0.25
	axis := Axis{Spread: 1, Low: -10, High: 10}
	e, count := newExpansion([]Axis{axis, axis}, mostDegree), countTerms(2, mostDegree)
	values, products := linalg.New(1, count), linalg.New(count, count)
	for a := axis.Low; a <= axis.High; a += step {
		for b := axis.Low; b <= axis.High; b += step {
			e.fill(values.Data, []float64{a, b})
			linalg.AddProduct(products, step*step*math.Exp(-(a*a+b*b)/2)/(2*math.Pi), values, linalg.Transpose, values, linalg.AsIs)
		}
	}
	oracle.Near(t, "products", products.Data, linalg.Identity(count).Data, 1e-8)
}

func BenchmarkInside(b *testing.B) {
	x, target := cornerShape.draw(1, 500_000, 4)
	for b.Loop() {
		oracle.Must(learnInside(b.Context(), x, target))
	}
}
