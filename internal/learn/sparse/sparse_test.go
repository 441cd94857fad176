package sparse

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// study has features in unequal units, of which the first three matter.
type study struct {
	x         [][]float64
	target    targets.Target
	confounds *data.Matrix
}

func simulate(shape string, classes int) study {
	const samples, features = 45, 400
	random := oracle.Random(1)
	s := study{x: oracle.Noise(random, samples, features), target: targets.Target{Values: linalg.New(samples, 1)}}
	for i, row := range s.x {
		s.target.Values.Data[i] = 300 + 40*(row[0]-row[1]+row[2]+0.3*random.NormFloat64())
		for j := range row {
			if shape == "spectra" && j > 2 {
				row[j] = 0.999*row[j-1] + 0.02*row[j]
			}
		}
		for j := range row {
			row[j] = 50 + row[j]*float64(1+j%7)
		}
		if shape == "awkward" {
			row[5], row[6], row[7] = row[0], 3, math.NaN()
		}
	}
	if shape == "confounded" {
		s.confounds = linalg.Wrap(samples, 1, oracle.Noise(random, 1, samples)[0])
		for i, row := range s.x {
			floats.AddConst(3*s.confounds.Data[i], row)
		}
	}
	if classes > 0 {
		labels, order := make([]int, samples), data.Indices(samples)
		floats.Argsort(s.target.Values.Data, order)
		for rank, i := range order {
			labels[i] = rank * rank * classes / (samples * samples)
		}
		s.target = targets.Target{Labels: labels, Classes: classes}
	}
	return s
}

func (s study) problem() learn.Problem {
	features := learn.Features{Source: data.Rows[float64](s.x), Rows: data.Indices(len(s.x)), Origin: oracle.Mean(s.x)}
	return learn.Problem{
		Gram: linalg.New(len(s.x), 0), Target: s.target, Confounds: s.confounds,
		Features: func(context.Context, int) (learn.Features, error) { return features, nil },
	}
}

// column returns a feature less its least-squares fit to the intercept and any confound.
func (s study) column(j int) []float64 {
	design, values := mat.NewDense(len(s.x), 1, slices.Repeat([]float64{1}, len(s.x))), mat.NewVecDense(len(s.x), nil)
	if s.confounds != nil {
		both := new(mat.Dense)
		both.Augment(design, mat.NewDense(len(s.x), 1, s.confounds.Data))
		design = both
	}
	for i, row := range s.x {
		if !math.IsNaN(row[j]) {
			values.SetVec(i, row[j])
		}
	}
	var coefficients, fitted mat.VecDense
	_ = coefficients.SolveVec(design, values)
	fitted.MulVec(design, &coefficients)
	values.SubVec(values, &fitted)
	return values.RawVector().Data
}

// worstViolation is that of the optimality conditions over all features, as a share of the L1 penalty.
func (s study) worstViolation(got *Solution) (worst float64) {
	weights, columns := got.Term.Weights.Spread(got.Term.Features, len(s.x[0])), make([][]float64, len(s.x[0]))
	outputs := linalg.New(len(s.x), weights.Rows).AddToRows(1, got.Mean)
	for j := range columns {
		columns[j] = s.column(j)
		for i, v := range columns[j] {
			floats.AddScaled(outputs.Row(i), v, weights.Col(j))
		}
	}
	residuals, unit := s.target.Kind().Code().Clone(), 1.0
	for i := range s.x {
		switch row := outputs.Row(i); s.target.Classes {
		case 0:
			residuals.Row(i)[0] -= row[0]
		case 2:
			residuals.Row(i)[0] = float64(s.target.Labels[i]) - 1/(1+math.Exp(-row[0]))
		default:
			for k, v := range row {
				residuals.Set(i, k, (residuals.At(i, k)+1)/2-math.Exp(v-floats.LogSumExp(row)))
			}
		}
	}
	if s.target.Classes == 0 {
		target := study{x: data.MatrixRows(s.target.Values), confounds: s.confounds}
		unit = stat.PopStdDev(target.column(0), nil)
	}
	l1, l2 := got.Decay*got.L1Ratio, got.Decay*(1-got.L1Ratio)/unit
	for k := range weights.Rows {
		worst = max(worst, math.Abs(stat.Mean(residuals.Col(k), nil)))
		for j, column := range columns {
			deviation := stat.PopStdDev(column, nil)
			if deviation < 1e-9 || !got.Standardised {
				deviation = 1
			}
			slope, weight := floats.Dot(column, residuals.Col(k))/float64(len(s.x))/deviation, weights.At(k, j)*deviation
			if worst = max(worst, math.Abs(slope-l2*weight)-l1); weight != 0 {
				worst = max(worst, math.Abs(slope-l2*weight-math.Copysign(l1, weight)))
			}
		}
	}
	return worst / l1
}

func TestSolutionsMeetTheirOptimalityConditions(t *testing.T) {
	for _, shape := range []string{"noise", "spectra", "awkward", "confounded"} {
		for _, classes := range []int{0, 2, 3} {
			t.Run(fmt.Sprint(shape, classes), func(t *testing.T) {
				t.Parallel()
				s, decay := simulate(shape, classes), 0.02
				if classes == 0 {
					decay = 0.3
				}
				for _, l := range []Learner{
					{}, {MaxFeatures: 2}, {Decay: &decay}, {Decay: &decay, L1Ratio: 0.2}, {Decay: new(1e3)},
					{Decay: new(3 * decay), L1Ratio: 0.7, Standardise: new(false)},
				} {
					got := oracle.Must(l.Solve(t.Context(), s.problem(), [][]int{data.Indices(len(s.x))}))[0]
					if worst := s.worstViolation(got); !(worst < 1e-6) || got.notes != nil || l.Decay != nil && got.Decay != *l.Decay {
						t.Errorf("%+v: violated by %g at decay %g; %v", l, worst, got.Decay, got.notes)
					}
					if kept := len(got.Term.Features); l.MaxFeatures > 0 && kept > l.MaxFeatures {
						t.Errorf("%d features, want at most %d", kept, l.MaxFeatures)
					}
				}
			})
		}
	}
}

func TestTuningFindsThePlantedFeatures(t *testing.T) {
	fit := oracle.Must(Learner{MaxFeatures: 3}.Fit(t.Context(), simulate("noise", 0).problem()))
	if features, _ := fit.Selected(); !slices.Equal(features, []int{0, 1, 2}) {
		t.Errorf("kept %v", features)
	}
}

func TestAClassifierOfOneFeatureIsCalibrated(t *testing.T) {
	s := simulate("noise", 2)
	for i, row := range s.x { // two features enter at the first step
		label, noise := float64(s.target.Labels[i]), math.Sin(float64(7*i))/2
		s.x[i] = append(row[3:20], label+noise, label-noise)
	}
	fit := oracle.Must(Learner{MaxFeatures: 1}.Fit(t.Context(), s.problem()))
	if features, _ := fit.Selected(); len(features) != 1 || features[0] < 17 || fit.Head.Weights.At(1, 0) < 0.1 {
		t.Errorf("kept %v, with a sharpness of %g", features, fit.Head.Weights.At(1, 0))
	}
}

func TestANearlyRidgePenaltyIsTunedPastItsFlatStart(t *testing.T) {
	s := simulate("noise", 0)
	for i, row := range s.x {
		s.x[i] = row[:30]
	}
	trials := oracle.Must(Learner{L1Ratio: 1e-3}.Fit(t.Context(), s.problem())).Tuning
	if chosen := trials[slices.IndexFunc(trials, func(t data.Trial) bool { return t.Chosen })]; chosen.Error > trials[0].Error/2 {
		t.Errorf("tuning ended at %+v", chosen)
	}
}

// A loose tolerance can leave more weights than there are samples, whose rows then depend on one another.
func TestTheActiveSetStartsFromTooManyWeights(t *testing.T) {
	random := oracle.Random(4)
	rows := linalg.Wrap(90, 20, slices.Concat(oracle.Noise(random, 90, 20)...))
	q := quadratic{penalty{l1: 0.01}, rows, oracle.Noise(random, 1, 90)[0], oracle.Noise(random, 1, 20)[0]}
	q.solve(1e-9)
	for j, weight := range q.weights {
		if violation := q.violation(weight, floats.Dot(rows.Row(j), q.residual)); !(violation < 1e-8) {
			t.Fatalf("weight %d is %g, and violates its condition by %g", j, weight, violation)
		}
	}
}

func TestFoldsTogetherEqualEachAloneAndIgnoreWhatTheyHoldOut(t *testing.T) {
	for _, classes := range []int{0, 2} {
		s := simulate("confounded", classes)
		trains := [][]int{data.Indices(45)[9:], data.Indices(36)}
		for n, got := range oracle.Must(Learner{}.FitFolds(t.Context(), s.problem(), trains)) {
			own := study{data.Pick(s.x, trains[n]), s.target.Pick(trains[n]), s.confounds.PickRows(trains[n])}
			want := oracle.Must(Learner{}.Fit(t.Context(), own.problem()))
			oracle.Near(t, "weights", got.PrimalWeights(0, 400).Data, want.PrimalWeights(0, 400).Data, 1e-6)
			oracle.Near(t, "intercepts", got.Head.Intercept, want.Head.Intercept, 1e-6)
		}
	}
}

func TestTooWeakADecayIsRefused(t *testing.T) {
	s := simulate("noise", 0)
	s.x = oracle.Noise(oracle.Random(2), 45, 2*MostFeatures)
	_, err := Learner{Decay: new(1.0), L1Ratio: 1e-3}.Fit(t.Context(), s.problem())
	if err == nil || !strings.Contains(err.Error(), "keeps more than") {
		t.Errorf("got %v", err)
	}
}
