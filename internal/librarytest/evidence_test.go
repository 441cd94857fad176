package librarytest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// naturalSpline returns a row for each value: Hastie et al.'s basis, without the constant.
func naturalSpline(values, knots []float64) (rows [][]float64) {
	last := len(knots) - 1
	for _, x := range values {
		d := func(k int) float64 {
			return (math.Pow(max(0, x-knots[k]), 3) - math.Pow(max(0, x-knots[last]), 3)) / (knots[last] - knots[k])
		}
		row := []float64{x}
		for k := range last - 1 {
			row = append(row, d(k)-d(last-1))
		}
		rows = append(rows, row)
	}
	return rows
}

// deconfounded regresses a confound's columns out of each feature, as fitted on the training rows.
func deconfounded(x, column [][]float64, train []int) [][]float64 {
	residuals := mat.NewDense(len(x), len(x[0]), nil)
	for j := range x[0] {
		feature := make([]float64, len(x))
		for i := range x {
			feature[i] = x[i][j]
		}
		_, fitted := oracle.Ridge(data.Pick(column, train), data.Pick(feature, train), 0)
		for i := range x {
			residuals.Set(i, j, feature[i]-fitted(column[i]))
		}
	}
	rows := make([][]float64, len(x))
	for i := range rows {
		rows[i] = residuals.RawRowView(i)
	}
	return rows
}

func TestConfoundsAndIntervalsEqualBruteForce(t *testing.T) {
	const decay, trained = 2, 30
	s := simulate(1, trained+1, 40, 1)
	ages := oracle.Must(s.set().Sheet.Numbers("age"))
	for i, row := range s.x {
		floats.AddConst(ages[i]/5, row[3:20])
	}
	result := s.first(trained).fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Folds: "fold", Confounds: "age"}, Decay: new(float64(decay))})
	curve := naturalSpline(ages, result.Summary.Confounds[0].Knots)
	refit := func(train []int) func(i int) float64 {
		x := deconfounded(s.x, curve, train)
		_, predict := oracle.Ridge(data.Pick(x, train), data.Pick(s.y, train), decay)
		return func(i int) float64 { return predict(x[i]) }
	}
	var heldOut, lows, highs []float64
	for i := range trained {
		predict := refit(slices.DeleteFunc(data.Indices(trained), func(j int) bool { return s.subject[j]%3 == s.subject[i]%3 }))
		miss := math.Abs(predict(i) - s.y[i])
		heldOut, lows, highs = append(heldOut, predict(i)), append(lows, predict(trained)-miss), append(highs, predict(trained)+miss)
	}
	oracle.Near(t, "held out", predicted(result.HeldOut), heldOut, 1e-8)

	slices.Sort(lows)
	slices.Sort(highs)
	got := oracle.Must(result.Model.Predict(t.Context(), s.set(), sigspace.PredictOptions{}))[trained]
	oracle.Near(t, "a new sample and its CV+ interval", []float64{got.Number, got.Lower, got.Upper}, []float64{refit(data.Indices(trained))(trained), lows[2], highs[27]}, 1e-8)
	x := deconfounded(s.x, curve, data.Indices(trained))
	mean := oracle.Mean(x[:trained])
	_, squared := oracle.Damped(oracle.Less(x[:trained], mean).T(), floats.SubTo(x[trained], x[trained], mean), 1e-6*oracle.Products(x[:trained], x[:trained]).Trace()/trained)
	oracle.Near(t, "its distance", []float64{got.Novelty.Distance}, []float64{math.Sqrt(squared)}, 1e-6)
}

func TestIntervalsCoverAndTheAlarmHoldsItsLevel(t *testing.T) {
	for _, study := range []sigspace.Study{{}, {Prep: "scale"}, {Prep: "top=50"}, {Prep: "msc"}, {Confounds: "age"}} {
		study.Target, study.Group = "y", "subject"
		covered, alarms, total := 0.0, 0.0, 0.0
		for seed := range 60 {
			s := simulate(seed, 90, 200, 0.7)
			for i := 0; i < len(s.x); i += 2 {
				floats.AddScaled(s.x[i+1][5:], 0.7, s.x[i][5:])
				floats.Scale(1/1.22, s.x[i+1][5:])
			}
			model := s.first(50).fit(t, sigspace.FitOptions{Study: study, Permutations: new(0), Brief: true}).Model
			for i, p := range oracle.Must(model.Predict(t.Context(), s.set(), sigspace.PredictOptions{}))[50:] {
				total++
				if y := s.y[50+i]; p.Lower <= y && y <= p.Upper {
					covered++
				}
				if p.Novelty.Novel {
					alarms++
				}
			}
		}
		t.Logf("%q %q: coverage %.3f, false alarms %.3f", study.Prep, study.Confounds, covered/total, alarms/total)
		if covered/total < 0.87 || covered/total > 0.95 || alarms/total > 0.055 {
			t.Errorf("%+v: want coverage of 87–95%% and at most 5%% alarms", study)
		}
	}
}

func TestTheAlarmAllowsForMoreSamplesThanItsFoldsHad(t *testing.T) {
	s := simulate(1, 700, 3000, 0)
	model := s.first(400).fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Folds: "fold", Confounds: "age"}, Permutations: new(0), Brief: true}).Model
	got := oracle.Must(model.Predict(t.Context(), s.set(), sigspace.PredictOptions{}))[400:]
	if alarms := len(slices.DeleteFunc(got, func(p sigspace.Prediction) bool { return !p.Novelty.Novel })); alarms > 15 {
		t.Errorf("%d of 300 normal samples alarm", alarms)
	}
}

func TestProbabilitiesOfNoiseStayModestAfterSelection(t *testing.T) {
	confidence := 0.0
	for seed := range 20 {
		s := simulate(seed, 70, 2000, 0)
		model := s.first(50).fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "class", Prep: "top=50"}, Permutations: new(0), Brief: true}).Model
		for _, p := range oracle.Must(predict(t, model, s.x[50:])) {
			confidence += slices.Max(p.Probabilities) / 400
		}
	}
	if confidence > 0.62 {
		t.Errorf("mean confidence %.2f on noise", confidence)
	}
}

func TestSeveralTargetsEqualTheirSingleFits(t *testing.T) {
	s := simulate(2, 24, 60, 2)
	for _, model := range []string{sigspace.Ridge, sigspace.Network, sigspace.PLS, sigspace.Auto} {
		options := sigspace.FitOptions{Study: sigspace.Study{Target: "age, y", Group: "subject"}, Model: model}
		both := s.fit(t, options)
		options.Target = "y"
		one := s.fit(t, options)
		oracle.Near(t, model, predicted(both.HeldOut[24:]), predicted(one.HeldOut), 1e-9)
		got, want := oracle.Must(predict(t, oracle.Must(sigspace.Load(save(t, both, true))), s.x[:1]))[1], oracle.Must(predict(t, one.Model, s.x[:1]))[0]
		oracle.Near(t, model, []float64{got.Number, got.Lower, *both.Summary.Targets[1].CV.R2}, []float64{want.Number, want.Lower, *one.Summary.CV.R2}, 1e-9)
	}
}

func TestLevelsOfPreparationStayWhole(t *testing.T) {
	accuracy := 0.0
	for seed := range 30 {
		s := simulate(seed, 48, 300, 0)
		for i := range s.x {
			s.subject[i], s.class[i] = i/4, []string{"a", "b"}[i%2]
		}
		summary := s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "class", Prep: "detrend=subject,zscore=subject"}, Permutations: new(0), Brief: true}).Summary
		accuracy += *summary.CV.Accuracy / 30
		_, err := sigspace.Fit(t.Context(), s.set(), sigspace.FitOptions{Study: sigspace.Study{Target: "y", Prep: "zscore=subject", Folds: "class"}})
		if summary.Groups != 12 || !strings.Contains(fmt.Sprint(err), "is in folds") {
			t.Fatalf("%d groups, and folds that cut them give %v", summary.Groups, err)
		}
	}
	oracle.Near(t, "accuracy on noise", []float64{accuracy}, []float64{0.5}, 0.1)
}

func TestADefaultFitBringsItsEvidence(t *testing.T) {
	result := simulate(3, 40, 100, 3).fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "subject"}, MapP: true})
	s, p := result.Summary, result.Maps["p_corrected"].Values
	if *s.PermutationP != 1.0/1001 || s.CVInterval.R2[0] >= *s.CV.R2 || len(s.LearningCurve) != 4 {
		t.Errorf("p %g, interval %v, learning curve %v", *s.PermutationP, s.CVInterval.R2, s.LearningCurve)
	}
	if z := result.Maps["reproducibility"].Values; z.At(0, 0) < 3 || p.At(0, 0) > 0.05 || p.At(0, 50) < 0.2 {
		t.Errorf("a planted feature has Z %g and p %g, and a null one p %g", z.At(0, 0), p.At(0, 0), p.At(0, 50))
	}
	oracle.Near(t, "the pattern", result.Maps["pattern"].Values.Row(0)[:5], []float64{3, 3, 3, 3, 3}, 0.2)
}

func TestARareClassIsFoundAndItsProbabilityIsTrue(t *testing.T) {
	for _, model := range []string{sigspace.Ridge, sigspace.Logistic, sigspace.PLS} {
		balanced, probability := 0.0, 0.0
		for seed := range 8 {
			s := simulate(seed, 300, 200, 0)
			for i := range s.x {
				if s.class[i] = "common"; i%10 == 0 {
					s.class[i] = "rare"
					floats.AddConst(0.7, s.x[i][:20])
				}
			}
			result := s.first(100).fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "class"}, Model: model, Permutations: new(0), Brief: true})
			balanced += *result.Summary.CV.BalancedAccuracy / 8
			for _, p := range oracle.Must(predict(t, result.Model, s.x[100:])) {
				probability += p.Probabilities[1] / 1600
			}
		}
		if balanced < 0.7 || math.Abs(probability-0.1) > 0.03 {
			t.Errorf("%s: balanced accuracy %.2f, mean probability %.3f at a prevalence of 0.1", model, balanced, probability)
		}
	}
}

func TestALopsidedTestSetDoesNotTipTheModel(t *testing.T) {
	s, parts := simulate(1, 280, 100, 0.5), make([]string, 80)
	for i := range parts {
		if parts[i] = "train"; i >= 40 && s.class[i] == "été" {
			parts[i] = "test"
		}
	}
	set := oracle.Must(sigspace.FromRows(s.x[:80], sigspace.NewColumn("class", s.class[:80]), sigspace.NewColumn("part", parts)))
	model := oracle.Must(sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "class", Folds: "part", Prep: "scale"}})).Model
	summers := slices.DeleteFunc(oracle.Must(predict(t, model, s.x[80:])), func(p sigspace.Prediction) bool { return p.Class != "été" })
	if len(summers) < 60 || len(summers) > 140 {
		t.Errorf("%d of 200 balanced samples are called été", len(summers))
	}
}
