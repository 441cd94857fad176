package validate_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/validate"
)

func TestPerfectScoresLeaveDoubtAndFewGroupsMore(t *testing.T) {
	target := learn.Target{Labels: slices.Repeat([]int{0, 1}, 6), Classes: 2}
	p := twoClasses(slices.Repeat([]float64{-1, 1}, 6), make([]int, 12))
	single, grouped := validate.Intervals(target, p, folds.Nesting{}), validate.Intervals(target, p, folds.Nesting{Groups: []int{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2}})
	if single.Accuracy[0] > 0.75 || single.Accuracy[1] != 1 || single.AUC[0] > 0.8 || grouped.Accuracy[0] >= single.Accuracy[0] {
		t.Errorf("accuracy %v, AUC %v, accuracy of three groups %v", single.Accuracy, single.AUC, grouped.Accuracy)
	}
}

// coverage returns how often each interval holds the fitted model's score on many new samples.
func (s study) coverage(tb testing.TB, simulations int) map[string]float64 {
	many, covered := s, map[string]float64{}
	many.groups = 1500 / s.size
	fresh, _, truth, _ := many.draw(rand.New(rand.NewPCG(1, 2)))
	for seed := range simulations {
		job, x := s.job(tb, uint64(seed))
		result, err := job.Run(tb.Context(), func(int, *validate.Fold, *learn.Fit) error { return nil })
		if err != nil {
			tb.Fatal(err)
		}
		mean := x.ColMeans()
		for i := range x.Rows {
			floats.Sub(x.Row(i), mean)
		}
		weights := linalg.Mul(result.Model.Dual, x)
		forms, offset := linalg.MulT(fresh, weights), linalg.MulT(linalg.Wrap(1, len(mean), mean), weights)
		for i := range forms.Rows {
			floats.Sub(forms.Row(i), offset.Row(0))
		}
		scores, _ := validate.Score(truth, validate.OnAll(result.Model.Outputs(forms)))
		count := func(name string, score *float64, interval *validate.Interval) {
			if score != nil && interval[0] <= *score && *score <= interval[1] {
				covered[name] += 1 / float64(simulations)
			}
		}
		intervals := validate.Intervals(job.Target, result.HeldOut, job.Nesting)
		count("r2", scores.R2, intervals.R2)
		count("rmse", scores.RMSE, intervals.RMSE)
		count("accuracy", scores.Accuracy, intervals.Accuracy)
		count("balanced", scores.BalancedAccuracy, intervals.BalancedAccuracy)
		count("auc", scores.AUC, intervals.AUC)
	}
	return covered
}

func TestIntervalsCoverTheScoreOnNewSamples(t *testing.T) {
	for _, s := range []study{
		{groups: 40, size: 1, features: 40},
		{groups: 40, size: 1, features: 40, signal: 0.4},
		{groups: 10, size: 4, features: 40, signal: 0.6},
		{groups: 40, size: 1, features: 40, classes: 2},
		{groups: 40, size: 1, features: 40, classes: 2, signal: 0.7},
		{groups: 12, size: 4, features: 40, classes: 2, signal: 0.7},
		{groups: 12, size: 10, features: 40, classes: 2, signal: 1.6},
		{groups: 10, size: 12, features: 40, classes: 2, signal: 1.2, within: true},
		{groups: 6, size: 9, features: 40, classes: 3, signal: 0.7, within: true},
	} {
		covered := s.coverage(t, 200)
		t.Logf("%+v: %v", s, covered)
		for name, share := range covered {
			if share < 0.9 {
				t.Errorf("%+v: %s covered %.3f", s, name, share)
			}
		}
		if len(covered) < 2 {
			t.Errorf("%+v: covered only %v", s, covered)
		}
	}
}

func BenchmarkIntervals(b *testing.B) {
	for _, n := range []int{300, 500_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			random, target := rand.New(rand.NewPCG(1, 2)), learn.Target{Classes: 2}
			margins, foldOf := make([]float64, n), make([]int, n)
			for i := range n {
				target.Labels, margins[i], foldOf[i] = append(target.Labels, i%2), random.NormFloat64(), i%5
			}
			p := twoClasses(margins, foldOf)
			for b.Loop() {
				validate.Intervals(target, p, folds.Nesting{})
			}
		})
	}
}

// nearlyRight has twelve runs of 18 samples, of which so many are wrong.
func nearlyRight(wrong int) *validate.Interval {
	random, target, margins, runs := oracle.Random(1), learn.Target{Classes: 2}, []float64(nil), []int(nil)
	for i := range 216 {
		margin := 4 + random.NormFloat64() + float64(i%12)/10
		if i < wrong {
			margin = -1
		}
		target.Labels, margins, runs = append(target.Labels, i/12%2), append(margins, margin*float64(i/12%2*2-1)), append(runs, i%12)
	}
	return validate.Intervals(target, twoClasses(margins, runs), folds.Nesting{Groups: runs}).Accuracy
}

func TestABetterScoreHasNoWiderInterval(t *testing.T) {
	best, worse := nearlyRight(1), nearlyRight(20)
	if best[0] < 0.9 || best[1]-best[0] > worse[1]-worse[0] {
		t.Errorf("215 of 216 get %v, and 196 get %v", best, worse)
	}
}

func TestBlocksThatDifferWidenTheInterval(t *testing.T) {
	random, y, guess, sites := oracle.Random(1), linalg.New(120, 1), linalg.New(120, 1), make([]int, 120)
	for i := range sites {
		sites[i], y.Data[i] = i%6, random.NormFloat64()
		guess.Data[i] = y.Data[i] + float64(sites[i])/5
	}
	target, p := learn.Target{Values: y}, validate.Predictions{Samples: data.Indices(120), Folds: sites, Outputs: guess}
	plain, nested := validate.Intervals(target, p, folds.Nesting{}).RMSE, validate.Intervals(target, p, folds.Nesting{Blocks: sites}).RMSE
	if nested[1]-nested[0] < 2*(plain[1]-plain[0]) {
		t.Errorf("%v by samples and %v by sites", plain, nested)
	}
}
