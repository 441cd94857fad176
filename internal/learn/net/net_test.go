package net

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

func TestLearnsWhatRidgeCannot(t *testing.T) {
	for seed := range uint64(3) {
		s := simulate(seed, 160, 100)
		y := s.causes.Col(0)
		for i, z := range y {
			y[i] = math.Abs(z)
		}
		order := rand.New(rand.NewPCG(seed, 3)).Perm(len(y))
		train, test := order[:80], order[80:]
		fold, target := gram.Split(linalg.Gram(s.x), train, test), targets.Target{Values: linalg.Wrap(len(y), 1, y)}
		score := func(l learn.Learner) float64 {
			fit, err := l.Fit(t.Context(), learn.Problem{Gram: fold.Gram, Target: target.Pick(train), Seed: seed})
			if err != nil {
				t.Fatal(err)
			}
			return stat.RSquaredFrom(fit.PredictFold([]gram.Fold{fold}).Col(0), target.Pick(test).Values.Col(0), nil)
		}
		if network, linear := score(Learner{}), score(ridge.Learner{}); !(network > 0.9 && linear < 0.1) {
			t.Errorf("seed %d: R² is %.2f for the network and %.2f for ridge", seed, network, linear)
		}
	}
}

func TestTuningKeepsGroupsWhole(t *testing.T) {
	// Each group repeats one sample of noise. Only a leak makes weak decay look good.
	random := rand.New(rand.NewPCG(4, 4))
	var groups []int
	for i := range 90 {
		groups = append(groups, i/3)
	}
	problem := learn.Problem{
		Gram:   linalg.Gram(centred(normal(random, 30, 40).PickRows(groups))),
		Target: targets.Target{Values: normal(random, 30, 1).PickRows(groups)},
	}
	leaky := mustFit(t, Learner{}, problem).Decay
	problem.Groups = groups
	if honest := mustFit(t, Learner{}, problem).Decay; honest < 1 || leaky > 0.1 {
		t.Errorf("the decay is %g with groups and %g without", honest, leaky)
	}
}

func TestTunedDecayGivesTheSameFitAgain(t *testing.T) {
	for _, kind := range []string{"one number", "two classes"} {
		problem := simulate(1, 30, 50).problem(kind)
		tuned := mustFit(t, Learner{Hidden: 4}, problem)
		if !slices.ContainsFunc(tuned.Tuning, func(trial data.Trial) bool { return trial.Chosen && trial.Decay == tuned.Decay }) {
			t.Errorf("%s: decay %g is not the chosen one of %v", kind, tuned.Decay, tuned.Tuning)
		}
		tuned.Tuning = nil
		if !reflect.DeepEqual(tuned, mustFit(t, Learner{Hidden: 4, Components: tuned.Components, Decay: &tuned.Decay}, problem)) {
			t.Errorf("%s: the fits differ", kind)
		}
	}
}

func TestSolvesForEffectiveParameters(t *testing.T) {
	for _, kind := range kinds {
		for _, wanted := range []float64{0.3, 2, 5, 10} {
			if kind == "two classes" && wanted == 10 {
				continue // separable classes use few parameters at any decay
			}
			fit := mustFit(t, Learner{EffectiveParameters: wanted}, simulate(2, 28, 60).problem(kind))
			if !(math.Abs(fit.EffectiveParameters-wanted) <= 0.01) {
				t.Errorf("%s: got %g, want %g", kind, fit.EffectiveParameters, wanted)
			}
		}
	}
}

func TestRefusesEffectiveParametersOutOfReach(t *testing.T) {
	const want = "0 to 11.9 effective parameters on these 12 samples, not 13; give --effective-parameters"
	_, err := Learner{EffectiveParameters: 13}.Fit(t.Context(), simulate(1, 12, 30).problem("one number"))
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestUncountableParameters(t *testing.T) {
	const samples, classes = 100, 50
	labels := make([]int, samples)
	for i := range labels {
		labels[i] = i % classes
	}
	problem := learn.Problem{Gram: linalg.Gram(simulate(1, samples, 120).x), Target: targets.Target{Labels: labels, Classes: classes}}
	fit := mustFit(t, Learner{Decay: new(100.0)}, problem)
	if !math.IsNaN(fit.EffectiveParameters) || !noted(fit, "not counted") || len(fit.HiddenUnits) != classes-1 {
		t.Errorf("got %g effective parameters, %d units and the notes %q", fit.EffectiveParameters, len(fit.HiddenUnits), fit.Notes)
	}
	if _, err := (Learner{EffectiveParameters: 5}).Fit(t.Context(), problem); err == nil || !strings.Contains(err.Error(), "--effective-parameters") {
		t.Errorf("got %v", err)
	}
}

func noted(fit *learn.Fit, words string) bool {
	return strings.Contains(strings.Join(fit.Notes, "\n"), words)
}

func TestNotesOnStrongDecay(t *testing.T) {
	s := simulate(1, 40, 60)
	problem := learn.Problem{Gram: linalg.Gram(s.x), Target: targets.Target{Values: linalg.Wrap(40, 1, s.causes.Col(0))}}
	if fit := mustFit(t, Learner{Decay: new(3.0)}, problem); !noted(fit, "unit_1, unit_2, unit_3 have the same map") {
		t.Errorf("got the notes %q", fit.Notes)
	}
	if fit := mustFit(t, Learner{Decay: new(1e4)}, problem); !noted(fit, "dead") || floats.Norm(fit.Dual.Data, 1) != 0 {
		t.Errorf("got the notes %q and the weights %v", fit.Notes, fit.Dual.Data)
	}
	if fit := mustFit(t, Learner{Hidden: 1, Decay: new(3.0)}, problem); fit.Notes != nil {
		t.Errorf("got the notes %q", fit.Notes)
	}
}

func TestUnitsAreOrderedAndSigned(t *testing.T) {
	problem := simulate(3, 50, 60).problem("one number")
	fit := mustFit(t, Learner{Hidden: 4, Decay: new(0.05)}, problem)
	linear, last := linalg.MulT(fit.Dual, problem.Gram), math.Inf(1)
	for j, weight := range fit.Head.Weights.Row(0) {
		added := linear.Row(j)
		for i, h := range added {
			added[i] = weight * math.Tanh(h+fit.Head.HiddenBias[j])
		}
		spread := stat.PopStdDev(added, nil)
		if weight <= 0 || spread > last+1e-9 || fit.HiddenUnits[j] != fmt.Sprint("unit_", j+1) {
			t.Errorf("%s has the weight %g and the spread %g, after %g", fit.HiddenUnits[j], weight, spread, last)
		}
		last = spread
	}
}

func TestSampleOrderDoesNotMatter(t *testing.T) {
	for _, kind := range kinds {
		s := simulate(4, 30, 50)
		order := rand.New(rand.NewPCG(5, 5)).Perm(30)
		maps := func(s study) []float64 {
			return linalg.Mul(mustFit(t, Learner{Decay: new(0.1)}, s.problem(kind)).Dual, s.x).Data
		}
		assertClose(t, kind, maps(study{x: s.x.PickRows(order), causes: s.causes.PickRows(order)}), maps(s), 1e-3)
	}
}

func TestThreadCountDoesNotMatter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, problem := range []learn.Problem{simulate(5, 40, 50).problem("four classes"), simulate(5, manySamples, 300).problem("one number")} {
		runtime.GOMAXPROCS(1)
		alone := mustFit(t, Learner{}, problem)
		runtime.GOMAXPROCS(4)
		if !reflect.DeepEqual(alone, mustFit(t, Learner{}, problem)) {
			t.Errorf("the fits of %d samples differ", problem.Gram.Rows)
		}
	}
}

const manySamples = gram.MostDecomposed + 10 // so that the coordinates are a Cholesky factor

func TestHeldOutTargetsSteerNoFold(t *testing.T) {
	problem := simulate(1, manySamples, 300).problem("one number")
	test := problem.InnerSplits(innerFoldCount)[0].Test
	predict := func() []float64 {
		plain, leading := oracle.Must(heldOutAt(t.Context(), problem, shape{0, 3}, 0.1)), oracle.Must(heldOutAt(t.Context(), problem, shape{3, 4}, 0.1))
		return slices.Concat(plain.PickRows(test).Data, leading.PickRows(test).Data)
	}
	before := predict()
	for _, i := range test {
		problem.Target.Values.Set(i, 0, float64(i%7))
	}
	assertClose(t, "outputs", predict(), before, 0)
}

func TestTakesTheDecayOfALikeFit(t *testing.T) {
	problem := simulate(1, 30, 50).problem("two classes")
	want := mustFit(t, Learner{Decay: new(0.07)}, problem)
	problem.Like = want
	got := mustFit(t, Learner{}, problem)
	if assertClose(t, "dual", got.Dual.Data, want.Dual.Data, 0); got.Tuning != nil || got.Calibrated != learn.AsFitted {
		t.Error("it was tuned or calibrated")
	}
}

func awkwardProblems() map[string]learn.Problem {
	problems := map[string]learn.Problem{}
	s, twice := simulate(6, 10, 20), []int{0, 0, 1, 1, 2, 2, 3, 4, 5, 6}
	for _, kind := range kinds {
		problems["duplicates, "+kind] = study{x: centred(s.x.PickRows(twice)), causes: s.causes}.problem(kind)
		problems["rank 0, "+kind] = study{x: linalg.New(10, 20), causes: s.causes}.problem(kind)
		problems["tall, "+kind] = simulate(6, 20, 2).problem(kind)
		problems["many of rank 0, "+kind] = study{x: linalg.New(manySamples, 2), causes: simulate(6, manySamples, 2).causes}.problem(kind)
		problems["3 samples, "+kind] = simulate(6, 3, 20).problem(kind)
		problems["2 samples, "+kind] = simulate(6, 2, 20).problem(kind)
		problems["1 sample, "+kind] = simulate(6, 1, 20).problem(kind)
	}
	g := linalg.Gram(s.x)
	problems["constant"] = learn.Problem{Gram: g, Target: targets.Target{Values: linalg.Wrap(10, 1, slices.Repeat([]float64{0.1}, 10))}}
	problems["lone class"] = learn.Problem{Gram: g, Target: targets.Target{Labels: []int{0, 0, 0, 0, 0, 1, 1, 1, 1, 2}, Classes: 3}}
	problems["one class"] = learn.Problem{Gram: g, Target: targets.Target{Labels: make([]int, 10), Classes: 2}}
	return problems
}

func TestAwkwardProblemsGiveFiniteFits(t *testing.T) {
	for name, problem := range awkwardProblems() {
		for _, l := range []Learner{{}, {Decay: new(0.0)}, {Decay: new(1e300)}, {EffectiveParameters: 0.5}, {Components: 2}} {
			fit, err := l.Fit(t.Context(), problem)
			if err != nil {
				if !(l.EffectiveParameters > 0 && strings.Contains(err.Error(), "reaches") || l.Components > 0 && strings.Contains(err.Error(), "at most")) {
					t.Errorf("%s, %+v: %v", name, l, err)
				}
				continue
			}
			outputs := fit.PredictFold([]gram.Fold{{Products: problem.Gram}}).Data
			if sum := floats.Sum(outputs) + floats.Sum(fit.Dual.Data) + fit.EffectiveParameters; math.IsNaN(sum - sum) {
				t.Errorf("%s, %+v: not finite", name, l)
			}
			if name == "constant" {
				assertClose(t, name, outputs, problem.Target.Values.Data, 1e-6)
			}
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, l := range []Learner{{}, {Decay: new(1.0)}, {EffectiveParameters: 3}} {
		if _, err := l.Fit(ctx, simulate(1, 20, 30).problem("one number")); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got %v", l, err)
		}
	}
}

func BenchmarkTunedFit(b *testing.B) {
	for _, kind := range kinds {
		for _, samples := range []int{60, 400, 1500} {
			b.Run(fmt.Sprint(kind, "/", samples), func(b *testing.B) {
				problem := simulate(1, samples, 1000).problem(kind)
				for b.Loop() {
					mustFit(b, Learner{}, problem)
				}
			})
		}
	}
}
