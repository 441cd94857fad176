package explain

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/validate"
)

const planted = 5

// simulate adds the target to the first features, and makes the last 20 noisier.
func simulate(seed, samples, features int, effect float64) (x [][]float64, y []float64) {
	random := oracle.Random(seed)
	x, y = oracle.Noise(random, samples, features), oracle.Noise(random, 1, samples)[0]
	for i, row := range x {
		floats.AddConst(effect*y[i], row[:planted])
		floats.Scale(4, row[features-20:])
	}
	return x, y
}

func rms(values []float64) float64 { return floats.Norm(values, 2) / math.Sqrt(float64(len(values))) }

func TestZIsLargeOnlyOnPlantedFeatures(t *testing.T) {
	for _, design := range []string{"plain", "groups", "confound", "scale", "top=30"} {
		t.Run(design, func(t *testing.T) {
			x, y := simulate(1, 96, 1000, 1.5)
			var recipe validate.Folds
			var groups []int
			switch design {
			case "plain":
			case "groups": // each sample has a near copy
				x, y = simulate(1, 2*96, 1000, 1.5)
				for i := range x {
					if groups = append(groups, i/2); i%2 == 1 {
						y[i] = y[i-1]
						floats.AddScaledTo(x[i], x[i-1], 0.05, x[i])
					}
				}
			case "confound": // which drives the target and a tenth of the null features
				recipe.Confounds = linalg.Wrap(96, 1, oracle.Noise(oracle.Random(9), 1, 96)[0])
				for i, c := range recipe.Confounds.Data {
					y[i] += c
					floats.AddConst(2*c, x[i][100:200])
				}
			default:
				recipe.Prep = oracle.Must(prep.Parse(design))
			}
			maps, correlation, _ := run(t, x, continuous(y), ridge.Learner{}, recipe, groups).maps(t)
			z := maps[Reproducibility].Row(0)
			t.Logf("null %.2f, noisy %.2f, largest %.2f, planted %.1f, r %.2f", rms(z[planted:]), rms(z[980:]), floats.Norm(z[planted:], math.Inf(1)), z[:planted], correlation)
			if rms(z[planted:]) > 1.1 || rms(z[100:200]) > 1.2 || rms(z[980:]) > 1.5 || slices.Min(z[:planted]) < 3 || correlation[0] <= 0 {
				t.Fail()
			}
		})
	}
}

func TestOneGroupHasNoHalves(t *testing.T) {
	x, y := simulate(1, 20, 30, 1)
	if z := run(t, x, continuous(y), ridge.Learner{}, validate.Folds{}, make([]int, 20)).z(t); z != nil {
		t.Errorf("got %v", z)
	}
}

func pValues(t *testing.T, x [][]float64, y []float64, steps string, permutations, seed int) []float64 {
	t.Helper()
	s := run(t, x, continuous(y), ridge.Learner{}, validate.Folds{Prep: oracle.Must(prep.Parse(steps))}, nil)
	s.Seed = uint64(seed)
	return oracle.Must(FamilyWise(t.Context(), s.Folds, permutations)).P.Row(0)
}

func TestFamilyWise(t *testing.T) {
	for _, steps := range []string{"", "top=20"} {
		t.Run(steps, func(t *testing.T) {
			rejected := 0
			for seed := range 300 {
				x, y := simulate(seed+1, 14, 60, 0)
				if slices.Min(pValues(t, x, y, steps, 19, seed+1)) <= 0.05 {
					rejected++
				}
			}
			x, y := simulate(1, 80, 1000, 1.5)
			for _, row := range x[1:] {
				row[50] = math.NaN()
			}
			p := pValues(t, x, y, steps, 99, 1)
			t.Logf("rejected %d of 300 nulls; planted %v, least other %v, left out %v", rejected, p[:planted], slices.Min(p[planted:]), p[50])
			if rejected < 2 || rejected > 25 || slices.Max(p[:planted]) > 0.05 || slices.Min(p[planted:]) <= 0.05 || p[50] != 1 {
				t.Fail()
			}
		})
	}
}
