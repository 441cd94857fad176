package validate_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// study describes simulated samples. Groups share noise, and a confound drives both target and features.
type study struct {
	groups, size, features, classes, folds int
	uneven, within, confounded             bool
	signal                                 float64
}

func (s study) draw(random *rand.Rand) (x, confounds *data.Matrix, target targets.Target, groups []int) {
	var values, observed, drivers []float64
	for g := range s.groups {
		size, shared := s.size, make([]float64, s.features)
		if s.uneven {
			size = 1 + random.IntN(2*s.size)
		}
		for f := range shared {
			shared[f] = random.NormFloat64()
		}
		var y, z float64
		for n := range size {
			if n == 0 || s.within {
				if y, z = random.NormFloat64(), 0; s.classes > 0 {
					y = float64((g + n) % s.classes)
				}
				if s.confounded {
					z = 1.5*y + random.NormFloat64()
				}
			}
			for f := range shared {
				values = append(values, shared[f]+random.NormFloat64()+z+s.signal*y*float64(f%2))
			}
			groups, observed, drivers = append(groups, g), append(observed, y), append(drivers, z)
			target.Labels = append(target.Labels, int(y))
		}
	}
	if target.Classes = s.classes; s.classes == 0 {
		target = targets.Target{Values: linalg.Wrap(len(groups), 1, observed)}
	}
	if s.confounded {
		confounds = linalg.Wrap(len(groups), 1, drivers)
	}
	return linalg.Wrap(len(groups), s.features, values), confounds, target, groups
}

func (s study) job(tb testing.TB, seed uint64) (job, *data.Matrix) {
	tb.Helper()
	x, confounds, target, groups := s.draw(rand.New(rand.NewPCG(seed, 77)))
	set, names := &data.Set{Source: data.MatrixRows(x), Space: &data.Space{Features: s.features}}, make([]string, max(s.groups, s.classes))
	for g := range names {
		names[g] = strconv.Itoa(g)
	}
	target.ClassNames = names[:s.classes]
	plan, err := design.NewPlan(nil, target, &design.Groups{Of: groups, Names: names}, design.FoldSpec{Count: s.folds, Seed: seed})
	if err != nil {
		tb.Fatal(err)
	}
	g, err := gram.Compute(tb.Context(), set.Source)
	if err != nil {
		tb.Fatal(err)
	}
	described := validate.Folds{Set: set, Confounds: confounds, Target: target, Groups: groups, Splits: plan.Splits, Nesting: plan.Nesting, Seed: seed}
	return job{oracle.Must(described.Build(tb.Context(), g)), ridge.Learner{}}, x
}

type job struct {
	*validate.Folds
	Learner learn.Learner
}

func (j job) run(tb testing.TB) (validate.Result, error) {
	result, _, err := validate.Run(tb.Context(), j.Folds, j.Learner, func(context.Context, validate.Trained) (bool, error) { return true, nil })
	return result, err
}

func permute(tb testing.TB, job job, count int) []data.Permutation {
	tb.Helper()
	shuffled := *job.Folds
	job.Folds, shuffled.Shuffles = &shuffled, count
	tests, err := oracle.Must(job.run(tb)).Permute(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return tests
}

// disguised hides ridge, so that it is refitted.
type disguised struct{ learn.Learner }

func TestBatchedRidgeEqualsRefitting(t *testing.T) {
	for _, s := range []study{
		{groups: 24, size: 1, features: 200, signal: 0.3},
		{groups: 40, size: 1, features: 5, signal: 1, folds: 3},
		{groups: 30, size: 1, features: 20, signal: 1, folds: 3},
		{groups: 8, size: 3, features: 60, uneven: true, confounded: true},
		{groups: 50, size: 3, features: 300, within: true, folds: 3, signal: 0.2},
	} {
		job, _ := s.job(t, 1)
		job.Splits = job.Splits[:min(len(job.Splits), 1+100/job.Len())]
		batched := permute(t, job, 400)[0]
		job.Learner = disguised{job.Learner}
		refitted := permute(t, job, 40)[0]
		oracle.Near(t, fmt.Sprint(s), append(batched.Null[:40], batched.Observed), append(refitted.Null, refitted.Observed), 1e-5)
	}
}

// Validation gives its work to the permutations: one decomposition for all folds or, with
// gaps or few samples, one for each.
func TestSharedWorkEqualsRefitting(t *testing.T) {
	for name, s := range map[string]study{
		"plain":     {groups: 120, size: 1, features: 200, signal: 0.2},
		"confounds": {groups: 60, size: 2, features: 30, signal: 0.2, uneven: true, confounded: true},
		"classes":   {groups: 12, size: 10, features: 150, signal: 0.3, classes: 5, within: true},
		"several":   {groups: 110, size: 1, features: 150, signal: 0.2},
		"gaps":      {groups: 110, size: 1, features: 150, signal: 0.2, folds: 4},
		"few":       {groups: 30, size: 1, features: 50, signal: 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job, x := s.job(t, 1)
			switch name {
			case "several":
				job.Target.Values = linalg.Stack(job.Target.Values.Transposed(), x.Transposed().RowRange(0, 1)).Transposed()
			case "gaps":
				x.Set(3, 7, math.NaN())
			}
			job.Shuffles, job.Whole = 30, nil
			job.Folds = oracle.Must(job.Build(t.Context(), oracle.Must(gram.Compute(t.Context(), job.Set.Source))))
			var results []validate.Result
			var tests [][]data.Permutation
			for _, job.Learner = range []learn.Learner{ridge.Learner{}, alone{}} {
				if name == "several" {
					job.Learner = learn.Each{Learner: job.Learner}
				}
				result := oracle.Must(job.run(t))
				results, tests = append(results, result), append(tests, oracle.Must(result.Permute(t.Context())))
			}
			oracle.Near(t, "held out", results[0].HeldOut.Outputs.Data, results[1].HeldOut.Outputs.Data, 1e-6)
			for k, got := range tests[0] {
				oracle.Near(t, "statistics", append(got.Null, got.Observed), append(tests[1][k].Null, tests[1][k].Observed), 1e-6)
			}
		})
	}
}

// alone is ridge that decomposes every fold.
type alone struct{ ridge.Learner }

func (alone) FitFolds(context.Context, learn.Problem, [][]int) ([]*learn.Fit, error) { return nil, nil }

func (alone) FitLabelings(context.Context, learn.Problem, [][]int, []targets.Target) ([]*learn.Fit, learn.Labelings, error) {
	return nil, nil, nil
}

// So many labelings are tuned in two lots, and predicted in more.
func TestLabelingsDoNotDependOnTheirLot(t *testing.T) {
	job, _ := study{groups: 104, size: 1, features: 120, classes: 10, folds: 10}.job(t, 1)
	got := permute(t, job, 8000)[0].Null
	job.Learner = alone{}
	want := permute(t, job, 8000)[0].Null
	if differ := floats.Count(func(gap float64) bool { return math.Abs(gap) > 1e-6 }, floats.SubTo(got, got, want)); differ > 30 { // where two decays all but tie
		t.Errorf("%d of 8,000 statistics differ", differ)
	}
}

func TestEachTargetHasItsOwnExchange(t *testing.T) {
	job, _ := study{groups: 12, size: 3, features: 50, within: true, signal: 1}.job(t, 1)
	alone, both := permute(t, job, 50)[0], linalg.New(job.Len(), 2)
	for i, group := range job.Groups {
		copy(both.Row(i), []float64{float64(group * group), job.Target.Values.At(i, 0)})
	}
	job.Target.Values, job.Learner = both, learn.Each{Learner: job.Learner}
	job.Folds = oracle.Must(job.Build(t.Context(), job.Plain.Grams[0]))
	tests := permute(t, job, 50)
	oracle.Near(t, "null", tests[1].Null, alone.Null, 1e-9)
	if tests[0].Scheme != "labels permuted among whole groups" || tests[1].Scheme != "labels mirrored about their mean in each group as a whole, and the means permuted among groups" {
		t.Errorf("schemes %q and %q", tests[0].Scheme, tests[1].Scheme)
	}
}

func TestFewLabelingsAreAllUsed(t *testing.T) {
	job, _ := study{groups: 8, size: 3, features: 50, classes: 2, signal: 5}.job(t, 1)
	targets, err := job.NullTargets(1000)
	seen := map[string]bool{fmt.Sprint(job.Target.Labels): true}
	for _, target := range targets {
		seen[fmt.Sprint(target.Labels)] = true
	}
	if test := permute(t, job, 1000)[0]; err != nil || len(seen) != 70 || test.Count != 69 || !test.Exhaustive || test.P > 2.0/70 {
		t.Errorf("%d labelings, error %v, test %+v", len(seen), err, test)
	}
}

func TestSeparableClassesReachTheFloor(t *testing.T) {
	job, _ := study{groups: 42, size: 1, features: 50, classes: 3, signal: 5}.job(t, 1)
	for _, job.Learner = range []learn.Learner{ridge.Learner{}, disguised{ridge.Learner{}}} {
		if test := permute(t, job, 100)[0]; test.P != 1.0/101 || len(test.Notes) != 1 || slices.ContainsFunc(test.Null, math.IsNaN) {
			t.Errorf("%s: p %g, notes %q", test.Statistic, test.P, test.Notes)
		}
	}
}

func TestSelectionIsRepeatedForEachLabeling(t *testing.T) {
	job, _ := study{groups: 24, size: 1, features: 200, folds: 3}.job(t, 1)
	var err error
	if job.Prep, err = prep.Parse("top=10"); err != nil {
		t.Fatal(err)
	}
	job.Learner = ridge.Learner{Decay: new(5.0)} // since permutations tune without choosing features again
	null := permute(t, job, 70)[0].Null
	targets, err := job.NullTargets(70)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range []int{0, 69} {
		job.Target = targets[b]
		result, err := job.run(t)
		if err != nil {
			t.Fatal(err)
		}
		scores, chance := job.Target.Kind().Score(result.HeldOut)
		oracle.Near(t, "share of the error removed", null[b:b+1], []float64{1 - (1-*scores.R2)/(1-*chance.R2)}, 1e-9)
	}
}

func TestLabelingsIgnoreTheOrderOfSamples(t *testing.T) {
	job, _ := study{groups: 24, size: 1, features: 5, folds: 2}.job(t, 1)
	backwards := data.Indices(job.Len())
	slices.Reverse(backwards)
	job.Splits = nil
	forth, err := job.NullTargets(3)
	if err != nil {
		t.Fatal(err)
	}
	job.Nesting.Groups, job.Target = data.Pick(job.Groups, backwards), job.Target.Pick(backwards)
	back, err := job.NullTargets(3)
	if err != nil {
		t.Fatal(err)
	}
	oracle.Near(t, "labels", back[2].Pick(backwards).Values.Data, forth[2].Values.Data, 1e-15)
}

var nullStudies = map[string]study{
	"continuous":                   {groups: 24, size: 1, features: 40},
	"continuous in groups":         {groups: 8, size: 2, features: 40, uneven: true},
	"continuous within groups":     {groups: 6, size: 4, features: 40, within: true},
	"continuous, confound":         {groups: 24, size: 1, features: 40, confounded: true},
	"continuous, groups, confound": {groups: 12, size: 2, features: 40, confounded: true},
	"classes":                      {groups: 24, size: 1, features: 40, classes: 2},
	"classes in few groups":        {groups: 8, size: 2, features: 40, classes: 2, uneven: true},
	"classes in groups":            {groups: 18, size: 2, features: 40, classes: 2, uneven: true},
	"classes within groups":        {groups: 4, size: 6, features: 40, classes: 3, within: true},
	"classes, confound":            {groups: 36, size: 1, features: 40, classes: 2, confounded: true},
}

func (s study) level(tb testing.TB, simulations int) float64 {
	rejected := 0.0
	for seed := range simulations {
		if job, _ := s.job(tb, uint64(seed)); permute(tb, job, 19)[0].P <= 0.05 {
			rejected++
		}
	}
	return rejected / float64(simulations)
}

func TestNullsAreRarelyRejected(t *testing.T) {
	for name, s := range nullStudies {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if level := s.level(t, 200); level < 0.01 || level > 0.095 { // three standard errors
				t.Errorf("rejected %.3f at 0.05", level)
			}
		})
	}
}

// BenchmarkLevel measures the level more closely than a quick test can.
func BenchmarkLevel(b *testing.B) {
	for name, s := range nullStudies {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(100*s.level(b, 1000), "%rejected")
			}
		})
	}
}

func BenchmarkPermute(b *testing.B) {
	for _, c := range []struct {
		study
		count int
	}{
		{study{groups: 7, size: 4, features: 5000, within: true}, 1000},
		{study{groups: 150, size: 2, features: 5000, within: true, folds: 5}, 5000},
		{study{groups: 1000, size: 1, features: 5000, folds: 5}, 1000},
		{study{groups: 12, size: 72, features: 5000, within: true, classes: 8}, 1000},
	} {
		b.Run(strconv.Itoa(c.groups*c.size), func(b *testing.B) {
			job, _ := c.job(b, 1)
			for b.Loop() {
				permute(b, job, c.count)
			}
		})
	}
}
