package subspace

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/simulate"
	"example.org/sigspace/internal/targets"
)

func problemNamed(name string) simulate.Halfspaces {
	return simulate.HalfspaceProblems()[name[0]-'A']
}

func trainingOf(p simulate.Halfspaces, d simulate.Drawn) Problem {
	_, features := d.X.Dims()
	return Problem{Features: learn.Features{Source: d.X, Rows: data.Indices(p.Samples), Origin: make([]float64, features)}, Target: targets.Target{Labels: d.Labels[:p.Samples], Classes: 2}}
}

// expectMedians checks the dimension in every seed, and the median angle and error.
func expectMedians(t *testing.T, p simulate.Halfspaces, method Method, seeds uint64, angle, wrong float64) {
	t.Helper()
	var angles, wrongs []float64
	for seed := range seeds {
		d := p.Draw(seed, 20_000)
		m := oracle.Must(Find(t.Context(), trainingOf(p, d), Settings{Method: method, Seed: seed}))
		if m.Basis.Rows != d.Relevant.Rows || method == Refined && m.Halfspaces != len(p.Normals) {
			t.Errorf("%s, seed %d: dimension %d with %d halfspaces", p.Name, seed, m.Basis.Rows, m.Halfspaces)
		}
		angles, wrongs = append(angles, d.Angle(m.Basis)), append(wrongs, d.Error(p.Samples, m.Mean, m.Basis, m.Outputs))
	}
	slices.Sort(angles)
	slices.Sort(wrongs)
	t.Logf("%s: %.2f° and %.2f%%", p.Name, angles[seeds/2], wrongs[seeds/2])
	if angles[seeds/2] > angle || wrongs[seeds/2] > wrong {
		t.Errorf("%s: angles %.2f and errors %.2f; want medians up to %g° and %g%%", p.Name, angles, wrongs, angle, wrong)
	}
}

func TestRefinedSolvesTheTestProblems(t *testing.T) {
	expectMedians(t, problemNamed("A"), Refined, 9, 1.7, 0.8)
	expectMedians(t, problemNamed("B"), Refined, 9, 1.0, 1.2)
	expectMedians(t, problemNamed("C"), Refined, 3, 0.8, 0.6)
	expectMedians(t, problemNamed("D"), Refined, 9, 1.9, 0.6)
	expectMedians(t, problemNamed("E"), Refined, 1, 1.2, 0.9)
}

func TestRefinedToleratesFlippedLabels(t *testing.T) {
	p := problemNamed("C")
	p.Flipped = 0.05
	expectMedians(t, p, Refined, 3, 1.5, 0.8)
	m := oracle.Must(Find(t.Context(), trainingOf(p, p.Draw(0, 0)), Settings{}))
	oracle.Near(t, "noise", []float64{m.Intersection.Noise}, []float64{p.Flipped}, 0.15)
}

func TestRefinedOnShiftedAnisotropicInputs(t *testing.T) {
	p := problemNamed("C")
	p.Distorted = true
	expectMedians(t, p, Refined, 3, 1.5, 0.6)
	p.Flipped = 0.05
	expectMedians(t, p, Refined, 3, 2, 0.8)
}

func TestRecoveryBeyondTheBall(t *testing.T) {
	for _, inputs := range []simulate.Inputs{simulate.Gaussian, simulate.HeavyTailed} {
		for _, name := range []string{"B", "C"} {
			p := problemNamed(name)
			p.Inputs = inputs
			expectMedians(t, p, Refined, 3, 1.5, 1.2)
		}
	}
}

func TestSwappedLabelsAndThreadsChangeNothing(t *testing.T) {
	p := problemNamed("C")
	d := p.Draw(1, 0)
	want := oracle.Must(Find(t.Context(), trainingOf(p, d), Settings{}))
	for i := range d.Labels {
		d.Labels[i] = 1 - d.Labels[i]
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	got := oracle.Must(Find(t.Context(), trainingOf(p, d), Settings{}))
	got.Intersection.Inside = 1 - got.Intersection.Inside
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got.Intersection, want.Intersection)
	}
}

func TestUnusedSamplesChangeNothing(t *testing.T) {
	p := problemNamed("A")
	d := p.Draw(1, 0)
	samples := trainingOf(p, d)
	samples.Rows = slices.DeleteFunc(samples.Rows, func(i int) bool { return i%7 == 0 })
	samples.Target = samples.Target.Pick(samples.Rows)
	want := oracle.Must(Find(t.Context(), samples, Settings{}))
	for i := 0; i < p.Samples; i += 7 {
		d.X[i][0] = 1e6
	}
	if got := oracle.Must(Find(t.Context(), samples, Settings{})); !reflect.DeepEqual(got, want) {
		t.Error("the fit depends on samples outside Rows")
	}
}

func TestRedundantFeatures(t *testing.T) {
	p := problemNamed("A")
	d := p.Draw(2, 5000)
	plain := oracle.Must(Find(t.Context(), trainingOf(p, d), Settings{}))
	want := d.Error(p.Samples, plain.Mean, plain.Basis, plain.Outputs)
	for i, x := range d.X {
		x[3] *= 1e6
		x[4] *= 1e-6
		d.X[i] = append(x, 0.1, x[0], x[1]-2*x[2], float32(d.Labels[i]))
	}
	samples := trainingOf(p, d)
	samples.Origin[13] = math.NaN()
	m := oracle.Must(Find(t.Context(), samples, Settings{}))
	if !math.IsNaN(m.Mean[13]) || m.Basis.Rows != 2 || floats.Norm(m.Basis.Col(10), 1)+floats.Norm(m.Basis.Col(13), 1) != 0 {
		t.Fatalf("mean %v and basis %v", m.Mean, m.Basis)
	}
	oracle.Near(t, "products of the basis", linalg.Gram(m.Basis).Data, linalg.Identity(2).Data, 1e-12)
	m.Mean[13] = 0
	if got := d.Error(p.Samples, m.Mean, m.Basis, m.Outputs); math.Abs(got-want) > 0.15 {
		t.Errorf("error %g%%, and %g%% without the redundant features", got, want)
	}
}

func TestGivenDimension(t *testing.T) {
	p := problemNamed("A")
	p.Samples = 500
	samples := trainingOf(p, p.Draw(3, 0))
	for _, method := range []Method{Refined, Moments} {
		for _, dimension := range []int{1, 2, 3, 6, 10} {
			m := oracle.Must(Find(t.Context(), samples, Settings{Method: method, Dimension: dimension}))
			oracle.Near(t, "products of the basis", linalg.Gram(m.Basis).Data, linalg.Identity(dimension).Data, 1e-12)
			var rule Rule
			if err := json.Unmarshal(oracle.Must(json.Marshal(m.Rule)), &rule); err != nil || !reflect.DeepEqual(rule, m.Rule) {
				t.Errorf("%s, dimension %d: the rule does not survive JSON: %v", method, dimension, err)
			}
			if !rule.Consistent(dimension, 2) || rule.Consistent(dimension+1, 2) || rule.Consistent(dimension, 3) {
				t.Errorf("%s, dimension %d: the rule is of another shape", method, dimension)
			}
		}
	}
	if _, err := Find(t.Context(), samples, Settings{Dimension: 11}); err == nil || !strings.Contains(err.Error(), "vary in 10") {
		t.Errorf("dimension 11 of 10: %v", err)
	}
}

func TestFindHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := problemNamed("A")
	if _, err := Find(ctx, trainingOf(p, p.Draw(0, 0)), Settings{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestLossAndGradientMatchTheFormula(t *testing.T) {
	p := problemNamed("A")
	d := p.Draw(4, 0)
	l := labelled{&cloud{p.Samples, p.Features, slices.Concat(d.X...)}, isClass(d.Labels, 1)}
	const k = 11 // more than a tile's height
	parameters := oracle.Noise(oracle.Random(1), 1, k*(p.Features+1))[0]
	floats.Scale(0.3, parameters)
	h := &halfspaces{normals: linalg.Wrap(k, p.Features, parameters[:k*p.Features]), offsets: parameters[k*p.Features:], noise: 0.03}
	floats.AddConst(3, h.offsets)
	plain := func() (loss float64) {
		for i, x := range d.X {
			within := 1.0
			for j, margin := range h.offsets {
				for f, v := range x {
					margin -= h.normals.At(j, f) * float64(v)
				}
				within /= 1 + math.Exp(-margin)
			}
			loss -= math.Log(math.Abs(float64(1-d.Labels[i]) - (0.03 + 0.94*within)))
		}
		return loss
	}
	centre, want := plain(), make([]float64, len(parameters))
	for i := range parameters {
		parameters[i] += 1e-6
		want[i] = (plain() - centre) / 1e-6
		parameters[i] -= 1e-6
	}
	loss, byNormals, byOffsets := newSweeper(l, data.Indices(p.Samples), k).gradient(h)
	oracle.Near(t, "loss", []float64{loss}, []float64{centre}, 1e-6)
	oracle.Near(t, "gradient", slices.Concat(byNormals, byOffsets), want, 1e-4)
}

func BenchmarkFind(b *testing.B) {
	problems := simulate.HalfspaceProblems()
	small := problems[0]
	small.Name, small.Samples, small.Features, small.Normals = "small", 200, 30, small.Normals[:1]
	for _, p := range append(problems, small) {
		b.Run(p.Name, func(b *testing.B) {
			samples := trainingOf(p, p.Draw(0, 0))
			for b.Loop() {
				oracle.Must(Find(b.Context(), samples, Settings{}))
			}
		})
	}
}

func TestOverlappingClassesNeedOneHalfspace(t *testing.T) {
	for _, n := range []null{
		{samples: 60, features: 5, share: 0.5, inputs: simulate.Gaussian},
		{samples: 200, features: 30, share: 0.5, inputs: simulate.Gaussian},
		{samples: 5000, features: 20, share: 0.1, inputs: simulate.Gaussian},
	} {
		const seeds = 20
		more := 0
		for seed := range uint64(seeds) {
			samples := n.draw(seed)
			for i, x := range samples.Source.(data.Rows[float32]) {
				x[0] += 1.5 * float32(samples.Target.Labels[i])
			}
			if oracle.Must(Find(t.Context(), samples, Settings{Seed: seed})).Halfspaces > 1 {
				more++
			}
		}
		if more > seeds/10 {
			t.Errorf("%+v: several halfspaces in %d of %d seeds", n, more, seeds)
		}
	}
}

func TestRefinedOnScarceSamples(t *testing.T) {
	p := problemNamed("E")
	p.Samples = 5000
	expectMedians(t, p, Refined, 3, 16, 11)
}

// Tiny sets of coarse values, with rare classes and a wild sample, must give a usable fit.
func TestAwkwardSamplesGiveFiniteFits(t *testing.T) {
	for seed := range 600 {
		random := oracle.Random(seed)
		x := oracle.Noise(random, 2+random.IntN(80), 1+random.IntN(8))
		labels, threshold := make([]int, len(x)), 2*random.Float64()
		for i, row := range x {
			if row[0] > threshold {
				labels[i] = 1
			}
			for j := range row[:len(row)*(seed%2)] {
				row[j] = math.Trunc(row[j])
			}
		}
		x[0][0] *= math.Pow(100, float64(seed%3))
		settings := Settings{Dimension: random.IntN(2) * random.IntN(len(x[0])+1)}
		m, err := Find(t.Context(), Problem{
			Features: learn.Features{Source: data.Rows[float64](x), Rows: data.Indices(len(x)), Origin: oracle.Mean(x)}, Target: targets.Target{Labels: labels, Classes: 2},
		}, settings)
		if err != nil {
			if !strings.Contains(err.Error(), "was asked for") {
				t.Errorf("seed %d: %v", seed, err)
			}
			continue
		}
		if _, err := json.Marshal(m); err != nil || !m.Consistent(m.Basis.Rows, 2) || settings.Dimension > 0 && m.Basis.Rows != settings.Dimension {
			t.Errorf("seed %d: %+v, %v", seed, m, err)
		}
	}
}
