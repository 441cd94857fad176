package net

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// study is simulated data: a few causes, mixed into many noisy features.
type study struct {
	x      *linalg.Matrix // centred
	causes *linalg.Matrix
}

func normal(random *rand.Rand, rows, cols int) *linalg.Matrix {
	m := linalg.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = random.NormFloat64()
	}
	return m
}

func simulate(seed uint64, samples, features int) study {
	random := rand.New(rand.NewPCG(seed, 1))
	causes := normal(random, samples, 3)
	x := linalg.Mul(causes, normal(random, 3, features))
	floats.AddScaled(x.Data, 0.3, normal(random, samples, features).Data)
	return study{x: centred(x), causes: causes}
}

func centred(x *linalg.Matrix) *linalg.Matrix {
	means := x.ColMeans()
	for i := range x.Rows {
		floats.Sub(x.Row(i), means)
	}
	return x
}

var kinds = []string{"one number", "two numbers", "two classes", "four classes"}

func (s study) problem(kind string) learn.Problem {
	values, signs, quadrants := linalg.New(s.x.Rows, 2), make([]int, s.x.Rows), make([]int, s.x.Rows)
	for i := range s.x.Rows {
		z := s.causes.Row(i)
		copy(values.Row(i), []float64{80 + 5*z[0] + 3*math.Abs(z[1]), 1e-3 * (z[1] - z[2])})
		if z[0] > 0 {
			signs[i], quadrants[i] = 1, 1
		}
		if z[1] > 0 {
			quadrants[i] += 2
		}
	}
	targets := map[string]targets.Target{
		"one number":   {Values: values.View(0, values.Rows, 0, 1)},
		"two numbers":  {Values: values},
		"two classes":  {Labels: signs, Classes: 2},
		"four classes": {Labels: quadrants, Classes: 4},
	}
	return learn.Problem{Gram: linalg.Gram(s.x), Target: targets[kind], Seed: 1}
}

func mustFit(t testing.TB, l learn.Learner, problem learn.Problem) *learn.Fit {
	t.Helper()
	fit, err := l.Fit(t.Context(), problem)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func assertClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if off := floats.Distance(got, want, 2); !(off <= tolerance*floats.Norm(want, 2)) {
		t.Errorf("%s: off by %g, in a length of %g", what, off, floats.Norm(want, 2))
	}
}
