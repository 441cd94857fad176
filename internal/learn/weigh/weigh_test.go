package weigh

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

func problemsOf(y []float64, groups []int, blocks ...[][]float64) (problems []learn.Problem, scales []float64) {
	for _, x := range blocks {
		g := oracle.Products(x, x)
		problems = append(problems, learn.Problem{Gram: g, Groups: groups, Target: targets.Target{Values: linalg.Wrap(len(y), 1, y)}})
		scales = append(scales, gram.Scale(g))
	}
	return problems, scales
}

// planted is noise, with a function of each sample's number added to the first features.
func planted(seed, samples, features, shown int, signal func(i int) float64) [][]float64 {
	x := oracle.Noise(oracle.Random(seed), samples, features)
	for i, row := range x {
		floats.AddConst(signal(i), row[:shown])
	}
	return x
}

func TestResidualsAndTheirGradientEqualBruteForce(t *testing.T) {
	y := oracle.Noise(oracle.Random(1), 1, 30)[0]
	a, b := planted(2, 30, 8, 3, func(i int) float64 { return y[i] }), oracle.Noise(oracle.Random(3), 30, 50)
	problems, scales := problemsOf(y, nil, a, b)
	v, gains, gradient := oracle.Must(newValidation(problems, scales, false)), []float64{3, 0.4}, make([]float64, 2)
	centred := linalg.CentreRows(linalg.Wrap(1, 30, y).Clone()).Data
	bruteForce := func(gains ...float64) []float64 {
		x, errors := make([][]float64, 30), make([]float64, 30)
		for i := range x {
			x[i] = append(floats.ScaleTo(make([]float64, 8), math.Sqrt(gains[0]/scales[0]), a[i]), floats.ScaleTo(make([]float64, 50), math.Sqrt(gains[1]/scales[1]), b[i])...)
		}
		for _, split := range problems[0].InnerSplits(learn.ReselectedFolds) {
			_, predict := oracle.Ridge(data.Pick(x, split.Train), data.Pick(y, split.Train), 1)
			for _, i := range split.Test {
				errors[i] = (y[i] - predict(x[i])) / floats.Norm(centred, 2)
			}
		}
		return errors
	}
	oracle.Near(t, "residuals", v.residuals(gains, gradient).Data, bruteForce(gains...), 1e-9)
	loss := func(gains ...float64) float64 { return math.Pow(floats.Norm(bruteForce(gains...), 2), 2) }
	const step = 1e-5
	up, down := math.Exp(step), math.Exp(-step)
	oracle.Near(t, "gradient", gradient, []float64{
		(loss(3*up, 0.4) - loss(3*down, 0.4)) / (2 * step),
		(loss(3, 0.4*up) - loss(3, 0.4*down)) / (2 * step),
	}, 1e-6)
}

func TestNoiseGetsAlmostNoWeight(t *testing.T) {
	const samples, draws = 60, 10
	for _, c := range []struct{ features, visits int }{{2, 1}, {60, 1}, {2000, 1}, {300, 3}} {
		weighed := 0
		for seed := range draws {
			subjects := oracle.Noise(oracle.Random(seed), samples, 1+c.features)
			y, groups, noise := make([]float64, samples), make([]int, samples), oracle.Noise(oracle.Random(100+seed), samples, c.features)
			for i := range y { // a subject's samples share their target, and most of their noise
				groups[i], y[i] = i/c.visits, subjects[i/c.visits][0]
				floats.AddScaled(noise[i], 3, subjects[groups[i]][1:])
			}
			problems, scales := problemsOf(y, groups, planted(200+seed, samples, 50, 5, func(i int) float64 { return y[i] }), noise)
			if oracle.Must(Linear.Shares(t.Context(), problems, scales))[1] > 0.01 {
				weighed++
			}
		}
		if weighed > 1 {
			t.Errorf("%+v: noise has weight in %d of %d draws", c, weighed, draws)
		}
	}
}

func TestABlockThatHelpsKeepsItsWeight(t *testing.T) {
	z := oracle.Noise(oracle.Random(1), 2, 100)
	for name, c := range map[string]struct {
		method            Method
		y, first, another func(i int) float64
	}{
		"each holds a part": {Linear, func(i int) float64 { return z[0][i] + z[1][i] }, func(i int) float64 { return z[0][i] }, func(i int) float64 { return z[1][i] }},
		"one only cancels":  {Linear, func(i int) float64 { return z[0][i] }, func(i int) float64 { return z[0][i] + z[1][i] }, func(i int) float64 { return z[1][i] }},
		"one is not linear": {Curved, func(i int) float64 { return 2*z[0][i] + z[1][i]*z[1][i] }, func(i int) float64 { return z[0][i] }, func(i int) float64 { return z[1][i] }},
	} {
		y := make([]float64, 100)
		for i := range y {
			y[i] = c.y(i)
		}
		problems, scales := problemsOf(y, nil, planted(2, 100, 30, 20, c.first), planted(3, 100, 30, 20, c.another))
		if shares := oracle.Must(c.method.Shares(t.Context(), problems, scales)); floats.Min(shares) < 0.1 {
			t.Errorf("%s: the shares are %.3f", name, shares)
		}
	}
}
