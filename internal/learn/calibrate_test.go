package learn_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/logistic"
	"example.org/sigspace/internal/learn/net"
	"example.org/sigspace/internal/learn/pcr"
	"example.org/sigspace/internal/learn/pls"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// calibrated returns the head of a fit whose linear scores are the given held-out outputs.
func calibrated(outputs *data.Matrix, labels []int) learn.Head {
	fit := learn.Fit{Head: learn.Head{Weights: linalg.Identity(2), Intercept: make([]float64, 2)}}
	centred, mean := outputs.Clone(), outputs.ColMeans()
	for i := range labels {
		floats.Sub(centred.Row(i), mean)
	}
	fit.Calibrate(targets.Target{Labels: labels, Classes: 2}, mean, centred, labels)
	return fit.Head
}

// Unit normal scores d apart have the log odds d·score − d²/2 plus those of the prior.
func TestCalibrateFindsTheTrueOdds(t *testing.T) {
	const samples, d = 20000, 2.0
	for _, period := range []int{2, 10} {
		random, outputs, labels := oracle.Random(period), linalg.New(samples, 2), make([]int, samples)
		for i := range labels {
			labels[i] = i % period / (period - 1)
			outputs.Set(i, 1, (random.NormFloat64()+d*(float64(labels[i])-0.5))/10)
		}
		head := calibrated(outputs, labels)
		sharpness, bias := head.Weights.At(1, 1), head.Intercept
		oracle.Near(t, "sharpness", []float64{sharpness}, []float64{10 * d}, 0.05)
		if want := -math.Log(float64(period - 1)); math.Abs(bias[1]-bias[0]-want) > 0.05*max(1, math.Abs(want)) {
			t.Errorf("1 in %d: bias %v, want a difference of %g", period, bias, want)
		}
	}
}

func TestCalibrateAnswersLeftOutMeansWithThePrior(t *testing.T) {
	outputs, labels := linalg.New(100, 2), make([]int, 100)
	for i := range labels {
		labels[i] = i / 90
		outputs.Set(i, 1, float64(10-labels[i])/99)
	}
	got := calibrated(outputs, labels).Apply(outputs)
	for _, i := range []int{0, 99} {
		linalg.Softmax(got.Row(i))
		oracle.Near(t, "probabilities", got.Row(i), []float64{0.9, 0.1}, 0.005)
	}
}

func probabilities(t *testing.T, learner learn.Learner, x, test [][]float64, target targets.Target, groups []int) *data.Matrix {
	t.Helper()
	fit := oracle.Must(learner.Fit(t.Context(), learn.Problem{Gram: oracle.Products(x, x), Target: target, Groups: groups}))
	p := fit.PredictFold([]gram.Fold{{Products: oracle.Products(test, x)}})
	for i := range p.Rows {
		linalg.Softmax(p.Row(i))
	}
	return p
}

func TestClassifiersCopeWithARareClass(t *testing.T) {
	const trained, tested = 100, 1000
	for _, signal := range []float64{0, 6} {
		x, labels := oracle.Noise(oracle.Random(1), trained+tested, 400), make([]int, trained+tested)
		for i := range x {
			labels[i] = i % 10 / 9
			x[i][0] += signal * float64(labels[i])
		}
		for _, learner := range []learn.Learner{ridge.Learner{}, pls.Learner{}, logistic.Learner{}, net.Learner{}} {
			rare := probabilities(t, learner, x[:trained], x[trained:], targets.Target{Labels: labels[:trained], Classes: 2}, nil).Col(1)
			recall := 0.0
			for i, p := range rare {
				recall += math.Round(p) * float64(labels[trained+i]) / (tested / 10)
			}
			if mean := floats.Sum(rare) / tested; math.Abs(mean-0.1) > 0.03 || signal > 0 && recall < 0.7 {
				t.Errorf("%T, signal %g: mean probability %.3f, recall %.2f", learner, signal, mean, recall)
			}
		}
	}
}

func TestClassifiersIgnoreSampleOrder(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		target, groups, order := targets.Target{Classes: 3}, data.Indices(len(x)), oracle.Random(2).Perm(len(x))
		for i := range x {
			target.Labels = append(target.Labels, i%4%3)
			x[i][i%4%3] += 3
		}
		for _, learner := range []learn.Learner{pls.Learner{}, logistic.Learner{}} {
			shuffled := probabilities(t, learner, data.Pick(x, order), x, target.Pick(order), order)
			oracle.Near(t, fmt.Sprintf("%T on %s", learner, name), shuffled.Data, probabilities(t, learner, x, x, target, groups).Data, 1e-6)
		}
	}
}

func TestClassifiersStayFiniteOnDegenerateProblems(t *testing.T) {
	for _, labels := range [][]int{{1}, {0, 1}, {0, 0, 0}, {0, 1, 2}, {0, 0, 0, 0, 0, 1}, {0, 2, 0, 2, 0, 2}, {0, 1, 0, 1, 0, 1, 2}} {
		noise, target := oracle.Noise(oracle.Random(1), len(labels), 9), targets.Target{Labels: labels, Classes: max(2, slices.Max(labels)+1)}
		for _, x := range [][][]float64{noise, slices.Repeat([][]float64{make([]float64, 9)}, len(labels))} {
			for _, learner := range []learn.Learner{pls.Learner{}, logistic.Learner{}} {
				for _, groups := range [][]int{nil, labels} {
					if p := probabilities(t, learner, x, noise, target, groups); floats.HasNaN(p.Data) {
						t.Errorf("%T on %v: %v", learner, labels, p.Data)
					}
				}
			}
		}
	}
}

// Confounds removed from all samples at once tie the held-out ones to the rest.
func TestInnerFoldsRefitConfounds(t *testing.T) {
	const samples = 60
	x, labels, confounds := oracle.Noise(oracle.Random(1), samples, 2000), make([]int, samples), linalg.New(samples, 1)
	for i, noise := range oracle.Noise(oracle.Random(2), samples, 1) {
		labels[i] = i % 2
		confounds.Set(i, 0, float64(labels[i])+noise[0]/2)
	}
	raw := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Labels: labels, Classes: 2}, Confounds: confounds}
	removed, _, err := raw.Split(folds.Split{Train: data.Indices(samples)})
	if err != nil {
		t.Fatal(err)
	}
	for _, learner := range []learn.Learner{pls.Learner{}, pcr.Learner{}} {
		firstError := func(p learn.Problem) []float64 {
			return []float64{oracle.Must(learner.Fit(t.Context(), p)).Tuning[0].Error}
		}
		oracle.Near(t, fmt.Sprintf("%T", learner), firstError(removed), firstError(raw), 1e-8)
	}
}
