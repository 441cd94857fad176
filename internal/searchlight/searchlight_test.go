package searchlight

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// simulation says how to make a study. Samples come group after group, and folds take the groups in turn.
type simulation struct {
	groups, each, folds int
	classes             int  // 0 for a continuous target
	byGroup, lopsided   bool // a group has one class; the first class is twice as common
	age, site           bool // confounds; a site is a fold
	gaps, oneSplit      bool
	scale               bool
	shuffles            int
	path                string // the tally that the labelings must call for
}

var simulations = map[string]simulation{
	"flipped runs":              {groups: 8, each: 6, folds: 8, classes: 2, shuffles: 99, path: "forms"},
	"three classes":             {groups: 6, each: 9, folds: 3, classes: 3, shuffles: 39, path: "forms"},
	"mirrored values":           {groups: 7, each: 5, folds: 7, shuffles: 99, path: "forms"},
	"independent samples":       {groups: 23, each: 1, folds: 4, shuffles: 79, path: "basis"},
	"few permutations":          {groups: 41, each: 1, folds: 3, classes: 3, shuffles: 5, path: "direct"},
	"no permutations":           {groups: 9, each: 1, folds: 9, path: "direct"},
	"unequal classes in groups": {groups: 7, each: 6, folds: 7, classes: 2, lopsided: true, shuffles: 39, path: "wild"},
	"four runs":                 {groups: 4, each: 9, folds: 4, classes: 3, shuffles: 39, path: "studentised"},
	"folds that move":           {groups: 8, each: 2, folds: 4, classes: 2, byGroup: true, shuffles: 99, path: "moving"},
	"moving folds, scaled":      {groups: 8, each: 1, folds: 2, classes: 2, byGroup: true, scale: true, shuffles: 19, path: "moving"},
	"a confound":                {groups: 30, each: 1, folds: 5, age: true, shuffles: 19, path: "direct"},
	"held-out sites":            {groups: 32, each: 1, folds: 4, classes: 2, age: true, site: true, shuffles: 19},
	"gaps":                      {groups: 6, each: 6, folds: 6, classes: 2, gaps: true, age: true, shuffles: 19},
	"scaled, with gaps":         {groups: 6, each: 6, folds: 6, gaps: true, scale: true, shuffles: 69, path: "forms"},
	"train and test":            {groups: 30, each: 1, folds: 3, oneSplit: true, shuffles: 19},
	"many samples":              {groups: 6, each: 25, folds: 3, age: true, shuffles: 4},
}

const simulatedFeatures = 70

func (s simulation) draw() (*validate.Folds, [][]float64) {
	n, random := s.groups*s.each, oracle.Random(s.groups*100+s.each)
	x, y := oracle.Noise(random, n, simulatedFeatures), oracle.Noise(random, 1, n)[0]
	f := &validate.Folds{Target: targets.Target{Names: []string{"y"}, Classes: s.classes}, Shuffles: s.shuffles, Seed: 3}
	var confounds []float64
	tests := make([][]int, s.folds)
	for i, row := range x {
		group, fold := i/s.each, i/s.each%s.folds
		if s.classes > 0 {
			label := (i + i/s.folds*(1/s.each)) % s.classes
			if s.byGroup {
				label = group / s.folds % s.classes
			} else if s.lopsided {
				label = i % 3 / 2
			}
			f.Target.Labels, y[i] = append(f.Target.Labels, label), float64(label)
		}
		age := random.NormFloat64() + y[i]/2
		for j := range row {
			row[j] = row[j]*float64(1+j%3) + 100 + float64(j/60)*2*y[i]
			if s.age {
				row[j] += age * float64(j%4)
			}
			if s.site {
				row[j] += float64(fold * (j % 5))
			}
			if s.gaps && (j == 30 && i%3 == 0 || j > 60 && random.IntN(20) == 0) {
				row[j] = math.NaN()
			}
		}
		if row[5] = 0.1; s.age { // one feature is constant, and one may be a confound
			row[6], confounds = 3*age, append(confounds, age)
		}
		for site := 0; s.site && site < s.folds; site++ {
			confounds = append(confounds, map[bool]float64{true: 1}[site == fold])
		}
		f.Groups, tests[fold] = append(f.Groups, group), append(tests[fold], i)
	}
	if s.classes == 0 {
		floats.AddConst(50, y)
		f.Target.Values = linalg.Wrap(n, 1, y)
	}
	if confounds != nil {
		f.Confounds = linalg.Wrap(n, len(confounds)/n, confounds)
	}
	if s.oneSplit {
		tests = tests[:1]
	}
	for _, test := range tests {
		f.Splits = append(f.Splits, folds.HoldOut("", n, test))
	}
	if s.scale {
		f.Prep = oracle.Must(prep.Parse("scale"))
	}
	f.Set, f.Nesting = oracle.Must((&data.Set{Source: data.Rows[float64](x)}).Checked()), folds.Nesting{Groups: f.Groups, Stratified: s.byGroup}
	return f, x
}

func listed(lists [][]int) geometry.FeatureSets {
	return geometry.FeatureSets{Keys: geometry.InOrder(len(lists)), Append: func(list []int, set int) []int { return append(list, lists[set]...) }}
}

// mixedSets has sets with more and with fewer features than there are samples, and ones in which nothing varies.
var mixedSets = [][]int{{5}, {5, 6}, {62}, {28, 29, 30, 31, 32}, {60, 61, 62, 63, 64, 65, 66, 67, 68, 69}, data.Indices(simulatedFeatures)[22:]}

// regressOut returns what is left of each column of x without its least-squares fit, in some rows, to the mean and the confounds.
// The levels of a site that none of those rows has are given the others' mean effect.
func regressOut(x [][]float64, confounds *data.Matrix, train []int) [][]float64 {
	c := make([][]float64, len(x))
	for i := range c {
		if c[i] = []float64{0}; confounds != nil {
			c[i] = slices.Clone(confounds.Row(i))
		}
	}
	shares := oracle.Mean(data.Pick(c, train))
	for i := range c {
		if site := slices.Index(c[i][1:], 1); site >= 0 && shares[1+site] == 0 {
			copy(c[i][1:], shares[1:])
		}
	}
	rest := make([][]float64, len(x))
	for j := range x[0] {
		column := make([]float64, len(x))
		for i := range x {
			column[i] = x[i][j]
		}
		_, predict := oracle.Ridge(data.Pick(c, train), data.Pick(column, train), 1e-11)
		for i := range x {
			left := column[i] - predict(c[i])
			rest[i] = append(rest[i], map[bool]float64{true: left}[math.Abs(left) > 1e-9])
		}
	}
	return rest
}

// asPrepared returns a set's features as a fold sees them.
func asPrepared(x [][]float64, set, train []int, scale bool) [][]float64 {
	own := make([][]float64, len(x))
	for _, j := range set {
		var present []float64
		for _, i := range train {
			if !math.IsNaN(x[i][j]) {
				present = append(present, x[i][j])
			}
		}
		mean, deviation := stat.PopMeanStdDev(present, nil)
		for i := range x {
			value := x[i][j] - mean
			if scale {
				value /= deviation
			}
			own[i] = append(own[i], map[bool]float64{true: value}[!math.IsNaN(value) && deviation > 1e-12 && len(present) >= data.Enough(len(train))])
		}
	}
	return own
}

// refit validates one set on a target, or on other contrasts of it, with a weight for each feature, and returns its score, correlation and studentised one.
func refit(f *validate.Folds, x [][]float64, set []int, target targets.Target, contrasts *data.Matrix) (score, correlation, studentised float64) {
	n, coded := len(x), data.MatrixRows(target.Kind().Code())
	if target.IsClass() {
		coded = data.MatrixRows(linalg.Identity(target.Classes).PickRows(target.Labels))
	}
	if contrasts != nil {
		coded = data.MatrixRows(contrasts)
	}
	products, before, squares := map[int]float64{}, map[int]float64{}, 0.0
	var outputs []*data.Matrix
	for _, split := range f.Splits {
		prepared, decay := asPrepared(x, set, split.Train, f.Prep.Learned()), 1e-30
		for _, row := range regressOut(prepared, f.Confounds, data.Indices(n)) {
			decay += Decay * floats.Dot(row, row) / float64(n)
		}
		rest, missed, own := regressOut(prepared, f.Confounds, split.Train), regressOut(coded, f.Confounds, split.Train), linalg.New(len(split.Test), len(coded[0]))
		for k := range own.Cols {
			y := linalg.Wrap(n, own.Cols, slices.Concat(coded...)).Col(k)
			_, predict := oracle.Ridge(data.Pick(rest, split.Train), data.Pick(y, split.Train), decay)
			for row, i := range split.Test {
				added := predict(rest[i]) - stat.Mean(data.Pick(y, split.Train), nil)
				added = map[bool]float64{true: added}[math.Abs(added) > 1e-10]
				products[f.Groups[i]], before[f.Groups[i]], squares = products[f.Groups[i]]+added*missed[i][k], before[f.Groups[i]]+missed[i][k]*missed[i][k], squares+added*added
				own.Set(row, k, map[bool]float64{true: added, false: predict(rest[i])}[target.IsClass()])
			}
		}
		outputs = append(outputs, own)
	}
	var all, allBefore, spread float64
	for group := range products {
		all, allBefore = all+products[group], allBefore+before[group]
	}
	for group := range products {
		gap := products[group] - all/allBefore*before[group]
		spread += gap * gap
	}
	return target.Kind().Headline(targets.Gather(f.Splits, outputs)), all / math.Sqrt(squares*allBefore+1e-30), all / math.Sqrt(spread+1e-30)
}

func path(l labelings, e *shuffle.Exchange) string {
	switch {
	case e.MovesFolds:
		return "moving"
	case l.studentised:
		return "studentised"
	case e.WithinUnits():
		return "wild"
	case l.pairs != nil:
		return "forms"
	case l.coefficients != nil:
		return "basis"
	}
	return "direct"
}

func TestScoresAndPValuesEqualRefitting(t *testing.T) {
	for name, s := range simulations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, x := s.draw()
			got, exchanges := oracle.Must(Run(t.Context(), f, listed(mixedSets))), oracle.Must(f.Exchanges(s.shuffles, true))
			if taken := path(oracle.Must(drawLabelings(t.Context(), shuffled(f, exchanges), 10)), exchanges[0]); s.path != "" && taken != s.path {
				t.Errorf("the labelings take the path %s", taken)
			}
			var scores []float64
			for _, set := range mixedSets {
				score, _, _ := refit(f, x, set, f.Target, nil)
				scores = append(scores, score)
			}
			if exchanges[0].MovesFolds {
				f = withBlindFolds(*f)
				exchanges = oracle.Must(f.Exchanges(s.shuffles, true))
			}
			plain, second := linalg.New(exchanges.Count()+1, len(mixedSets)), linalg.New(exchanges.Count()+1, len(mixedSets))
			wild, flipped := exchanges[0].NeedsWild() && s.groups >= 6, oracle.Must(exchanges[0].Wild())
			for b := range plain.Rows {
				for k, set := range mixedSets {
					_, plain.Row(b)[k], second.Row(b)[k] = refit(f, x, set, exchanges.Target(b), nil)
					if wild {
						_, second.Row(b)[k], _ = refit(f, x, set, f.Target, flipped(b))
					}
				}
			}
			oracle.Near(t, "scores", got.Scores, scores, 1e-9)
			oracle.Near(t, "correlations", got.Correlations, plain.Row(0), 1e-6)
			corrected := func(statistics *data.Matrix, set int) float64 {
				asGood := slices.DeleteFunc(data.MatrixRows(statistics), func(row []float64) bool { return slices.Max(row) < statistics.At(0, set)-1e-5 })
				return float64(len(asGood)) / float64(statistics.Rows)
			}
			for set := 0; s.shuffles > 0 && set < len(mixedSets); set++ {
				want := corrected(plain, set)
				if exchanges[0].NeedsWild() {
					want = max(want, corrected(second, set))
				}
				if got.P[set] != want {
					t.Errorf("set %d has p = %g, not %g", set, got.P[set], want)
				}
			}
		})
	}
}

// windows are enough to be searched in batches, and to share their products.
func windows(length, count int) (lists [][]int) {
	for set := range count {
		first := set * (simulatedFeatures - length) / count
		lists = append(lists, data.Indices(first + length + set%2)[first:])
	}
	return lists
}

func TestBatchesEqualSingleSetsOnAnyThreads(t *testing.T) {
	for _, name := range []string{"three classes", "gaps", "four runs", "many samples"} {
		for _, length := range []int{4, 40} {
			f, _ := simulations[name].draw()
			lists := windows(length, 600)
			all := oracle.Must(Run(t.Context(), f, listed(lists)))
			some := data.SpreadOut(len(lists), 37)
			alone := oracle.Must(Run(t.Context(), f, listed(data.Pick(lists, some))))
			oracle.Near(t, fmt.Sprint(name, length), data.Pick(all.Scores, some), alone.Scores, 1e-10)
			oracle.Near(t, fmt.Sprint(name, length), data.Pick(all.Correlations, some), alone.Correlations, 1e-6)

			threads := runtime.GOMAXPROCS(5)
			again := oracle.Must(Run(t.Context(), f, listed(lists)))
			if runtime.GOMAXPROCS(threads); !slices.Equal(all.Correlations, again.Correlations) || !slices.Equal(all.P, again.P) {
				t.Errorf("%s: the result depends on the threads", name)
			}
		}
	}
}

func TestASetTooLargeToHoldIsStreamed(t *testing.T) {
	f, x := simulations["a confound"].draw()
	copies := heldValues/len(x)/simulatedFeatures + 2 // which change neither the fit nor its decay's share
	want := oracle.Must(Run(t.Context(), f, listed([][]int{data.Indices(simulatedFeatures)})))
	for i := range x {
		x[i] = slices.Repeat(x[i], copies)
	}
	f.Set = oracle.Must((&data.Set{Source: data.Rows[float64](x)}).Checked())
	got := oracle.Must(Run(t.Context(), f, listed([][]int{data.Indices(len(x[0]))})))
	oracle.Near(t, "score and correlation", append(got.Scores, got.Correlations...), append(want.Scores, want.Correlations...), 1e-9)
}

func TestUnitsChangeNothing(t *testing.T) {
	f, x := simulations["independent samples"].draw()
	want := oracle.Must(Run(t.Context(), f, listed(mixedSets)))
	for _, row := range x {
		floats.Scale(1e-25, row)
	}
	floats.Scale(1e60, f.Target.Values.Data)
	got := oracle.Must(Run(t.Context(), f, listed(mixedSets)))
	oracle.Near(t, "scores and p", append(got.Scores, got.P...), append(want.Scores, want.P...), 1e-9)
}

func TestProgressCancellingAndTheBudget(t *testing.T) {
	f, _ := simulations["flipped runs"].draw()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reached := 0
	_, err := Run(progress.With(ctx, func(_ string, done, _ int) {
		if reached = done; done >= 100 {
			cancel()
		}
	}), f, listed(windows(9, 5000)))
	if !errors.Is(err, context.Canceled) || reached < 100 || reached == 5000 {
		t.Errorf("after %d sets: %v", reached, err)
	}
	if _, err := Run(memory.With(t.Context(), 2e6), f, listed(mixedSets)); err == nil || !strings.Contains(err.Error(), "--memory") {
		t.Errorf("a budget of 2 MB gave %v", err)
	}
}
