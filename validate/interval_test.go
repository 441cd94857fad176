package validate_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/learn"
	"example.org/sigspace/validate"
)

func TestPerfectScoresLeaveDoubtAndFewGroupsMore(t *testing.T) {
	target := learn.Target{Labels: slices.Repeat([]int{0, 1}, 6), Classes: 2}
	p := twoClasses(slices.Repeat([]float64{-1, 1}, 6), make([]int, 12))
	single, grouped := validate.Intervals(target, p, nil), validate.Intervals(target, p, []int{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2})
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
		result, err := job.Run(tb.Context(), func(int, *validate.Fold, *learn.Model) error { return nil })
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
		intervals := validate.Intervals(job.Target, result.HeldOut, job.Groups)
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
		{groups: 6, size: 9, features: 40, classes: 3, signal: 0.7, within: true},
	} {
		covered := s.coverage(t, 200)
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
				validate.Intervals(target, p, nil)
			}
		})
	}
}
