package ridge

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

func regression(x [][]float64, y []float64) learn.Problem {
	return learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Values: linalg.Wrap(len(y), 1, y)}}
}

func TestEqualsRidgeInInputSpace(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		for _, decay := range []float64{1e-4, 1, 300} {
			y, fresh := oracle.Noise(oracle.Random(2), 1, len(x))[0], oracle.Noise(oracle.Random(3), 4, len(x[0]))
			fit := oracle.Must(Learner{Decay: &decay}.Fit(t.Context(), regression(x, y)))
			_, predict := oracle.Ridge(x, y, decay)
			var want []float64
			for _, row := range fresh {
				floats.Add(row, x[0])
				want = append(want, predict(row))
			}
			oracle.Near(t, fmt.Sprint(name, " at ", decay), fit.PredictFold([]gram.Fold{{Products: oracle.Products(fresh, x)}}).Data, want, 1e-6)
		}
	}
}

// refitResiduals leaves each group out by fitting the others in input space.
func refitResiduals(x [][]float64, y []float64, groups [][]int, decay float64) []float64 {
	residuals := make([]float64, len(y))
	for _, group := range groups {
		train := folds.HoldOut("", len(y), group).Train
		_, predict := oracle.Ridge(data.Pick(x, train), data.Pick(y, train), decay)
		for _, i := range group {
			residuals[i] = y[i] - predict(x[i])
		}
	}
	return residuals
}

func TestLeaveOutEqualsRefitting(t *testing.T) {
	decays := []float64{100, 1, 1e-4}
	groupings := map[string]func(i int) int{
		"samples": func(i int) int { return i }, "pairs": func(i int) int { return i / 2 },
		"halves": func(i int) int { return i % 2 }, "uneven": func(i int) int { return i * i % 7 },
	}
	for name, x := range oracle.Shapes(oracle.Random(4)) {
		y := oracle.Noise(oracle.Random(5), 1, len(x))[0]
		path := newPath(oracle.Must(gram.Decompose(oracle.Products(x, x))), linalg.Wrap(len(y), 1, y))
		for grouping, groupOf := range groupings {
			numbers := make([]int, len(x))
			for i := range numbers {
				numbers[i] = groupOf(i)
			}
			groups := folds.Members(len(x), numbers)
			for l, got := range oracle.Must(path.leaveOut(t.Context(), oracle.Must(unitsOf(learn.Problem{Gram: oracle.Products(x, x), Groups: numbers})), gainsAt(path.spectrum, decays))) {
				oracle.Near(t, fmt.Sprint(name, " by ", grouping, " at ", decays[l]), got.Col(0), refitResiduals(x, y, groups, decays[l]), 1e-6)
			}
		}
	}
}

func TestTuningTakesTheLeastLeftOutError(t *testing.T) {
	random := oracle.Random(6)
	x, y, groups := oracle.Noise(random, 24, 12), make([]float64, 24), make([]int, 24)
	for i := range x {
		y[i], groups[i] = x[i][0]+x[i][1]+random.NormFloat64(), i/3
	}
	problem := regression(x, y)
	problem.Groups = groups
	decays := oracle.Must(Learner{}.candidates(nil, gram.Scale(problem.Gram)))
	var errors []float64
	for _, decay := range decays {
		errors = append(errors, floats.Norm(refitResiduals(x, y, folds.Members(24, groups), decay), 2))
	}
	if got, want := oracle.Must(Learner{}.Fit(t.Context(), problem)).Decay, decays[floats.MinIdx(errors)]; got != want {
		t.Errorf("decay %g, want %g", got, want)
	}
}

func TestEffectiveParametersAreThePapersTrace(t *testing.T) {
	x := oracle.Noise(oracle.Random(7), 15, 30)
	problem := regression(x, x[0][:15])
	fit := oracle.Must(Learner{EffectiveParameters: 6}.Fit(t.Context(), problem))
	var h, j, ratio mat.Dense
	centred := oracle.Less(x, oracle.Mean(x))
	h.Mul(centred.T(), centred)
	j.Add(&h, mat.NewDiagDense(30, slices.Repeat([]float64{fit.Decay}, 30)))
	if err := ratio.Solve(&j, &h); err != nil {
		t.Fatal(err)
	}
	ratio.Mul(&ratio, &ratio)
	oracle.Near(t, "effective parameters", []float64{fit.EffectiveParameters, ratio.Trace()}, []float64{6, 6}, 1e-9)

	if _, err := (Learner{EffectiveParameters: 15}).Fit(t.Context(), problem); err == nil || !strings.Contains(err.Error(), "at most 14") {
		t.Errorf("error %v, want the most that can be reached", err)
	}
}

func TestNoDecayOnDuplicatesGivesTheirMean(t *testing.T) {
	x := oracle.Shapes(oracle.Random(8))["duplicates"]
	y := oracle.Noise(oracle.Random(9), 1, len(x))[0]
	problem := regression(x, y)
	want := slices.Clone(y)
	want[0], want[1], want[4], want[11] = (y[0]+y[1])/2, (y[0]+y[1])/2, (y[4]+y[11])/2, (y[4]+y[11])/2
	oracle.Near(t, "fit", oracle.Must(Learner{Decay: new(0.0)}.Fit(t.Context(), problem)).PredictFold([]gram.Fold{{Products: problem.Gram}}).Data, want, 1e-9)
}

func TestNaNNeverWins(t *testing.T) {
	if best := leastError([]float64{math.NaN(), 2, 1, math.NaN()}); best != 2 {
		t.Errorf("chose %d, want 2", best)
	}
}

func TestProbabilitiesMatchHowOftenTheyAreRight(t *testing.T) {
	for _, classes := range []int{2, 4} {
		x, labels := oracle.Noise(oracle.Random(10), 2300, 20), make([]int, 2300)
		for i := range x {
			labels[i] = i % classes
			x[i][labels[i]] += 1.5
		}
		train := x[:300]
		problem := learn.Problem{Gram: oracle.Products(train, train), Target: targets.Target{Labels: labels[:300], Classes: classes}}
		outputs := oracle.Must(Learner{}.Fit(t.Context(), problem)).PredictFold([]gram.Fold{{Products: oracle.Products(x[300:], train)}})
		right, claimed := 0.0, 0.0
		for i, label := range labels[300:] {
			linalg.Softmax(outputs.Row(i))
			claimed += floats.Max(outputs.Row(i)) / 2000
			if floats.MaxIdx(outputs.Row(i)) == label {
				right += 1.0 / 2000
			}
		}
		if right < 0.6 || math.Abs(claimed-right) > 0.05 {
			t.Errorf("%d classes: right %.3f of the time, claiming %.3f", classes, right, claimed)
		}
	}
}

func BenchmarkTunedFit(b *testing.B) {
	for _, size := range []struct{ samples, groups int }{{28, 4}, {300, 150}, {1000, 1000}, {1000, 10}} {
		x, groups := oracle.Noise(oracle.Random(1), size.samples, 1200), make([]int, size.samples)
		for i := range groups {
			groups[i] = i % size.groups
		}
		problem := regression(x, x[0][:size.samples])
		problem.Groups = groups
		b.Run(fmt.Sprintf("samples=%d/groups=%d", size.samples, size.groups), func(b *testing.B) {
			for b.Loop() {
				oracle.Must(Learner{}.Fit(b.Context(), problem))
			}
		})
	}
}

// With an indicator for each group among the confounds, B is singular on every group.
func TestAGroupThatIsAConfoundLeavesItsCentredResiduals(t *testing.T) {
	const decay = 3
	x, y := oracle.Noise(oracle.Random(1), 13, 30), oracle.Noise(oracle.Random(2), 1, 13)[0]
	sites, indicators := []int{0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 3}, linalg.New(13, 4)
	members := folds.Members(13, sites)
	for site, samples := range members {
		mean, level := oracle.Mean(data.Pick(x, samples)), floats.Sum(data.Pick(y, samples))/float64(len(samples))
		for _, i := range samples {
			floats.Sub(x[i], mean)
			y[i] -= level
			indicators.Set(i, site, 1)
		}
	}
	problem := regression(x, y)
	problem.Groups, problem.Confounds = sites, indicators
	solution := oracle.Must(Learner{Decay: new(float64(decay))}.Solve(t.Context(), problem, problem.Gram, nil, true))
	oracle.Near(t, "linear scores", solution.HeldOut.Data, floats.SubTo(make([]float64, 13), y, refitResiduals(x, y, members, decay)), 1e-9)
}

func TestChosenFeaturesAreChosenAgainInEachInnerFold(t *testing.T) {
	const decay = 3
	x, y := oracle.Noise(oracle.Random(1), 20, 30), oracle.Noise(oracle.Random(2), 1, 20)[0]
	chosenBy := func(split folds.Split) (rows [][]float64) {
		for _, row := range x {
			rows = append(rows, row[split.Test[0]:][:8])
		}
		return rows
	}
	problem, want := regression(x, y), make([]float64, 20)
	problem.Reselect = func(split folds.Split) ([]gram.Fold, error) {
		return []gram.Fold{gram.Split(oracle.Products(chosenBy(split), chosenBy(split)), split.Train, split.Test)}, nil
	}
	for _, split := range problem.InnerSplits(20) {
		rows, trained := chosenBy(split), data.Pick(y, split.Train)
		_, predict := oracle.Ridge(data.Pick(rows, split.Train), trained, decay)
		for _, i := range split.Test {
			want[i] = predict(rows[i]) - floats.Sum(trained)/float64(len(trained))
		}
	}
	solution := oracle.Must(Learner{Decay: new(float64(decay))}.Solve(t.Context(), problem, problem.Gram, func(views []gram.Fold) gram.Fold { return views[0] }, true))
	oracle.Near(t, "linear scores", solution.HeldOut.Data, want, 1e-9)
}
