package targets_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

func oneFold(predicted []float64) targets.Predictions {
	return targets.OnAll(linalg.Wrap(len(predicted), 1, predicted))
}

func numbers(observed []float64) targets.Target {
	return targets.Target{Values: linalg.Wrap(len(observed), 1, observed)}
}

// byDefinition returns MAE, r, bias, SEP and RPD.
func byDefinition(observed, predicted []float64) []float64 {
	var errors, sizes []float64
	for i, y := range observed {
		errors, sizes = append(errors, predicted[i]-y), append(sizes, math.Abs(predicted[i]-y))
	}
	sep := stat.StdDev(errors, nil)
	return []float64{stat.Mean(sizes, nil), stat.Correlation(observed, predicted, nil), stat.Mean(errors, nil), sep, stat.StdDev(observed, nil) / sep}
}

func TestScoresOfAllAndOfEachLevelFollowTheirDefinitions(t *testing.T) {
	values := oracle.Noise(oracle.Random(1), 2, 30)
	observed, predicted, sites := values[0], values[1], targets.Levels{Column: "site", Names: []string{"a", "b", "c"}}
	for i := range observed {
		observed[i] += 1000
		predicted[i] += observed[i] + float64(i%3)
		sites.Of = append(sites.Of, i%3)
	}
	check := func(s data.Scores, intervals data.ScoreIntervals, rows []int) {
		oracle.Near(t, "scores", []float64{*s.MAE, *s.R, *s.Bias, *s.SEP, *s.RPD}, byDefinition(data.Pick(observed, rows), data.Pick(predicted, rows)), 1e-10)
		for _, row := range s.FurtherRows(data.Scores{}, intervals, true) {
			if row.Interval[0] >= row.Value || row.Value >= row.Interval[1] {
				t.Errorf("%s %g lies outside %v", row.Name, row.Value, *row.Interval)
			}
		}
	}
	target, p := numbers(observed), oneFold(predicted)
	all, _ := target.Kind().Score(p)
	check(all, targets.Intervals(target, p, folds.Nesting{}), p.Samples)
	for k, level := range targets.ScoreBy(sites, target, p, folds.Nesting{}).Levels {
		check(level.Scores, level.Interval, folds.Members(30, sites.Of)[k])
	}
}

func TestSensitivityIsOfTheClassThatIsNoControl(t *testing.T) {
	p := twoClasses([]float64{-1, -1, -1, 1, 1, -1}, make([]int, 6))
	for positive, names := range [][]string{{"AD", "Control"}, {"ALL", "AML"}} {
		scores, chance := targets.Target{Labels: []int{0, 0, 0, 0, 1, 1}, Classes: 2, ClassNames: names}.Kind().Score(p)
		recalls, called := []float64{3.0 / 4, 1.0 / 2}, []float64{4.0 / 6, 2.0 / 6}
		oracle.Near(t, names[positive], []float64{*scores.Sensitivity, *scores.Specificity, *chance.Sensitivity, *chance.Specificity},
			[]float64{recalls[positive], recalls[1-positive], called[positive], called[1-positive]}, 1e-12)
	}
}

func TestNoiseGivesANegativeRWhoseIntervalReachesChance(t *testing.T) {
	y, p := oracle.Noise(oracle.Random(2), 2, 20), oneFold(make([]float64, 20))
	for i, own := range y[0] {
		p.Folds[i], p.Outputs.Data[i] = i, (20*stat.Mean(y[0], nil)-own)/19+y[1][i]/100
	}
	scores, chance := numbers(y[0]).Kind().Score(p)
	if interval := targets.Intervals(numbers(y[0]), p, folds.Nesting{}).R; *scores.R > -0.9 || *chance.R != 0 || interval[1] < 0 {
		t.Errorf("r %g, chance %g, interval %v", *scores.R, *chance.R, interval)
	}
}

func TestTellingLevelsApartEarnsNothingWithinThem(t *testing.T) {
	observed, predicted, sites := oracle.Noise(oracle.Random(1), 1, 40)[0], make([]float64, 40), targets.Levels{Column: "site", Names: []string{"a", "b"}}
	for i := range observed {
		sites.Of, predicted[i] = append(sites.Of, i%2), float64(i%2*50)
		observed[i] += predicted[i]
	}
	for _, level := range targets.ScoreBy(sites, numbers(observed), oneFold(predicted), folds.Nesting{}).Levels {
		if s, chance := level.Scores, level.Chance; *s.R2 > *chance.R2 || *s.RMSE < *chance.RMSE || *s.MAE < *chance.MAE || s.R != nil {
			t.Errorf("%s", oracle.Must(json.Marshal(level)))
		}
	}
}

func TestSmallLevelsLeaveScoresUndefined(t *testing.T) {
	sites := targets.Levels{Column: "site", Names: []string{"one", "two", "unscored", "three"}, Of: []int{0, 1, 1, 3, 3, 3, 2}}
	defined := func(target targets.Target, p targets.Predictions) (all [][]string) {
		for _, level := range targets.ScoreBy(sites, target, p, folds.Nesting{}).Levels {
			var names []string
			for _, row := range append(level.Scores.Rows(level.Chance, level.Interval), level.Scores.FurtherRows(level.Chance, level.Interval, false)...) {
				names = append(names, row.Name)
			}
			all = append(all, names)
		}
		return all
	}
	got := defined(numbers([]float64{1, 2, 3, 4, 4, 4, 9}), oneFold([]float64{2, 1, 4, 3, 4, 6}))
	if want := [][]string{{"RMSE", "MAE", "bias"}, {"R²", "RMSE", "MAE", "bias"}, {"RMSE", "MAE", "bias"}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("of numbers: %v", got)
	}
	got = defined(targets.Target{Labels: []int{0, 0, 1, 1, 1, 1, 0}, Classes: 2, ClassNames: []string{"a", "b"}}, twoClasses([]float64{-1, -1, 1, 1, 1, 1}, []int{0, 0, 1, 0, 1, 1}))
	if want := [][]string{{"accuracy", "specificity"}, {"accuracy", "balanced accuracy", "sensitivity", "specificity"}, {"accuracy", "sensitivity"}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("of classes: %v", got)
	}
}
