package targets_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

func TestRegressionIsScoredOnHeldOutSamplesAlone(t *testing.T) {
	target := targets.Target{Values: linalg.Wrap(4, 1, []float64{100, 1, 2, 6})}
	scores, chance := target.Kind().Score(targets.Predictions{Samples: []int{1, 2, 3}, Folds: make([]int, 3), Outputs: linalg.Wrap(3, 1, []float64{2, 2, 4})})
	oracle.Near(t, "scores", []float64{*scores.R2, *scores.RMSE, *chance.RMSE}, []float64{1 - 5.0/14, math.Sqrt(5.0 / 3), math.Sqrt((99*99 + 98*98 + 94*94) / 3.0)}, 1e-12)
}

func twoClasses(margins []float64, foldOf []int) targets.Predictions {
	outputs := linalg.New(len(margins), 2)
	for i, margin := range margins {
		outputs.Set(i, 1, margin)
	}
	return targets.Predictions{Samples: data.Indices(len(margins)), Folds: foldOf, Outputs: outputs}
}

func TestAUCComparesPairsWithinFolds(t *testing.T) {
	target := targets.Target{Labels: []int{0, 0, 1, 0, 0, 1}, Classes: 2}
	// The first fold wins both of its pairs; the second, whose outputs are offset, loses one and ties one.
	scores, chance := target.Kind().Score(twoClasses([]float64{-2, -1, 1, 90, 95, 90}, []int{0, 0, 0, 1, 1, 1}))
	oracle.Near(t, "scores", []float64{*scores.AUC, *scores.Accuracy, *scores.BalancedAccuracy, *chance.Accuracy, *chance.BalancedAccuracy},
		[]float64{2.5 / 4, 4.0 / 6, 0.75, 4.0 / 6, 0.5}, 1e-12)

	if scores, _ = target.Kind().Score(twoClasses(make([]float64, 6), data.Indices(6))); scores.AUC != nil {
		t.Errorf("AUC %g from folds of one sample, want none", *scores.AUC)
	}
}

func TestPerfectScoresLeaveDoubtAndFewGroupsMore(t *testing.T) {
	target := targets.Target{Labels: slices.Repeat([]int{0, 1}, 6), Classes: 2}
	p := twoClasses(slices.Repeat([]float64{-1, 1}, 6), make([]int, 12))
	single, grouped := targets.Intervals(target, p, folds.Nesting{}), targets.Intervals(target, p, folds.Nesting{Groups: []int{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2}})
	if single.Accuracy[0] > 0.75 || single.Accuracy[1] != 1 || single.AUC[0] > 0.8 || grouped.Accuracy[0] >= single.Accuracy[0] {
		t.Errorf("accuracy %v, AUC %v, accuracy of three groups %v", single.Accuracy, single.AUC, grouped.Accuracy)
	}
}

// nearlyRight has twelve runs of 18 samples, of which so many are wrong.
func nearlyRight(wrong int) *data.Interval {
	random, target, margins, runs := oracle.Random(1), targets.Target{Classes: 2}, []float64(nil), []int(nil)
	for i := range 216 {
		margin := 4 + random.NormFloat64() + float64(i%12)/10
		if i < wrong {
			margin = -1
		}
		target.Labels, margins, runs = append(target.Labels, i/12%2), append(margins, margin*float64(i/12%2*2-1)), append(runs, i%12)
	}
	return targets.Intervals(target, twoClasses(margins, runs), folds.Nesting{Groups: runs}).Accuracy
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
	target, p := targets.Target{Values: y}, targets.Predictions{Samples: data.Indices(120), Folds: sites, Outputs: guess}
	plain, nested := targets.Intervals(target, p, folds.Nesting{}).RMSE, targets.Intervals(target, p, folds.Nesting{Blocks: sites}).RMSE
	if nested[1]-nested[0] < 2*(plain[1]-plain[0]) {
		t.Errorf("%v by samples and %v by sites", plain, nested)
	}
}

func BenchmarkIntervals(b *testing.B) {
	for _, n := range []int{300, 500_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			random, target := rand.New(rand.NewPCG(1, 2)), targets.Target{Classes: 2}
			margins, foldOf := make([]float64, n), make([]int, n)
			for i := range n {
				target.Labels, margins[i], foldOf[i] = append(target.Labels, i%2), random.NormFloat64(), i%5
			}
			p := twoClasses(margins, foldOf)
			for b.Loop() {
				targets.Intervals(target, p, folds.Nesting{})
			}
		})
	}
}
