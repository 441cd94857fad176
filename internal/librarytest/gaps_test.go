package librarytest

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// WithGaps takes a share of the values away, and a fifth more of those of every tenth feature.
func (s *study) WithGaps(seed int, share float64) *study {
	random := oracle.Random(seed)
	for _, row := range s.x {
		for j := range row[:len(row)-1] { // predict makes an age of the last
			if random.Float64() < share || j%10 == 9 && random.Float64() < 0.2 {
				row[j] = math.NaN()
			}
		}
	}
	return s
}

// fillByHand returns x with each gap filled from the training samples, and without
// the features that fewer than least of them have.
func fillByHand(x [][]float64, train []int, least int, fill func([]float64) float64) [][]float64 {
	filled := make([][]float64, len(x))
	for j := range x[0] {
		var present []float64
		for _, i := range train {
			if !math.IsNaN(x[i][j]) {
				present = append(present, x[i][j])
			}
		}
		if len(present) < least {
			continue
		}
		for i, row := range x {
			if filled[i] = append(filled[i], row[j]); math.IsNaN(row[j]) {
				filled[i][len(filled[i])-1] = fill(present)
			}
		}
	}
	return filled
}

// split lists the samples outside a fold of study.set, and within it.
func (s *study) split(fold int) (train, test []int) {
	for i, subject := range s.subject {
		if subject%3 == fold {
			test = append(test, i)
		} else {
			train = append(train, i)
		}
	}
	return train, test
}

func TestEachFoldEqualsFillingByHand(t *testing.T) {
	mean := func(values []float64) float64 { return stat.Mean(values, nil) }
	s := simulate(1, 30, 200, 1).WithGaps(1, 0.1)
	for _, steps := range []string{"", "impute=mean", "impute=min"} {
		held := predicted(s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Folds: "fold", Prep: steps}, Decay: new(0.3)}).HeldOut)
		for fold := range 3 {
			train, test := s.split(fold)
			x := fillByHand(s.x, train, 3*len(train)/4, mean)
			if steps == "impute=min" {
				x = fillByHand(s.x, train, 1, floats.Min)
			}
			_, ridge := oracle.Ridge(data.Pick(x, train), data.Pick(s.y, train), 0.3)
			for _, i := range test {
				oracle.Near(t, fmt.Sprint(steps, ", sample ", i), held[i:i+1], []float64{ridge(x[i])}, 1e-9)
			}
		}
	}
}

func TestTheGapsOfAHeldOutSampleChangeNothingForTheOthers(t *testing.T) {
	check := func(t *testing.T, samples, features int, analyse func(*study) *sigspace.Result) {
		s := simulate(2, samples, features, 2).WithGaps(2, 0.1)
		_, test := s.split(0)
		before := data.Pick(predicted(analyse(s).HeldOut), test[4:])
		for n, i := range test[:4] {
			s.x[i] = simulate(3+n, 1, features, 9).WithGaps(3+n, 0.4*float64(n%2)).x[0]
		}
		oracle.Near(t, "held out", data.Pick(predicted(analyse(s).HeldOut), test[4:]), before, 1e-7)
	}
	for _, steps := range []string{"", "clip=-2:", "scale", "top=20", "impute=min"} {
		asked := sigspace.Study{Target: "y", Folds: "fold", Prep: steps}
		for _, model := range []string{sigspace.Ridge, sigspace.PLS, sigspace.Kernel} {
			t.Run(steps+"/"+model, func(t *testing.T) {
				check(t, 30, 200, func(s *study) *sigspace.Result {
					return s.fit(t, sigspace.FitOptions{Study: asked, Model: model, Permutations: new(0), Brief: true})
				})
			})
		}
		if steps != "top=20" {
			t.Run(steps+"/tall", func(t *testing.T) {
				check(t, 300, 22, func(s *study) *sigspace.Result {
					return s.subspace(t, sigspace.SubspaceOptions{Study: asked, Dimension: 1})
				})
			})
		}
	}
}

// checkGappyModel predicts a result's own samples after it has been saved, along with two hopeless ones.
func checkGappyModel(t *testing.T, s *study, result *sigspace.Result) {
	t.Helper()
	model, blank := oracle.Must(sigspace.Load(save(t, result, true))), simulate(1, len(s.x), len(s.x[0]), 0)
	own := oracle.Must(model.Predict(t.Context(), s.set(), sigspace.PredictOptions{}))
	for i, want := range result.TrainingFit {
		if got := own[i]; got.Flag != "" || got.Class != want.Predicted.Class || math.Abs(got.Number-want.Predicted.Number) > 1e-8 {
			t.Errorf("sample %d: %+v, want %+v", i, got, want.Predicted)
		}
	}
	for i, row := range blank.x {
		floats.AddConst(math.NaN(), row[i%2:])
	}
	mixed := *s
	mixed.x = slices.Concat(s.x[:1], blank.x[:2], s.x[3:])
	options := sigspace.PredictOptions{Report: filepath.Join(t.TempDir(), "page.html"), Force: true}
	for i, got := range oracle.Must(model.Predict(t.Context(), mixed.set(), options)) {
		if sample := i % len(s.x); sample != 1 && sample != 2 {
			if !reflect.DeepEqual(got, own[i]) {
				t.Errorf("beside flagged samples: %+v, want %+v", got, own[i])
			}
		} else if got.Flag == "" || got.ID != own[i].ID || got.Target != own[i].Target || got.Class != "" || !math.IsNaN(got.Number) {
			t.Errorf("blank: %+v", got)
		}
	}
	if notes := sigspace.FlagNotes(oracle.Must(model.Predict(t.Context(), blank.set(), options))); len(notes) != 1 || !strings.Contains(notes[0], fmt.Sprint(len(s.x), " samples")) {
		t.Errorf("all blank: notes %q", notes)
	}
}

func TestModelsOfGappyDataPredictAsTheyFittedAndFlagTheHopeless(t *testing.T) {
	s := simulate(3, 30, 200, 3).WithGaps(3, 0.1)
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) { checkGappyModel(t, s, s.fit(t, options)) })
	for _, steps := range []string{"", "snv,impute=min"} {
		asked, tall := sigspace.Study{Target: "y", Prep: steps}, simulate(4, 200, 20, 3).WithGaps(4, 0.05)
		checkGappyModel(t, s, s.pca(t, sigspace.PCAOptions{Study: asked}))
		checkGappyModel(t, s, s.subspace(t, sigspace.SubspaceOptions{Study: asked}))
		checkGappyModel(t, tall, tall.subspace(t, sigspace.SubspaceOptions{Study: asked}))
	}
}

// Intervals come from the folds' predictors, and impute=mean fills for each of them the long way.
func TestIntervalsUseEachFoldsOwnFilling(t *testing.T) {
	s, fresh := simulate(5, 30, 200, 3).WithGaps(5, 0.1), simulate(6, 5, 200, 3).WithGaps(6, 0.05).x
	for j := range 200 { // a complete feature has one mean for all folds
		s.x[j%30][j] = math.NaN()
	}
	for _, model := range []string{sigspace.Ridge, sigspace.Kernel} {
		var numbers [2][]float64
		for n, steps := range []string{"", "impute=mean"} {
			for _, p := range oracle.Must(predict(t, s.fit(t, briefly(model, sigspace.Study{Target: "y", Prep: steps})).Model, fresh)) {
				numbers[n] = append(numbers[n], p.Number, p.Lower, p.Upper, p.Novelty.Distance, p.Novelty.P, float64(p.Missing))
			}
		}
		oracle.Near(t, model, numbers[0], numbers[1], 1e-7)
	}
}

func TestSamplesWithHolesAreNamedAndRaiseTheLimit(t *testing.T) {
	s, fresh := simulate(7, 20, 200, 3), simulate(8, 2, 200, 3).x
	floats.AddConst(math.NaN(), s.x[7][100:160])
	floats.AddConst(math.NaN(), s.x[8][100:150])
	result := s.fit(t, briefly("", sigspace.Study{Target: "y"}))
	if notes := strings.Join(result.Summary.Notes, " "); result.Summary.Features != 200 || !strings.Contains(notes, "lack most: 7 (60), 8 (50).") || !strings.Contains(notes, `missing in "7", "8" than`) {
		t.Errorf("%d features, and the notes %q", result.Summary.Features, notes)
	}
	floats.AddConst(math.NaN(), fresh[0][:90])
	floats.AddConst(math.NaN(), fresh[1][:91])
	var table bytes.Buffer
	oracle.Must(0, result.Model.WritePredictions(&table, oracle.Must(predict(t, result.Model, fresh))))
	if rows := strings.Split(table.String(), "\n"); !strings.HasSuffix(rows[0], ",missing,flag") || !strings.HasSuffix(rows[1], ",90,") || !strings.HasPrefix(rows[2], "1,,,,,,,,91,too many") {
		t.Errorf("predictions:\n%s", &table)
	}
}

func TestImputeMinKeepsAFeatureThatOnlyOneClassReaches(t *testing.T) {
	s := simulate(9, 60, 8, 0)
	for i, row := range s.x {
		if s.class[i], row[0] = "control", math.NaN(); i%3 == 0 {
			s.class[i], row[0] = "ill", 10+5*s.y[i]*s.y[i]
		}
	}
	s.x[1][0] = 1 // just detected
	for steps, want := range map[string]string{"": "7 false", "impute=min": "8 true"} {
		summary := s.fit(t, briefly("", sigspace.Study{Target: "class", Prep: steps})).Summary
		if got := fmt.Sprint(summary.Features, *summary.CV.AUC > 0.75); got != want {
			t.Errorf("%q: %d features and AUC %.2f", steps, summary.Features, *summary.CV.AUC)
		}
	}
}
