package librarytest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// withErrors has so many samples whose reference values have errors of some distribution.
func withErrors(samples int, freedom float64) design {
	return func(c *cohort, effect term) {
		for range samples {
			y := c.NormFloat64()
			c.add(row{"y": y + 0.3*distuv.StudentsT{Sigma: 1, Nu: freedom, Src: c.Rand}.Rand()}, 1, effect.times(y))
		}
	}
}

// withClasses has classes of some sizes, each with a pattern of its own. Spread draws a sample's noise level.
func withClasses(spread func(*cohort) float64, sizes ...int) design {
	return func(c *cohort, effect term) {
		for y, size := range sizes {
			own := term{effect.weight / math.Sqrt2, c.noise()}
			for range size {
				c.add(row{"y": level(y)}, spread(c), own)
			}
		}
	}
}

// withOffsets has groups that each have an offset in the features and one in the target.
func withOffsets(groups, size int) design {
	return func(c *cohort, effect term) {
		for g := range groups {
			offset, bias := c.noise(), c.NormFloat64()
			for range size {
				y := c.NormFloat64()
				c.add(row{"y": y + bias, "group": level(g)}, 1, term{1, offset}, effect.times(y))
			}
		}
	}
}

func evenSpread(*cohort) float64     { return 1 }
func unevenSpread(c *cohort) float64 { return math.Exp(c.NormFloat64() / 2) }

var cleanDesigns = map[string]design{
	"normal errors":             withErrors(60, 1000),
	"normal errors, 15 samples": withErrors(15, 1000),
	"t5 errors":                 withErrors(60, 5),
	"t3 errors":                 withErrors(60, 3),
	"t3 errors, 300 samples":    withErrors(300, 3),
	"offsets, 5 groups":         withOffsets(5, 12),
	"offsets, 20 groups":        withOffsets(20, 3),
	"two classes":               withClasses(evenSpread, 30, 30),
	"two classes, 16 samples":   withClasses(evenSpread, 8, 8),
	"unequal classes":           withClasses(evenSpread, 52, 8),
	"four classes":              withClasses(evenSpread, 25, 15, 10, 10),
	"classes with heavy tails":  withClasses(unevenSpread, 30, 30),
}

// BenchmarkDoubtsInCleanStudies reports the share of simulated studies without a wrong record in which a sample is called doubtful.
func BenchmarkDoubtsInCleanStudies(b *testing.B) {
	all := maps.Clone(designs)
	maps.Copy(all, cleanDesigns)
	for _, model := range []string{sigspace.Ridge, sigspace.PLS, sigspace.Logistic} {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			b.Run(model+"/"+name, func(b *testing.B) {
				if _, err := strconv.ParseFloat(all[name].draw(0, 0).columns["y"][0], 64); err == nil && model == sigspace.Logistic {
					b.Skip("it has no classes")
				}
				strengths, accusing, seed := []float64{0, 0.2, 0.4, 0.6, 1}, map[float64]float64{}, 0
				for ; b.Loop(); seed++ {
					for _, strength := range strengths {
						if all[name].draw(seed, strength).fit(b, sigspace.FitOptions{Model: model, Permutations: new(0)}).Summary.Doubtful != nil {
							accusing[strength]++
						}
					}
				}
				for _, strength := range strengths {
					b.ReportMetric(100*accusing[strength]/float64(seed), fmt.Sprint("%@", strength))
				}
			})
		}
	}
}

// planting fits a public data set after changing the target of some samples.
type planting struct {
	set     *sigspace.Set
	options sigspace.FitOptions
}

// outcome reports whether those samples come first, whether they are all doubtful, and whether any other is.
func (p planting) outcome(tb testing.TB, change func(cell string) string, samples ...int) (first, named, others bool) {
	column, _ := p.set.Sheet.Find(p.options.Target)
	var ids []string
	for _, i := range samples {
		cells := p.set.Sheet.Rows[i]
		defer func(cell string) { cells[column] = cell }(cells[column])
		cells[column], ids = change(cells[column]), append(ids, p.set.IDs[i])
	}
	first, named = true, true
	for rank, d := range oracle.Must(sigspace.Fit(tb.Context(), p.set, p.options)).Diagnostics {
		if slices.Contains(ids, d.ID) {
			first, named = first && rank < len(ids), named && d.Doubtful
		} else {
			others = others || d.Doubtful
		}
	}
	return first, named, others
}

func plantIn(tb testing.TB, p published, model string) planting {
	options := quickly(p.study)
	options.Model = model
	return planting{p.open(tb), options}
}

func miswritten(factor, shift float64) func(string) string {
	return func(cell string) string { return fmt.Sprint(factor*oracle.Must(strconv.ParseFloat(cell, 64)) + shift) }
}

func otherLeukaemia(cell string) string { return map[string]string{"ALL": "AML", "AML": "ALL"}[cell] }

func golubInFolds(prep string) published {
	p := golub.after(prep)
	p.study.Folds = ""
	return p
}

// BenchmarkPlantedErrors changes each sample of gasoline and golub in turn, and then pairs of them.
func BenchmarkPlantedErrors(b *testing.B) {
	const logs = "clip=100:16000,log10"
	for _, model := range []string{sigspace.Ridge, sigspace.PLS} {
		for _, c := range []struct {
			name string
			published
			change func(string) string
			pairs  bool
		}{
			{"gasoline+1", gasoline, miswritten(1, 1), false}, {"gasoline-2", gasoline, miswritten(1, -2), false},
			{"gasoline+3", gasoline, miswritten(1, 3), false}, {"gasoline-5", gasoline, miswritten(1, -5), false},
			{"gasoline+10", gasoline, miswritten(1, 10), false}, {"gasoline+5 twice", gasoline, miswritten(1, 5), true},
			{"gasoline×10", gasoline, miswritten(10, 0), false}, {"gasoline÷10", gasoline, miswritten(0.1, 0), false},
			{"golub", golubInFolds(logs), otherLeukaemia, false}, {"golub raw", golubInFolds(""), otherLeukaemia, false},
			{"golub exchanged", golubInFolds(logs), otherLeukaemia, true},
		} {
			b.Run(model+"/"+c.name, func(b *testing.B) {
				p := plantIn(b, c.published, model)
				cells, random := oracle.Must(p.set.Sheet.Text(c.study.Target)), oracle.Random(1)
				counts := map[string]float64{}
				for i := range cells {
					samples := []int{i}
					for c.pairs && len(samples) == 1 {
						if j := random.IntN(len(cells)); cells[j] != cells[i] {
							samples = append(samples, j)
						}
					}
					first, named, others := p.outcome(b, c.change, samples...)
					for what, so := range map[string]bool{"%first": first, "%doubtful": named, "%others": others} {
						counts[what] += map[bool]float64{true: 100}[so]
					}
				}
				for what, count := range counts {
					b.ReportMetric(count/float64(len(cells)), what)
				}
			})
		}
	}
}
