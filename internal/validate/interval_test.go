package validate_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// coverage returns how often each interval holds the fitted model's score on many new samples: those
// of all held-out samples, and those of a level with a third of the groups.
func (s study) coverage(tb testing.TB, simulations int) map[string]float64 {
	many, covered, given := s, map[string]float64{}, map[string]float64{}
	many.groups = 1500 / s.size
	fresh, _, truth, _ := many.draw(rand.New(rand.NewPCG(1, 2)))
	for seed := range simulations {
		job, x := s.job(tb, uint64(seed))
		result, err := job.run(tb)
		if err != nil {
			tb.Fatal(err)
		}
		mean := x.ColMeans()
		for i := range x.Rows {
			floats.Sub(x.Row(i), mean)
		}
		weights := linalg.Mul(result.Whole.Fit.Dual, x)
		linear, offset := linalg.MulT(fresh, weights), linalg.MulT(linalg.Wrap(1, len(mean), mean), weights)
		for i := range linear.Rows {
			floats.Sub(linear.Row(i), offset.Row(0))
		}
		scores, chance := truth.Kind().Score(targets.OnAll(result.Whole.Fit.Outputs(linear)))
		thirds := targets.Levels{Column: "site", Names: []string{"a", "b", "c"}}
		for _, group := range job.Groups {
			thirds.Of = append(thirds.Of, 3*group/s.groups)
		}
		for of, intervals := range map[string]data.ScoreIntervals{
			"all":     targets.Intervals(job.Target, result.HeldOut, job.Nesting),
			"a level": targets.ScoreBy(thirds, job.Target, result.HeldOut, job.Nesting).Levels[0].Interval,
		} {
			for _, row := range append(scores.Rows(chance, intervals), scores.FurtherRows(chance, intervals, true)...) {
				if row.Interval == nil {
					continue
				}
				name := row.Name + " of " + of
				if given[name]++; row.Interval[0] <= row.Value && row.Value <= row.Interval[1] {
					covered[name]++
				}
			}
		}
	}
	for name, count := range given {
		covered[name] /= count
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
		{groups: 30, size: 3, features: 40, classes: 2, signal: 0.5},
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
