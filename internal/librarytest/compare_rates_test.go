package librarytest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

// A contest simulates a study with several sets of features, and fits each.
type contest struct {
	sizes   []int   // of the groups
	classes []int   // which the groups take in turn; nil for a continuous target
	within  bool    // the samples take them instead, and each group has an effect of its own
	folds   string  // by default, sigspace's; "split" tests on half of the groups
	cross   bool    // half of each group's samples are learned from, and the others tested
	cohort  bool    // one saved model is evaluated on each set, so that those of equal signal are equally good
	shared  int     // the features that all sets have in common
	heavy   bool    // the target has heavy tails
	signal  float64 // at which the score lies about midway between chance and perfect
	results int     // 2 by default
}

func singles(n int) []int { return slices.Repeat([]int{1}, n) }

var unequalGroups = []int{2, 3, 4, 4, 6, 7, 8, 12, 16, 24}

var contests = map[string]contest{
	"classes, 30":                           {sizes: singles(30), classes: []int{0, 1}, signal: 0.25},
	"classes, 100":                          {sizes: singles(100), classes: []int{0, 1}, signal: 0.2},
	"classes, 12 against 48":                {sizes: singles(60), classes: []int{0, 0, 0, 0, 1}, signal: 0.25},
	"classes, three":                        {sizes: singles(60), classes: []int{0, 1, 2}, signal: 0.25},
	"classes, 2 folds":                      {sizes: singles(60), classes: []int{0, 1}, folds: "2", signal: 0.25},
	"classes, one split":                    {sizes: singles(100), classes: []int{0, 1}, folds: "split", signal: 0.25},
	"classes, 20 groups":                    {sizes: slices.Repeat([]int{4}, 20), classes: []int{0, 1}, signal: 0.35},
	"classes within 10 groups":              {sizes: slices.Repeat([]int{8}, 10), classes: []int{0, 1}, within: true, signal: 0.3},
	"classes within 6 groups":               {sizes: slices.Repeat([]int{12}, 6), classes: []int{0, 1}, within: true, signal: 0.35},
	"classes within 4 groups":               {sizes: slices.Repeat([]int{16}, 4), classes: []int{0, 1}, within: true, signal: 0.35},
	"classes within unequal groups":         {sizes: unequalGroups, classes: []int{0, 1}, within: true, signal: 0.3},
	"classes, similar models":               {sizes: singles(60), classes: []int{0, 1}, shared: 90, signal: 0.22},
	"classes, four results":                 {sizes: singles(60), classes: []int{0, 1}, results: 4, signal: 0.22},
	"classes within 3 groups":               {sizes: slices.Repeat([]int{20}, 3), classes: []int{0, 1}, within: true, signal: 0.35},
	"cohort, classes":                       {sizes: singles(40), classes: []int{0, 1}, cohort: true, signal: 0.25},
	"cohort, classes within unequal groups": {sizes: unequalGroups, classes: []int{0, 1}, within: true, cohort: true, signal: 0.3},
	"cohort, numbers":                       {sizes: singles(40), cohort: true, signal: 0.2},
	"cohort, numbers in unequal groups":     {sizes: slices.Repeat([]int{1, 1, 2, 3, 9}, 5), cohort: true, signal: 0.3},
	"classes across conditions":             {sizes: slices.Repeat([]int{12}, 10), classes: []int{0, 1}, within: true, cross: true, signal: 0.3},
	"numbers across conditions":             {sizes: slices.Repeat([]int{12}, 10), within: true, cross: true, signal: 0.3},
	"numbers, 30":                           {sizes: singles(30), signal: 0.22},
	"numbers, 100":                          {sizes: singles(100), signal: 0.16},
	"numbers, leave one out":                {sizes: singles(30), folds: "30", signal: 0.22},
	"numbers, heavy tails":                  {sizes: singles(60), heavy: true, signal: 0.18},
	"numbers, 2 folds":                      {sizes: singles(60), folds: "2", signal: 0.22},
	"numbers, one split":                    {sizes: singles(100), folds: "split", signal: 0.2},
	"numbers, 20 groups":                    {sizes: slices.Repeat([]int{4}, 20), signal: 0.3},
	"numbers, unequal groups":               {sizes: slices.Repeat([]int{1, 1, 2, 3, 9}, 5), signal: 0.3},
	"numbers within 6 groups":               {sizes: slices.Repeat([]int{12}, 6), within: true, signal: 0.3},
	"numbers within unequal groups":         {sizes: unequalGroups, within: true, signal: 0.3},
	"numbers, similar models":               {sizes: singles(60), shared: 90, signal: 0.18},
	"numbers, four results":                 {sizes: singles(60), results: 4, signal: 0.18},
}

// draw returns the columns of the sheet, and each sample's target as numbers: one for each pattern.
func (c contest) draw(d *cohort) (columns []sigspace.Column, study sigspace.Study, codes [][]float64) {
	var y, group, split, half []string
	for g, size := range c.sizes {
		for n := range size {
			if n > 0 && !c.within {
				y, codes = append(y, y[len(y)-1]), append(codes, codes[len(codes)-1])
			} else if value := d.NormFloat64(); c.classes == nil {
				if c.heavy { // as Student's t with 3 degrees of freedom
					value /= floats.Norm(d.noise()[:3], 2)
				}
				y, codes = append(y, fmt.Sprint(value)), append(codes, []float64{value})
			} else {
				class, code := c.classes[(g+n)%len(c.classes)], make([]float64, slices.Max(c.classes)+1)
				code[class] = 1
				y, codes = append(y, level(class)), append(codes, code)
			}
			half = append(half, fmt.Sprint(2*n/size))
			group, split = append(group, level(g)), append(split, []string{"train", "test"}[2*g/len(c.sizes)])
		}
	}
	study = sigspace.Study{Target: "y", Group: "group", Folds: c.folds}
	return []sigspace.Column{sigspace.NewColumn("y", y), sigspace.NewColumn("group", group), sigspace.NewColumn("split", split), sigspace.NewColumn("half", half)}, study, codes
}

// patterns have a fixed length.
func (contest) patterns(d *cohort, count int) [][]float64 {
	patterns := oracle.Noise(d.Rand, count, designFeatures)
	for _, pattern := range patterns {
		for j, v := range pattern {
			pattern[j] = math.Copysign(1, v)
		}
	}
	return patterns
}

// features are noise, each group's offset and own effect, and the target along the patterns.
func (c contest) features(d *cohort, codes, patterns [][]float64, signal float64) (x [][]float64) {
	for _, size := range c.sizes {
		offset, own := d.noise(), oracle.Noise(d.Rand, len(patterns), designFeatures)
		for range size {
			sample := d.noise()
			if slices.Max(c.sizes) > 1 {
				floats.Add(sample, offset)
			}
			for k, code := range codes[len(x)] {
				if floats.AddScaled(sample, signal*code, patterns[k]); c.within {
					floats.AddScaled(sample, code/2, own[k])
				}
			}
			x = append(x, sample)
		}
	}
	return x
}

// fit returns a result for each set of features. The first has the first signal, and all others the second.
func (c contest) fit(tb testing.TB, seed int, signals [2]float64, models ...string) (results []sigspace.Comparable) {
	d := &cohort{Rand: oracle.Random(seed)}
	columns, study, codes := c.draw(d)
	patterns := c.patterns(d, len(codes[0]))
	common := c.features(d, codes, patterns, signals[1])
	fit := func(x [][]float64, model string) *sigspace.Result {
		options := sigspace.FitOptions{Study: study, Model: model, Permutations: new(0), Brief: true}
		if options.Seed = uint64(seed); c.cross {
			options.Train, options.Test = "half=0", "half=1"
		}
		return oracle.Must(sigspace.Fit(tb.Context(), oracle.Must(sigspace.FromRows(x, columns...)), options))
	}
	var saved *sigspace.Model
	if c.cohort {
		saved = fit(c.features(d, codes, patterns, signals[0]), models[0]).Model
	}
	for k := range max(2, c.results) {
		x := c.features(d, codes, patterns, signals[min(k, 1)])
		for i := range x {
			copy(x[i], common[i][:c.shared])
		}
		if c.cohort {
			// The groups are drawn anew, and share only their names with those of training.
			options := sigspace.EvaluateOptions{Permutations: new(0), NoAlarm: true, KeepGroups: true}
			results = append(results, oracle.Must(saved.Evaluate(tb.Context(), oracle.Must(sigspace.FromRows(x, columns...)), options)))
		} else {
			results = append(results, fit(x, models[k%len(models)]))
		}
	}
	return results
}

// verdicts are shares of the runs of a contest.
type verdicts struct {
	called     map[string]float64 // by score: some pair is called different
	covered    float64            // the first pair's interval of the main score holds its mean difference
	difference float64            // that mean
}

func (c contest) verdicts(tb testing.TB, firstSeed, runs int, signals [2]float64, models ...string) verdicts {
	scores := []string{"r2", "rmse", "mae"}
	if c.classes != nil {
		if scores = []string{"balanced_accuracy", "accuracy", "auc"}; slices.Max(c.classes) == 1 {
			scores = append(scores, "sensitivity", "specificity")
		}
	}
	v, first, differences := verdicts{called: map[string]float64{}}, []sigspace.Pair{}, []float64{}
	for seed := firstSeed; seed < firstSeed+runs; seed++ {
		results := c.fit(tb, seed, signals, models...)
		for _, score := range scores {
			comparison, err := sigspace.Compare(tb.Context(), sigspace.CompareOptions{Score: score}, results...)
			if err != nil {
				tb.Fatal(seed, err)
			}
			if slices.ContainsFunc(comparison.Pairs, func(p sigspace.Pair) bool { return p.Better != "" }) {
				v.called[score] += 1 / float64(runs)
			}
			if score == scores[0] {
				first, differences = append(first, comparison.Pairs[0]), append(differences, comparison.Pairs[0].Difference)
			}
		}
	}
	v.difference = stat.Mean(differences, nil)
	for _, pair := range first {
		if pair.Interval[0] <= v.difference && v.difference <= pair.Interval[1] {
			v.covered += 1 / float64(runs)
		}
	}
	return v
}

func (v verdicts) main() float64 { return v.called["r2"] + v.called["balanced_accuracy"] }

func (v verdicts) worst() float64 {
	return slices.Max(append(slices.Collect(maps.Values(v.called)), 0))
}

// falseCalls returns the rates for equally good models of noise, of a weak signal and of a moderate one.
func (c contest) falseCalls(tb testing.TB, firstSeed, runs int) (all [3]verdicts) {
	for k := range all {
		signal := float64(k) / 2 * c.signal
		all[k] = c.verdicts(tb, firstSeed+k*runs, runs, [2]float64{signal, signal}, sigspace.Ridge)
	}
	return all
}

func TestCompareCallsEqualModelsEqualAndFindsAClearDifference(t *testing.T) {
	for _, name := range []string{"classes, 30", "numbers, 30", "numbers within 6 groups"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := contests[name]
			for _, v := range c.falseCalls(t, 0, 60) {
				if v.worst() > 0.11 { // two standard errors above 0.05
					t.Errorf("equal models: %+v", v)
				}
			}
			if v := c.verdicts(t, 0, 10, [2]float64{3 * c.signal, 0}, sigspace.Ridge); v.main() < 0.7 {
				t.Errorf("against noise: %+v", v)
			}
		})
	}
}

// BenchmarkCompare measures the rates of docs/compare.md, on b.N runs of each kind.
func BenchmarkCompare(b *testing.B) {
	const firstSeed = 4_000_000
	for _, name := range slices.Sorted(maps.Keys(contests)) {
		b.Run("ridge/"+name, func(b *testing.B) {
			c, worst := contests[name], 0.0
			for k, v := range c.falseCalls(b, firstSeed, b.N) {
				b.ReportMetric(100*v.main(), fmt.Sprintf("%%false-%v", k))
				worst = max(worst, v.worst())
			}
			b.ReportMetric(100*worst, "%false-any-score")
			c.shared, c.results = 0, 2
			unequal := c.verdicts(b, firstSeed, (b.N+1)/2, [2]float64{2 * c.signal, c.signal / 2}, sigspace.Ridge)
			b.ReportMetric(100*unequal.main(), "%power")
			b.ReportMetric(100*unequal.covered, "%covered")
			b.ReportMetric(unequal.difference, "difference")
		})
	}
	for _, model := range []string{sigspace.Logistic, sigspace.PLS, sigspace.Kernel, sigspace.Sparse} {
		b.Run("models/"+model, func(b *testing.B) {
			c := contests["classes, 30"]
			equal := c.verdicts(b, firstSeed, b.N, [2]float64{c.signal, c.signal}, model)
			c.shared = designFeatures // on noise, every learner is as good as any other
			noise := c.verdicts(b, firstSeed, b.N, [2]float64{}, sigspace.Ridge, model)
			b.ReportMetric(100*equal.main(), "%false-2")
			b.ReportMetric(100*noise.main(), "%false-against-ridge")
		})
	}
}
