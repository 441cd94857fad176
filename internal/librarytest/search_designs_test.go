package librarytest

import (
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// searchRates runs a searchlight along the features. It returns the share of runs in which any window
// is significant and, for classes, the mean score less chance.
func (d design) searchRates(tb testing.TB, permutations int, strength float64, firstSeed, repeats int) (claims, balanced float64) {
	for seed := firstSeed; seed < firstSeed+repeats; seed++ {
		options := sigspace.SearchlightOptions{Study: sigspace.Study{Seed: uint64(seed)}, Radius: 5, Permutations: &permutations}
		set := d.draw(seed, strength).set(&options.Study)
		result := oracle.Must(sigspace.Searchlight(tb.Context(), set, options))
		if slices.Min(result.Maps["p_corrected"].Values.Data) <= 0.05 {
			claims++
		}
		if result.Summary.Task == sigspace.Classify {
			balanced += stat.Mean(result.Maps["score"].Values.Data, nil) - result.Summary.Search.Chance
		}
	}
	return claims / float64(repeats), balanced / float64(repeats)
}

// unlikeNoise has designs in which only the size of the noise follows the target. That is a little information, since a
// threshold can have the quiet samples on one side. Shuffles alone would claim some in most runs.
func unlikeNoise() map[string]design {
	all := map[string]design{}
	for name, classes := range map[string][]int{"a noisy class of two equal ones": {0, 1}, "a noisy class of three": {0, 1, 2}, "a noisy class, slightly rarer": {0, 1, 1, 0, 1}} {
		all[name] = func(c *cohort, effect term) {
			for i := range 60 {
				y := classes[i%len(classes)]
				c.add(row{"y": level(y)}, map[bool]float64{true: 3, false: 1}[y == 0], effect.times(3*float64(y)))
			}
		}
	}
	all["noise that grows with a skewed target"] = func(c *cohort, effect term) {
		for range 50 {
			y := c.ExpFloat64()
			c.add(row{"y": y}, 0.5+y, effect.times(3*y))
		}
	}
	return all
}

func TestSearchlightRespectsDesigns(t *testing.T) {
	for name, d := range designs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			claims, balanced := d.searchRates(t, 19, 0, 0, 40)
			if claims > 0.16 || math.Abs(balanced) > 0.03 { // three standard errors above 0.05
				t.Errorf("without an effect, %g make a claim, and scores are %g above chance", claims, balanced)
			}
			groups := d.draw(0, 0).columns["group"]
			if power, _ := d.searchRates(t, 99, 1, 0, 4); power < 0.7 && (groups == nil || slices.Contains(groups, level(6))) {
				t.Errorf("the power is %g", power)
			}
		})
	}
}

func TestUnlikeNoiseSeldomMakesAClaim(t *testing.T) {
	for name, d := range unlikeNoise() {
		if claims, _ := d.searchRates(t, 19, 0, 0, 40); claims > 0.25 {
			t.Errorf("%s: %g make a claim", name, claims)
		}
	}
}

// BenchmarkSearchlightDesigns measures the rates more closely than a quick test can, on b.N repeats.
func BenchmarkSearchlightDesigns(b *testing.B) {
	all := unlikeNoise()
	maps.Copy(all, designs)
	for name, d := range all {
		b.Run(name, func(b *testing.B) {
			claims, balanced := d.searchRates(b, 99, 0, 2_000_000, b.N)
			power, _ := d.searchRates(b, 99, 0.5, 2_000_000, 1+b.N/8)
			b.ReportMetric(100*claims, "%false")
			b.ReportMetric(balanced, "above-chance")
			b.ReportMetric(100*power, "%power")
		})
	}
}
