package logistic

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// newton fits a weight per feature and class, and returns the probabilities of
// the test samples. The first of two classes has no parameters.
func newton(x, test [][]float64, labels []int, classes int, decay float64) (probabilities []float64) {
	mean, width, first := oracle.Mean(x), len(x[0])+1, 0
	if classes == 2 {
		first = 1
	}
	size := (classes - first) * width
	theta := mat.NewVecDense(size, nil)
	predict := func(sample []float64) (input, p []float64) {
		input, p = append(floats.SubTo(make([]float64, width-1), sample, mean), 1), slices.Repeat([]float64{1}, classes)
		for c := range classes - first {
			p[first+c] = math.Exp(floats.Dot(input, theta.RawVector().Data[c*width:][:width]))
		}
		floats.Scale(1/floats.Sum(p), p)
		return input, p
	}
	for range 20 {
		gradient, hessian := make([]float64, size), mat.NewDense(size, size, nil)
		for a := range size {
			hessian.Set(a, a, 1e-9) // a shift of all intercepts changes nothing
			if a%width < width-1 {
				gradient[a] = decay * theta.AtVec(a)
				hessian.Set(a, a, decay)
			}
		}
		for i, sample := range x {
			input, p := predict(sample)
			for a := range size {
				c, v := first+a/width, input[a%width]
				if gradient[a] += p[c] * v; c == labels[i] {
					gradient[a] -= v
				}
				floats.AddScaled(hessian.RawRowView(a)[a/width*width:][:width], p[c]*v, input)
				for d := range classes - first {
					floats.AddScaled(hessian.RawRowView(a)[d*width:][:width], -p[c]*p[first+d]*v, input)
				}
			}
		}
		var step mat.VecDense
		if err := step.SolveVec(hessian, mat.NewVecDense(size, gradient)); err != nil {
			panic(err)
		}
		theta.SubVec(theta, &step)
	}
	for _, sample := range test {
		_, p := predict(sample)
		probabilities = append(probabilities, p...)
	}
	return probabilities
}

func TestEqualsNewton(t *testing.T) {
	tests := oracle.Shapes(oracle.Random(2))
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		for _, classes := range []int{2, 3} {
			labels := make([]int, len(x))
			for i := range labels {
				labels[i] = i % 4 % classes
			}
			problem := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Labels: labels, Classes: classes}}
			for _, decay := range []float64{100, 1, 1e-3} {
				fit := oracle.Must(Learner{Decay: &decay}.Fit(t.Context(), problem))
				got := fit.PredictFold([]gram.Fold{{Products: oracle.Products(tests[name], x)}})
				for i := range got.Rows {
					linalg.Softmax(got.Row(i))
				}
				oracle.Near(t, fmt.Sprint(name, classes, decay), got.Data, newton(x, tests[name], labels, classes, decay), 1e-5)
			}
		}
	}
}

func TestManySamplesEqualNewton(t *testing.T) {
	const samples = gram.MostDecomposed + 10
	for name, x := range oracle.ManyShapes(oracle.Random(1), samples+5) {
		x, test, labels, classes := x[:samples], x[samples:], make([]int, samples), 2
		if name == "tall" {
			classes = 3
		}
		for i := range labels {
			labels[i] = i % 4 % classes
		}
		problem := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Labels: labels, Classes: classes}}
		fit := oracle.Must(Learner{Decay: new(0.1)}.Fit(t.Context(), problem))
		got := fit.PredictFold([]gram.Fold{{Products: oracle.Products(test, x)}})
		for i := range got.Rows {
			linalg.Softmax(got.Row(i))
		}
		oracle.Near(t, name, got.Data, newton(x, test, labels, classes, 0.1), 1e-5)
	}
}

func TestTakesTheDecayOfALikeFit(t *testing.T) {
	x := oracle.Noise(oracle.Random(1), 6, 10)
	problem := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Labels: []int{0, 1, 0, 1, 0, 1}, Classes: 2}}
	want := oracle.Must(Learner{Decay: new(0.7)}.Fit(t.Context(), problem))
	problem.Like = want
	got := oracle.Must(Learner{}.Fit(t.Context(), problem))
	if oracle.Near(t, "dual", got.Dual.Data, want.Dual.Data, 0); got.Tuning != nil {
		t.Error("it was tuned")
	}
}

func TestTuningReachesFaintComponents(t *testing.T) {
	x, labels := oracle.Noise(oracle.Random(3), 80, 12), make([]int, 80)
	for i, row := range x {
		labels[i] = i % 2
		row[11] += 6 * float64(labels[i])
		floats.Scale(1e3, row[:6])
	}
	fit := oracle.Must(Learner{}.Fit(t.Context(), learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Labels: labels, Classes: 2}}))
	chosen := fit.Tuning[slices.IndexFunc(fit.Tuning, func(trial data.Trial) bool { return trial.Chosen })]
	if chosen.Decay != fit.Decay || chosen.Error > 0.1 {
		t.Errorf("decay %g, chosen as %+v", fit.Decay, chosen)
	}
}

// A descent that knew the held-out samples' spread would stop at weights that avoid their noise.
func TestTuningLossIsThatOfRefitting(t *testing.T) {
	const samples, features = gram.MostDecomposed + 80, 300
	for name, size := range map[string]int{"groups with offsets": 20, "samples of unequal noise": 1} {
		random := oracle.Random(1)
		x, offsets := oracle.Noise(random, samples, features), oracle.Noise(random, samples/size, features)
		labels, groups := make([]int, samples), make([]int, samples)
		for i, row := range x {
			if labels[i], groups[i] = i%2, i/size; size > 1 {
				floats.AddScaled(row, 10, offsets[groups[i]])
			} else {
				floats.Scale(math.Exp(1.5*random.NormFloat64()), row)
			}
			floats.AddConst(float64(labels[i]), row[:20])
		}
		problem := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Labels: labels, Classes: 2}, Groups: groups}
		fit := oracle.Must(Learner{}.Fit(t.Context(), problem))
		refitted := oracle.Must(problem.HeldOut(t.Context(), innerFolds, 1, func(part learn.Problem, fold learn.InnerFold) ([]*linalg.Matrix, error) {
			return []*linalg.Matrix{oracle.Must(Learner{Decay: &fit.Decay}.Fit(t.Context(), part)).PredictFold(fold.Views)}, nil
		}))[0]
		chosen := fit.Tuning[slices.IndexFunc(fit.Tuning, func(trial data.Trial) bool { return trial.Chosen })]
		oracle.Near(t, name, []float64{chosen.Error}, []float64{learn.LogLoss(refitted, labels) / samples}, 0.01)
	}
}

func TestRefusesContinuousTargetsAndUnusableDecays(t *testing.T) {
	problem := learn.Problem{Gram: linalg.New(2, 2), Target: targets.Target{Values: linalg.New(2, 1)}}
	if _, err := (Learner{}).Fit(t.Context(), problem); err == nil {
		t.Error("a continuous target was accepted")
	}
	problem.Target = targets.Target{Labels: []int{0, 1}, Classes: 2}
	if _, err := (Learner{Decay: new(0.0)}).Fit(t.Context(), problem); err == nil {
		t.Error("a decay of 0 was accepted")
	}
}
