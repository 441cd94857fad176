package net

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// ruled returns a target of the study's causes under noise, or the classes of its sign.
func (s study) ruled(rule func(z []float64) float64, classes bool) targets.Target {
	values, labels := normal(rand.New(rand.NewPCG(7, 7)), s.x.Rows, 1), make([]int, s.x.Rows)
	for i := range labels {
		y := rule(s.causes.Row(i))
		if values.Data[i] = y + 0.3*values.Data[i]; y > 0 {
			labels[i] = 1
		}
	}
	if classes {
		return targets.Target{Labels: labels, Classes: 2}
	}
	return targets.Target{Values: values}
}

func product(z []float64) float64 { return z[0] * z[1] }

func TestFindsRulesWithoutALinearPart(t *testing.T) {
	for name, c := range map[string]struct {
		rule    func(z []float64) float64
		classes bool
	}{
		"square":   {func(z []float64) float64 { return z[0] * z[0] }, false},
		"product":  {product, false},
		"absolute": {func(z []float64) float64 { return math.Abs(z[0] + z[1]) }, false},
		"xor":      {product, true},
		"ring":     {func(z []float64) float64 { return math.Hypot(z[0], z[1]) - 1.2 }, true},
	} {
		var network, rival float64
		for seed := range uint64(3) {
			s, all := simulate(seed, 280, 300), data.Indices(280)
			floats.AddScaled(s.x.Data, 1, normal(rand.New(rand.NewPCG(seed, 8)), 280, 300).Data)
			fold, target := gram.Split(linalg.Gram(s.x), all[:80], all[80:]), s.ruled(c.rule, c.classes)
			score := func(l learn.Learner) (right float64) {
				fit := mustFit(t, l, learn.Problem{Gram: fold.Gram, Target: target.Pick(all[:80]), Seed: seed})
				outputs, test := fit.Decide(fit.PredictFold([]gram.Fold{fold})), target.Pick(all[80:])
				if !c.classes {
					return stat.RSquaredFrom(outputs.Col(0), test.Values.Col(0), nil)
				}
				for i, label := range test.Labels {
					if floats.MaxIdx(outputs.Row(i)) == label {
						right++
					}
				}
				return right / float64(outputs.Rows)
			}
			network, rival = network+score(Learner{})/3, rival+score(kernel.Learner{})/3
		}
		if network < max(0.75, rival-0.01) {
			t.Errorf("%s: the network scores %.2f, and the kernel %.2f", name, network, rival)
		}
	}
}

func TestUnitsSpanThePlantedDirections(t *testing.T) {
	for _, samples := range []int{80, manySamples} {
		s := simulate(1, samples, 300)
		problem := learn.Problem{Gram: linalg.Gram(s.x), Target: s.ruled(product, false)}
		fit := mustFit(t, Learner{}, problem)
		if fit.Components < 2 || noted(fit, "dead") {
			t.Fatalf("%d samples: got %d components and the notes %q", samples, fit.Components, fit.Notes)
		}
		var along [2][]float64 // each unit's correlation with either cause
		for j := range fit.HiddenUnits {
			for c := range along {
				along[c] = append(along[c], stat.Correlation(linalg.Mul(fit.Dual, problem.Gram).Row(j), s.causes.Col(c), nil))
			}
		}
		area := 0.0
		for j := range along[0] {
			for k := range j {
				area = max(area, math.Abs(along[0][j]*along[1][k]-along[0][k]*along[1][j]))
			}
		}
		if area < 0.85 {
			t.Errorf("%d samples: the units correlate with the causes at %.2f", samples, along)
		}
	}
}

func TestARuleInFaintComponentsKeepsThemAll(t *testing.T) {
	s := simulate(1, 80, 40)
	faint := s.x.Col(0)
	floats.AddScaled(faint, -1, linalg.Mul(s.causes, leastSquares(s.causes, linalg.Wrap(80, 1, faint), 0)).Data)
	if fit := mustFit(t, Learner{}, learn.Problem{Gram: linalg.Gram(s.x), Target: targets.Target{Values: linalg.Wrap(80, 1, faint)}}); fit.Components != 0 || len(fit.HiddenUnits) != 3 {
		t.Errorf("got %d units on %d components", len(fit.HiddenUnits), fit.Components)
	}
}

func leastSquares(x, y *linalg.Matrix, decay float64) *linalg.Matrix {
	products, sides := linalg.TMul(x, x), linalg.TMul(x, y)
	products.AddDiagonal(decay)
	var solved mat.Dense
	if err := solved.Solve(mat.NewDense(x.Cols, x.Cols, products.Data), mat.NewDense(x.Cols, y.Cols, sides.Data)); err != nil {
		panic(err)
	}
	return linalg.Wrap(x.Cols, y.Cols, solved.RawMatrix().Data)
}

func TestLeadingInputsAreTheComponents(t *testing.T) {
	for _, samples := range []int{30, manySamples} {
		x, variances := simulate(1, samples, 300).x, []float64{3, 2, 1}
		g := linalg.Gram(x)
		leading, weights := oracle.Must(learn.NewInputs(t.Context(), g)).Leading(variances), linalg.Identity(4).RowRange(1, 4)
		scores := linalg.New(3, samples)
		leading.Scores(scores, weights)
		assertClose(t, "dual", linalg.Mul(leading.Dual(weights), g).Data, scores.Data, 1e-9)
		var svd mat.SVD
		var u mat.Dense
		svd.Factorize(mat.NewDense(x.Rows, x.Cols, x.Data), mat.SVDThinU)
		svd.UTo(&u)
		for k, variance := range variances {
			want := mat.Col(nil, k, &u)
			floats.Scale(math.Copysign(math.Sqrt(variance*float64(samples)), floats.Dot(want, scores.Row(k))), want)
			assertClose(t, "scores", scores.Row(k), want, 1e-3)
		}
	}
}

func TestNestedErrorsEqualSeparateRegressions(t *testing.T) {
	const training, components = 20, 3
	random, all := rand.New(rand.NewPCG(3, 3)), data.Indices(26)
	z, y := normal(random, components, len(all)), normal(random, len(all), 2)
	train, test := y.PickRows(all[:training]), y.PickRows(all[training:])
	got := oracle.Must(polynomial{2, components}.nestedErrors(z, train, test, false))
	for d, decay := range screenDecays {
		for k := range components {
			var values []float64
			for a := range k + 1 {
				values = append(values, z.Row(a)...)
				for b := range a + 1 {
					values = append(values, floats.MulTo(make([]float64, len(all)), z.Row(a), z.Row(b))...)
				}
			}
			for term := range slices.Chunk(values, len(all)) {
				mean, spread := stat.PopMeanStdDev(term[:training], nil)
				floats.AddConst(-mean, term)
				floats.Scale(1/max(1, spread), term)
			}
			terms := linalg.Wrap(len(values)/len(all), len(all), values).Transposed()
			predicted := linalg.Mul(terms.PickRows(all[training:]), leastSquares(terms.PickRows(all[:training]), train, decay)).AddToRows(1, train.ColMeans())
			var want []float64
			for i := range test.Rows {
				want = append(want, math.Pow(floats.Distance(predicted.Row(i), test.Row(i), 2), 2))
			}
			assertClose(t, "errors", got.Row(d*components+k), want, 1e-9)
		}
	}
}

func TestLeadingNetworksCountTheirOwnParameters(t *testing.T) {
	problem := simulate(1, 12, 30).problem("one number")
	n := shape{3, 4}.newTrainer(oracle.Must(learn.NewInputs(t.Context(), problem.Gram)), problem.Target, 1)
	values, _, err := linalg.EigenSym(n.parameterProducts(n.sensitivity(n.start)))
	want := 0.0
	for _, e := range values {
		want += e * e / ((e + 0.01) * (e + 0.01))
	}
	if err != nil || n.parameters() < n.residuals() {
		t.Fatal("the count would take the same way, or", err)
	}
	assertClose(t, "count", []float64{oracle.Must(n.effectiveParameters(problem.Gram, n.start, 0.01))}, []float64{want}, 1e-8)
}

func TestDeadUnitsAreNotMissed(t *testing.T) {
	problem := simulate(1, 30, 50).problem("four classes")
	n := shape{3, 4}.newTrainer(oracle.Must(learn.NewInputs(t.Context(), problem.Gram)), problem.Target, 1)
	hidden, _ := n.layers(n.start)
	clear(hidden.Row(1))
	whole, own := optimum{network: n.network, theta: n.start}, []gram.Fold{gram.Whole(problem.Gram)}
	fewer := whole.withoutDead().asFit()
	if assertClose(t, "outputs", fewer.PredictFold(own).Data, whole.asFit().PredictFold(own).Data, 1e-12); len(fewer.HiddenUnits) != 3 {
		t.Errorf("got the units %v", fewer.HiddenUnits)
	}
}

func TestRefusesMoreComponentsThanThereAre(t *testing.T) {
	_, err := Learner{Components: 12}.Fit(t.Context(), simulate(1, 12, 30).problem("one number"))
	if err == nil || !strings.Contains(err.Error(), "at most 11") {
		t.Errorf("got %v", err)
	}
}

func TestTriesDecaysAboveTheLadder(t *testing.T) {
	s := simulate(1, 300, 400)
	floats.AddScaled(s.x.Data, 2, normal(rand.New(rand.NewPCG(2, 8)), 300, 400).Data)
	target := s.ruled(func(z []float64) float64 { return z[0] / 4 }, false)
	fit := mustFit(t, Learner{}, learn.Problem{Gram: linalg.Gram(centred(s.x)), Target: target})
	if !slices.ContainsFunc(fit.Tuning, func(trial data.Trial) bool { return trial.Decay > rung(0) }) {
		t.Errorf("tried only %+v", fit.Tuning)
	}
}
