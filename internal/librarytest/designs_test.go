package librarytest

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

const designFeatures = 100

// cohort is a simulated study, built one sample at a time.
type cohort struct {
	*rand.Rand
	x       [][]float64
	columns map[string][]string
}

// row gives the values of a sample's columns: y, and any of group, site (the folds), confound and condition.
type row map[string]any

func (c *cohort) noise() []float64 { return oracle.Noise(c.Rand, 1, designFeatures)[0] }

// term is a pattern, and how much of it a sample has.
type term struct {
	weight  float64
	pattern []float64
}

// add makes a sample of noise of the given spread plus some terms.
func (c *cohort) add(cells row, spread float64, terms ...term) {
	x := c.noise()
	floats.Scale(spread, x)
	for _, t := range terms {
		floats.AddScaled(x, t.weight, t.pattern)
	}
	c.x = append(c.x, x)
	for column, cell := range cells {
		c.columns[column] = append(c.columns[column], fmt.Sprint(cell))
	}
}

func level[T any](value T) string { return fmt.Sprint("c", value) }

// set returns the samples, and gives a study their columns.
func (c *cohort) set(study *sigspace.Study) *sigspace.Set {
	var columns []sigspace.Column
	for name, role := range map[string]*string{"y": &study.Target, "group": &study.Group, "site": &study.Folds, "confound": &study.Confounds} {
		if cells := c.columns[name]; cells != nil {
			columns, *role = append(columns, sigspace.NewColumn(name, cells)), name
		}
	}
	if cells := c.columns["condition"]; cells != nil {
		columns = append(columns, sigspace.NewColumn("condition", cells))
	}
	return oracle.Must(sigspace.FromRows(c.x, columns...))
}

func (c *cohort) fit(tb testing.TB, options sigspace.FitOptions) *sigspace.Result {
	tb.Helper()
	set := c.set(&options.Study)
	options.Brief = true
	result, err := sigspace.Fit(tb.Context(), set, options)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// A design simulates a study in which the target shows in the features with the given
// strength. At 0, nothing holds in the population but what the columns allow for.
type design func(c *cohort, effect term)

func (d design) draw(seed int, strength float64) *cohort {
	c := &cohort{Rand: oracle.Random(seed), columns: map[string][]string{}}
	d(c, term{strength, c.noise()})
	return c
}

func (t term) times(y float64) term { return term{t.weight * y, t.pattern} }

// ownEffects has subjects, of the given sizes, who each respond to the classes in a way of their own.
func ownEffects(unit string, classes int, alongOnePattern bool, sizes ...int) design {
	return func(c *cohort, effect term) {
		common := c.noise()
		for g, size := range sizes {
			offset, own := c.noise(), oracle.Noise(c.Rand, classes, designFeatures)
			for k := 0; alongOnePattern && k < classes; k++ {
				floats.ScaleTo(own[k], c.NormFloat64(), common)
			}
			for n := range size {
				y := n % classes
				c.add(row{"y": level(y), unit: level(g)}, 1, term{1, offset}, term{0.7, own[y]}, effect.times(2*float64(y)))
			}
		}
	}
}

// siteMix has sites with their own shares of the classes, given as counts.
func siteMix(counts ...[]int) design {
	return func(c *cohort, effect term) {
		for site, mix := range counts {
			for y, count := range mix {
				for range count {
					c.add(row{"y": level(y), "group": level(site)}, 1, effect.times(float64(y)))
				}
			}
		}
	}
}

// curved has features and a target that both follow a curve of a confound.
func curved(classes bool, draw func(*rand.Rand) (confound, curve float64)) design {
	return func(c *cohort, effect term) {
		pattern := c.noise()
		for range 80 {
			confound, curve := draw(c.Rand)
			rest := c.NormFloat64()
			var y any = curve + 0.3*rest
			if classes {
				y = level(curve+rest > 0)
			}
			c.add(row{"y": y, "confound": confound}, 1, term{curve, pattern}, effect.times(rest))
		}
	}
}

// visits has subjects of different ages, seen so many times half a year apart.
func visits(counts ...int) design {
	return func(c *cohort, effect term) {
		for g, count := range counts {
			offset, age := c.noise(), 20+60*c.Float64()
			for n := range count {
				y := age + float64(n)/2
				c.add(row{"y": y, "group": level(g)}, 0.5, term{1, offset}, effect.times((y-50)/17))
			}
		}
	}
}

var designs = map[string]design{
	"blocks in time": func(c *cohort, effect term) {
		for run := range 8 {
			drift := c.noise()
			for _, y := range c.Perm(2) {
				for range 6 {
					floats.AddScaledTo(drift, floats.ScaleTo(drift, 0.9, drift), 0.44, c.noise())
					c.add(row{"y": level(y), "group": level(run)}, 0.5, term{1, drift}, effect.times(float64(y)))
				}
			}
		}
	},
	"own effects":                          ownEffects("group", 2, false, slices.Repeat([]int{8}, 10)...),
	"own effects, three classes":           ownEffects("group", 3, false, slices.Repeat([]int{9}, 8)...),
	"own effects, unequal groups":          ownEffects("group", 2, false, 2, 3, 4, 4, 6, 7, 8, 12, 16, 24),
	"own effects, one pattern":             ownEffects("group", 2, true, slices.Repeat([]int{8}, 10)...),
	"own effects, one pattern, six groups": ownEffects("group", 2, true, slices.Repeat([]int{10}, 6)...),
	"own effects, four groups":             ownEffects("group", 2, false, 16, 16, 16, 16),
	"own effects, sites as folds":          ownEffects("site", 2, false, slices.Repeat([]int{10}, 8)...),
	"own slopes": func(c *cohort, effect term) {
		for g := range 10 {
			offset, slope := c.noise(), c.noise()
			for range 8 {
				y := c.NormFloat64()
				c.add(row{"y": y, "group": level(g)}, 1, term{1, offset}, term{y / 2, slope}, effect.times(y))
			}
		}
	},
	"unequal spread": func(c *cohort, effect term) {
		for i := range 40 {
			rare := float64(i / 30)
			c.add(row{"y": level(rare)}, 1+rare/2, effect.times(2*rare))
		}
	},
	"skewed and unbalanced": func(c *cohort, effect term) {
		for i := range 40 {
			skewed := c.noise()
			for j, v := range skewed {
				skewed[j] = math.Exp(v)
			}
			c.add(row{"y": level(i / 30)}, 0, term{1, skewed}, effect.times(3*float64(i/30)))
		}
	},
	"a noisy site as confound": func(c *cohort, effect term) {
		offset := c.noise()
		for i := range 60 {
			noisy, rest := float64(i/45), c.NormFloat64()
			c.add(row{"y": noisy + rest*(1+noisy), "confound": level(noisy)}, 1+noisy, term{noisy, offset}, effect.times(rest))
		}
	},
	"sites as groups and confound": func(c *cohort, effect term) {
		for site := range 6 {
			offset := c.noise()
			for n := range 12 {
				y := min(1, n/(3+6*(site%2)))
				c.add(row{"y": level(y), "group": level(site), "confound": level(site)}, 1, term{0.3, offset}, effect.times(2*float64(y)))
			}
		}
	},
	"sites as folds, apart in the target": func(c *cohort, effect term) {
		pattern := c.noise()
		for site := range 8 {
			mean := 2 * c.NormFloat64()
			for range 10 {
				rest := c.NormFloat64()
				c.add(row{"y": mean + rest, "site": level(site)}, 1, term{effect.weight*mean + mean/4, pattern}, term{effect.weight * rest, pattern})
			}
		}
	},
	"a rising curve": curved(false, func(r *rand.Rand) (float64, float64) {
		age := 20 + 60*r.Float64()
		return age, (math.Exp(age/20) - 17) / 14
	}),
	"a wave": curved(false, func(r *rand.Rand) (float64, float64) {
		hour := 24 * r.Float64()
		return hour, math.Sin(hour / 3)
	}),
	"sixteen numbered sites as confound": func(c *cohort, effect term) {
		pattern := c.noise()
		for site := range 16 {
			mean := c.NormFloat64()
			for range 5 {
				rest := c.NormFloat64()
				c.add(row{"y": mean + rest, "confound": site + 1}, 1, term{mean, pattern}, effect.times(rest))
			}
		}
	},
	"two sites as folds": func(c *cohort, effect term) {
		offset := c.noise()
		for i := range 60 {
			site, y := i/30, min(1, i%30/(10+10*(i/30)))
			c.add(row{"y": level(y), "site": level(site)}, 1, term{float64(site) / 4, offset}, effect.times(float64(y)))
		}
	},
	"sites of one class as folds": func(c *cohort, effect term) {
		for site := range 12 {
			offset := c.noise()
			for range 6 {
				c.add(row{"y": level(site % 2), "site": level(site)}, 1, term{1, offset}, effect.times(3*float64(site%2)))
			}
		}
	},
	"pairs and single visits": func(c *cohort, effect term) {
		for g := range 26 {
			offset := c.noise()
			for y := range 1 + min(1, g/14) {
				c.add(row{"y": level(y), "group": level(g)}, 1, term{2, offset}, effect.times(3*float64(y)))
			}
		}
	},
	"a faint curve": curved(false, func(r *rand.Rand) (float64, float64) {
		z := r.NormFloat64()
		return z, z + z*z/10
	}),
	"a curve of a skewed confound": curved(false, func(r *rand.Rand) (float64, float64) {
		z := r.NormFloat64()
		return math.Exp(0.7 * z), z
	}),
	"a U-shaped curve, classes": curved(true, func(r *rand.Rand) (float64, float64) {
		z := 2*r.Float64() - 1
		return z, 3*z*z - 1
	}),
	"four sites with their own mix": siteMix([]int{4, 16}, []int{16, 4}, []int{4, 16}, []int{16, 4}),
	"unequal sites, three classes":  siteMix([]int{12, 2, 2}, []int{2, 8, 2}, []int{2, 2, 14}, []int{5, 1, 1}, []int{3, 12, 3}, []int{1, 1, 6}, []int{3, 3, 1}),
	"two converters": func(c *cohort, effect term) {
		for g := range 14 {
			offset := c.noise()
			for n := range 4 {
				y := g % 2
				if g < 2 && n == 0 {
					y = 1 - y
				}
				c.add(row{"y": level(y), "group": level(g)}, 1, term{1, offset}, effect.times(2*float64(y)))
			}
		}
	},
	"two visits":     visits(slices.Repeat([]int{2}, 24)...),
	"unequal visits": visits(slices.Repeat([]int{1, 1, 2, 3, 6}, 5)...),
}

// limits are designs on which the tests are known to err. They are measured, and the manual states them.
var limits = map[string]design{
	"own effects, one pattern, four groups": ownEffects("group", 2, true, slices.Repeat([]int{16}, 4)...),
	"a step": curved(false, func(r *rand.Rand) (float64, float64) {
		age := 20 + 60*r.Float64()
		return age, math.Copysign(1, age-50)
	}),
}

// rates are means over repeats of a design.
type rates struct {
	score, features float64 // the shares with p ≤ 0.05
	balanced, r2    float64 // balanced accuracy or R², less chance
	astray          float64 // the mean size of the balanced accuracy less chance
}

func (d design) rates(tb testing.TB, options sigspace.FitOptions, strength float64, firstSeed, repeats int) (r rates) {
	share := 1 / float64(repeats)
	for seed := firstSeed; seed < firstSeed+repeats; seed++ {
		options.Seed = uint64(seed)
		result := d.draw(seed, strength).fit(tb, options)
		s := result.Summary
		if s.PermutationP != nil && *s.PermutationP <= 0.05 {
			r.score += share
		}
		if options.MapP && slices.Min(result.Maps["p_corrected"].Values.Data) <= 0.05 {
			r.features += share
		}
		if s.CV.R2 == nil {
			above := *s.CV.BalancedAccuracy - *s.Chance.BalancedAccuracy
			r.balanced, r.astray = r.balanced+share*above, r.astray+share*math.Abs(above)
		} else {
			r.r2 += share * (*s.CV.R2 - *s.Chance.R2)
		}
	}
	return r
}

func TestDesignsMakeNoFalseClaim(t *testing.T) {
	for name, d := range designs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := d.rates(t, sigspace.FitOptions{Permutations: new(19), MapP: true}, 0, 0, 60)
			if name == "unequal spread" { // which does tell the classes apart, though no feature's mean does
				r.score, r.balanced = 0, 0
			}
			if r.score > 0.14 || r.features > 0.14 || math.Abs(r.balanced) > 0.05 { // three standard errors above 0.05
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestDesignsKeepTheirPower(t *testing.T) {
	for name, d := range designs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := d.rates(t, sigspace.FitOptions{Permutations: new(99), MapP: true}, 1, 0, 5)
			if groups := d.draw(0, 0).columns["group"]; r.score < 0.7 || r.features < 0.7 && (groups == nil || slices.Contains(groups, level(6))) {
				t.Errorf("%+v", r)
			}
		})
	}
}

var otherModels = []string{sigspace.Logistic, sigspace.PLS, sigspace.Kernel, sigspace.Sparse, sigspace.Auto, sigspace.Network}

func TestEveryClassifierLeavesMixedSitesAtChance(t *testing.T) {
	d := designs["four sites with their own mix"]
	for _, model := range otherModels {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			if r := d.rates(t, sigspace.FitOptions{Model: model}, 0, 0, 15); math.Abs(r.balanced) > 0.05 || r.astray > 0.1 {
				t.Errorf("%+v", r)
			}
		})
	}
	var pattern, subspace float64
	for seed := range 15 {
		c, study := d.draw(seed, 0), sigspace.Study{Target: "y", Group: "group"}
		set := oracle.Must(sigspace.FromRows(c.x, sigspace.NewColumn("y", c.columns["y"]), sigspace.NewColumn("group", c.columns["group"])))
		pattern += *oracle.Must(sigspace.PCA(t.Context(), set, sigspace.PCAOptions{Study: study})).Summary.CV.BalancedAccuracy / 15
		subspace += *oracle.Must(sigspace.Subspace(t.Context(), set, sigspace.SubspaceOptions{Study: study})).Summary.CV.BalancedAccuracy / 15
	}
	oracle.Near(t, "pca and subspace", []float64{pattern, subspace}, []float64{0.5, 0.5}, 0.1)
}

// BenchmarkDesigns measures the rates more closely than a quick test can, on b.N repeats.
func BenchmarkDesigns(b *testing.B) {
	all := maps.Clone(designs)
	maps.Copy(all, limits)
	for _, model := range append([]string{sigspace.Ridge}, otherModels...) {
		for name, d := range all {
			if model == sigspace.Logistic && d.draw(0, 0).columns["y"][0][0] != 'c' {
				continue
			}
			b.Run(model+"/"+name, func(b *testing.B) {
				options := sigspace.FitOptions{Model: model, Permutations: new(19)}
				if model == sigspace.Ridge {
					options.Permutations, options.MapP = new(99), true
				}
				null := d.rates(b, options, 0, 2_000_000, b.N)
				effect := d.rates(b, options, 0.5, 2_000_000, 1+b.N/8)
				b.ReportMetric(100*null.score, "%false-score")
				b.ReportMetric(100*null.features, "%false-map")
				b.ReportMetric(null.balanced+null.r2, "above-chance")
				b.ReportMetric(100*effect.score, "%power-score")
				b.ReportMetric(100*effect.features, "%power-map")
			})
		}
	}
}
