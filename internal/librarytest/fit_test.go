package librarytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/request"
)

// study is simulated data in which the target, and so the class, shows in the
// first five features. Each subject has two samples.
type study struct {
	x       [][]float64
	y       []float64
	class   []string
	subject []int
}

func simulate(seed, samples, features int, signal float64) *study {
	random := oracle.Random(seed)
	s := &study{x: oracle.Noise(random, samples, features), y: oracle.Noise(random, 1, samples)[0]}
	for i, y := range s.y {
		floats.AddConst(signal*y, s.x[i][:5])
		floats.AddConst(3, s.x[i][features/2:]) // a shape that all samples share
		s.class, s.subject = append(s.class, map[bool]string{false: "hiver", true: "été"}[y > 0]), append(s.subject, i/2)
	}
	return s
}

func (s *study) set() *sigspace.Set {
	folds, ages := make([]int, len(s.y)), make([]float64, len(s.y))
	for i, subject := range s.subject {
		folds[i], ages[i] = subject%3, 50+10*math.Sin(float64(subject))
	}
	return oracle.Must(sigspace.FromRows(s.x, sigspace.NewColumn("y", s.y), sigspace.NewColumn("class", s.class),
		sigspace.NewColumn("subject", s.subject), sigspace.NewColumn("fold", folds), sigspace.NewColumn("age", ages)))
}

func (s *study) fit(t testing.TB, options sigspace.FitOptions) *sigspace.Result {
	t.Helper()
	options.Group = cmp.Or(options.Group, "none")
	result, err := sigspace.Fit(t.Context(), s.set(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func predicted(outcomes []sigspace.Outcome) (values []float64) {
	for _, outcome := range outcomes {
		values = append(values, outcome.Predicted.Number)
	}
	return values
}

// everyModel runs a test over each model, and over ridge after each kind of
// preparation, for a numeric target and for classes.
func everyModel(t *testing.T, test func(*testing.T, sigspace.FitOptions)) {
	var all []sigspace.FitOptions
	for _, model := range request.Models() {
		all = append(all, sigspace.FitOptions{Model: model})
	}
	for _, steps := range []string{
		"clip=0.01:,log", "clip=0.01:,log2", "clip=0.01:,log10", "snv", "unit", "savgol=5:2:1", "range=2:30",
		"scale", "msc", "top=50", "scale,top=20,snv", "clip=0:,logcpm,pareto", "clip=0:,log1p,quantile", "baseline=1,emsc=2",
	} {
		all = append(all, sigspace.FitOptions{Study: sigspace.Study{Prep: steps}})
	}
	all = append(all, sigspace.FitOptions{Study: sigspace.Study{Confounds: "age"}},
		sigspace.FitOptions{Study: sigspace.Study{Prep: "scale", Confounds: "age"}, Model: sigspace.Auto})
	for _, options := range all {
		for _, target := range []string{"y", "class"} {
			if target == "y" && options.Model == sigspace.Logistic {
				continue
			}
			options.Target, options.Group, options.Folds, options.Permutations, options.Brief = target, "subject", "fold", new(0), true
			t.Run(strings.Join([]string{options.Model, options.Prep, options.Confounds, target}, "/"), func(t *testing.T) { test(t, options) })
		}
	}
}

func TestRidgeEqualsBruteForceFromEndToEnd(t *testing.T) {
	const decay = 0.01
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		s := simulate(2, len(x), 5, 0)
		s.x = x
		result := s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Folds: "fold"}, Decay: new(decay)})
		want := make([]float64, len(x))
		for i := range x {
			var train []int
			for j := range x {
				if s.subject[j]%3 != s.subject[i]%3 {
					train = append(train, j)
				}
			}
			_, predict := oracle.Ridge(data.Pick(x, train), data.Pick(s.y, train), decay)
			want[i] = predict(x[i])
		}
		oracle.Near(t, name+" held out", predicted(result.HeldOut), want, 1e-6)
		weights, _ := oracle.Ridge(x, s.y, decay)
		maps := data.MatrixRows(result.Maps["weights"].Values)
		oracle.Near(t, name+" weights", maps[0], weights, 1e-6)
	}
}

func TestNoiseScoresAtChance(t *testing.T) {
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		var r2, accuracy, auc []float64
		for seed := range 40 {
			s := simulate(seed, 24, 100, 0)
			// Each subject has its own pattern and one label, which tempts any leak between folds.
			for i := 0; i < len(s.x); i += 2 {
				floats.AddScaled(s.x[i+1], 2, s.x[i])
				s.class[i] = []string{"a", "b"}[i/2%2]
				s.y[i+1], s.class[i+1] = s.y[i], s.class[i]
			}
			options.Folds = ""
			if cv := s.fit(t, options).Summary.CV; cv.R2 != nil {
				r2 = append(r2, *cv.R2)
			} else {
				accuracy, auc = append(accuracy, *cv.Accuracy), append(auc, *cv.AUC)
			}
		}
		if options.Target == "y" {
			if mean := stat.Mean(r2, nil); mean > 0 || mean < -0.5 {
				t.Errorf("mean R² %.3f, want from -0.5 to 0", mean)
			}
		} else {
			oracle.Near(t, "mean accuracy and AUC", []float64{stat.Mean(accuracy, nil), stat.Mean(auc, nil)}, []float64{0.5, 0.5}, 0.15)
		}
	})
}

func TestDefaultFoldsOfAnOddSizeLeaveNoiseAtChance(t *testing.T) {
	accuracy := 0.0
	for seed := range 100 {
		s := simulate(seed, 30, 2000, 0)
		for i := range s.class {
			s.class[i] = []string{"a", "b"}[i%2]
		}
		accuracy += *s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "class"}}).Summary.CV.Accuracy / 100
	}
	oracle.Near(t, "mean accuracy", []float64{accuracy}, []float64{0.5}, 0.06)
}

func TestALabelNeverReachesItsOwnPrediction(t *testing.T) {
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		s := simulate(3, 30, 40, 1)
		before := s.fit(t, options).HeldOut
		for i, outcome := range before {
			if outcome.Fold == "0" {
				s.y[i], s.class[i] = 50-s.y[i], map[string]string{"hiver": "été", "été": "hiver"}[s.class[i]]
			}
		}
		for i, after := range s.fit(t, options).HeldOut {
			if after.Fold == "0" && after.Predicted != before[i].Predicted {
				t.Errorf("sample %d: %v became %v", i, before[i].Predicted, after.Predicted)
			}
		}
	})
}

func TestOrderOfSamplesDoesNotMatter(t *testing.T) {
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		options.Folds = "4"
		s, order := simulate(4, 30, 40, 2), oracle.Random(5).Perm(30)
		shuffled := &study{data.Pick(s.x, order), data.Pick(s.y, order), data.Pick(s.class, order), data.Pick(s.subject, order)}
		a, b := s.fit(t, options), shuffled.fit(t, options)
		oracle.Near(t, "held out", predicted(b.HeldOut), data.Pick(predicted(a.HeldOut), order), 1e-4)
		want := data.MatrixRows(a.Maps["weights"].Values)
		got := data.MatrixRows(b.Maps["weights"].Values)
		oracle.Near(t, "weights", got[0], want[0], 1e-4)
	})
}

func TestThreadCountChangesNoBit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	everyModel(t, func(t *testing.T, options sigspace.FitOptions) {
		s := simulate(6, 40, 5000, 20)
		runtime.GOMAXPROCS(1)
		one := s.fit(t, options)
		runtime.GOMAXPROCS(8)
		if eight := s.fit(t, options); !reflect.DeepEqual(one.HeldOut, eight.HeldOut) || !reflect.DeepEqual(one.Maps, eight.Maps) || !reflect.DeepEqual(one.Model, eight.Model) {
			t.Error("the results differ")
		}
	})
}

func TestDuplicatesCannotGiveTheirLabelAway(t *testing.T) {
	s := simulate(7, 40, 200, 0)
	for i := 0; i < 40; i += 2 {
		s.x[i+1], s.y[i+1] = s.x[i], s.y[i]
	}
	summary := s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}, Decay: new(0.0)}).Summary
	if r2 := *summary.CV.R2; r2 > 0.3 || !strings.Contains(summary.Notes[0], "identical") {
		t.Errorf("R² %.2f on noise, with notes %q", r2, summary.Notes)
	}
}

func TestFeaturesThatMostSamplesLackAreLeftOutAndCounted(t *testing.T) {
	s := simulate(8, 20, 30, 1)
	for _, row := range s.x[3:] {
		row[28], row[29] = math.NaN(), math.Inf(-1)
	}
	got := s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}})
	for i := range s.x {
		s.x[i] = s.x[i][:28]
	}
	oracle.Near(t, "held out", predicted(got.HeldOut), predicted(s.fit(t, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}).HeldOut), 1e-9)
	if maps := data.MatrixRows(got.Maps["weights"].Values); got.Summary.Features != 28 || got.Summary.FeaturesLeftOut != 2 || maps[0][28] != 0 {
		t.Errorf("summary %+v", got.Summary)
	}
}

func TestHopelessSetsAreRefused(t *testing.T) {
	for want, rows := range map[string][][]float64{
		"at least 3 samples":                     {{1}, {2}},
		"all samples are identic":                {{1, 2}, {1, 2}, {1, 2}},
		"every feature is missing":               {{math.NaN(), 2}, {1, math.NaN()}, {math.NaN(), math.NaN()}},
		`sample "1" is over 100,`:                {{1, 2}, {3, 1e9}, {2, 2}, {0, 1}, {4, 4}},
		`sample "2" has no finite value for any`: {{1, 2, 3}, {3, 1, 1}, {math.NaN(), math.NaN(), math.NaN()}},
		"holds at most 20000":                    oracle.Noise(oracle.Random(1), 20_001, 1),
	} {
		set := oracle.Must(sigspace.FromRows(rows, sigspace.NewColumn("y", oracle.Noise(oracle.Random(1), 1, len(rows))[0])))
		if _, err := sigspace.Fit(t.Context(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "y"}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestEachStageStopsWhenCancelled(t *testing.T) {
	for _, stage := range []string{"Multiplying", "Validating", "Drawing maps"} {
		ctx, cancel := context.WithCancel(t.Context())
		ctx = sigspace.WithProgress(ctx, func(name string, _, _ int) {
			if name == stage {
				cancel()
			}
		})
		if _, err := sigspace.Fit(ctx, simulate(9, 20, 30, 1).set(), sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "subject"}}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: error %v", stage, err)
		}
		cancel()
	}
}

// BenchmarkFit is the library's side of bench/sweep.py, with default settings.
func BenchmarkFit(b *testing.B) {
	for _, samples := range []int{30, 300, 3000} {
		for _, model := range []string{sigspace.Ridge, sigspace.PLS, sigspace.Kernel, sigspace.Auto, sigspace.Network} {
			b.Run(fmt.Sprintf("samples=%d/%s", samples, model), func(b *testing.B) {
				s := simulate(1, samples, 20_000, 20)
				for b.Loop() {
					s.fit(b, sigspace.FitOptions{Study: sigspace.Study{Target: "y", Group: "subject"}, Model: model})
				}
			})
		}
	}
}
