package validate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// With six samples every labeling is tried, and p is the share whose squared error is no larger.
func TestFixedPredictionsRankAsSquaredErrors(t *testing.T) {
	y, guess := []float64{1, 99, 2, 4, 8, 9, 13}, []float64{5, 3, 9, 6, 14, 10}
	p := targets.Predictions{Samples: []int{0, 2, 3, 4, 5, 6}, Folds: make([]int, 6), Outputs: linalg.Wrap(6, 1, guess)}
	tests, err := validate.PermuteFixed(t.Context(), shuffle.Design{Target: targets.Target{Values: linalg.Wrap(7, 1, y)}}, p, 1000)
	if err != nil {
		t.Fatal(err)
	}
	observed, asGood := []float64{1, 2, 4, 8, 9, 13}, 0.0
	squared := func(order []int) (sum float64) {
		for i, from := range order {
			sum += (observed[from] - guess[i]) * (observed[from] - guess[i])
		}
		return sum
	}
	for _, order := range combin.Permutations(6, 6) {
		if squared(order) <= squared([]int{0, 1, 2, 3, 4, 5}) {
			asGood++
		}
	}
	if test := tests[0]; !test.Exhaustive || math.Abs(test.P-asGood/720) > 1e-12 || math.Abs(test.Observed-stat.Correlation(observed, guess, nil)) > 1e-12 {
		t.Errorf("p is %v and the statistic %v; want p %v", test.P, test.Observed, asGood/720)
	}
}

// fixedStudy simulates predictions that are offset, and that share a group's noise.
type fixedStudy struct {
	classes, within, confounded bool
	rare                        float64 // how far the threshold of the second class lies above the mean
	ownEffects                  float64 // the deviation of the groups' effects
}

func (s fixedStudy) rejections(t *testing.T, effect float64, runs int) float64 {
	t.Helper()
	random, rejected := rand.New(rand.NewPCG(1, 2)), 0.0
	for run := range runs {
		d := shuffle.Design{Nesting: folds.Nesting{Group: "subject"}, Seed: uint64(run)}
		var values, outputs, confound []float64
		for g := range 16 {
			shared, own := random.NormFloat64(), effect+s.ownEffects*random.NormFloat64()
			var y, z float64
			for n := range 2 + random.IntN(10) {
				if n == 0 || s.within {
					if y = random.NormFloat64(); s.confounded {
						z = random.NormFloat64()
						y += z
					}
					if s.classes {
						y = max(0, math.Copysign(1, y-s.rare))
					}
				}
				if s.classes {
					outputs, d.Target.Labels, d.Target.Classes = append(outputs, 0), append(d.Target.Labels, int(y)), 2
				}
				outputs = append(outputs, 1+shared+z+own*y+random.NormFloat64())
				values, confound, d.Nesting.Groups = append(values, y), append(confound, z), append(d.Nesting.Groups, g)
			}
		}
		if !s.classes {
			d.Target.Values = linalg.Wrap(len(values), 1, values)
		}
		if s.confounded {
			d.Confounds, d.Nesting.Numbers = linalg.Wrap(len(values), 1, confound), [][]float64{confound}
		}
		tests, err := validate.PermuteFixed(t.Context(), d, targets.OnAll(linalg.Wrap(len(values), d.Target.Outputs(), outputs)), 59)
		if err != nil {
			t.Fatal(err)
		}
		if tests[0].P <= 0.05 {
			rejected++
		}
	}
	return rejected / float64(runs)
}

func TestFixedPredictionsSizeAndPower(t *testing.T) {
	for name, s := range map[string]fixedStudy{
		"numbers of groups":          {},
		"classes of groups":          {classes: true, rare: 0.4},
		"numbers, own effects":       {within: true, ownEffects: 1},
		"rare class, own effects":    {classes: true, within: true, rare: 0.6, ownEffects: 2},
		"numbers with a confound":    {confounded: true},
		"classes within, a confound": {classes: true, within: true, confounded: true},
	} {
		size, power := s.rejections(t, 0, 300), s.rejections(t, 3, 30)
		if t.Logf("%s: size %.3f, power %.2f", name, size, power); size > 0.085 || power < 0.7 {
			t.Errorf("%s: the test rejects %.3f of null studies and %.2f of those with an effect", name, size, power)
		}
	}
}
