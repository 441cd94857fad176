package librarytest

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// twoConditions is a study whose subjects have an offset that both conditions share.
type twoConditions struct {
	subjects, trials int
	apart            bool    // each subject has only one condition
	bySubject        bool    // and only one value of the target
	continuous       bool    // else there are two classes
	seen, imagined   float64 // the strength of each condition's own pattern
	ownToSubject     float64 // that of a subject's own, in both conditions
}

func (d twoConditions) design(c *cohort, shared term) {
	patterns, offset := []term{{d.seen, c.noise()}, {d.imagined, c.noise()}}, c.noise()
	// The two patterns lie on different features, since random ones would share a little.
	clear(patterns[0].pattern[:designFeatures/2])
	clear(patterns[1].pattern[designFeatures/2:])
	for s := range d.subjects {
		subject, own, value := c.noise(), term{d.ownToSubject, c.noise()}, c.NormFloat64()
		for k, condition := range []string{"seen", "imagined"} {
			for n := 0; n < d.trials && (!d.apart || s/2%2 == k); n++ {
				class := map[bool]int{false: n, true: s}[d.bySubject] % 2
				if !d.bySubject {
					value = c.NormFloat64()
				}
				y, label := float64(2*class-1), any(level(class))
				if d.continuous {
					y, label = value, value
				}
				c.add(row{"y": label, "group": level(s), "condition": condition}, 1,
					term{1, subject}, term{0.5 * float64(k), offset}, patterns[k].times(y), own.times(y), shared.times(y))
			}
		}
	}
}

var crossDesigns = map[string]twoConditions{
	"only subjects":                     {subjects: 10, trials: 4},
	"a pattern where it is learned":     {subjects: 10, trials: 4, seen: 0.5},
	"a pattern where it is tested":      {subjects: 10, trials: 4, imagined: 0.5},
	"a pattern of its own in each":      {subjects: 10, trials: 4, seen: 0.5, imagined: 0.5},
	"two strong patterns":               {subjects: 10, trials: 4, seen: 2, imagined: 2},
	"a strong one where it is tested":   {subjects: 10, trials: 4, imagined: 2},
	"subjects' own patterns":            {subjects: 10, trials: 4, ownToSubject: 0.7},
	"four subjects, two patterns":       {subjects: 4, trials: 10, seen: 0.5, imagined: 0.5},
	"one diagnosis per subject":         {subjects: 24, trials: 2, bySubject: true},
	"a continuous target, two patterns": {subjects: 10, trials: 4, continuous: true, seen: 0.5, imagined: 0.5},
	"one value per subject":             {subjects: 24, trials: 2, continuous: true, bySubject: true},
	"other subjects, two patterns":      {subjects: 20, trials: 4, apart: true, seen: 0.5, imagined: 0.5},
}

func crossing(options sigspace.FitOptions) sigspace.FitOptions {
	options.Train, options.Test = "condition=seen", "condition=imagined"
	return options
}

func TestCrossDecodingIsAtChanceWithoutASharedPattern(t *testing.T) {
	for name, d := range crossDesigns {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r := design(d.design).rates(t, crossing(sigspace.FitOptions{Permutations: new(19)}), 0, 0, 30); r.score > 0.17 || math.Abs(r.balanced) > 0.07 || r.r2 > 0.02 {
				t.Errorf("without a shared pattern: %+v", r)
			}
			if r := design(d.design).rates(t, crossing(sigspace.FitOptions{Permutations: new(99)}), 1, 0, 4); r.score < 0.7 {
				t.Errorf("with one: %+v", r)
			}
		})
	}
}

// BenchmarkCrossDecoding measures the rates more closely than a quick test can, on b.N repeats.
func BenchmarkCrossDecoding(b *testing.B) {
	for name, d := range crossDesigns {
		b.Run(name, func(b *testing.B) {
			options := crossing(sigspace.FitOptions{Permutations: new(99)})
			null, effect := design(d.design).rates(b, options, 0, 2_000_000, b.N), design(d.design).rates(b, options, 0.5, 2_000_000, 1+b.N/8)
			b.ReportMetric(100*null.score, "%false")
			b.ReportMetric(null.balanced+null.r2, "above-chance")
			b.ReportMetric(100*effect.score, "%power")
		})
	}
}

// where returns the samples of a cohort that meet a condition.
func (c *cohort) where(wanted func(i int) bool) *cohort {
	rows := slices.DeleteFunc(data.Indices(len(c.x)), func(i int) bool { return !wanted(i) })
	some := &cohort{x: data.Pick(c.x, rows), columns: map[string][]string{}}
	for name, cells := range c.columns {
		some.columns[name] = data.Pick(cells, rows)
	}
	return some
}

func TestCrossDecodingEqualsFittingEachFoldApart(t *testing.T) {
	c := design(twoConditions{subjects: 6, trials: 4, continuous: true}.design).draw(1, 0.5)
	seen := func(i int) bool { return c.columns["condition"][i] == "seen" }
	for _, options := range []sigspace.FitOptions{{}, {Model: sigspace.PLS, Components: 2}, {Decay: new(30.0), Study: sigspace.Study{Prep: "scale"}}} {
		result := c.fit(t, crossing(options))
		var got, want []float64
		for _, o := range result.HeldOut {
			got = append(got, o.Predicted.Number)
		}
		for s := range 6 {
			held := func(i int) bool { return c.columns["group"][i] == level(s) }
			model := c.where(func(i int) bool { return seen(i) && !held(i) }).fit(t, options).Model
			tested := oracle.Must(sigspace.FromRows(c.where(func(i int) bool { return !seen(i) && held(i) }).x))
			for _, p := range oracle.Must(model.Predict(t.Context(), tested, sigspace.PredictOptions{NoAlarm: true})) {
				want = append(want, p.Number)
			}
		}
		// A tuned decay comes from a grid, which follows all samples that any fold learns from.
		oracle.Near(t, "held-out predictions", got, want, map[bool]float64{true: 0.02, false: 1e-6}[options.Model == "" && options.Decay == nil])

		alone := c.where(seen).fit(t, options)
		oracle.Near(t, "weights", result.Maps["weights"].Values.Data, alone.Maps["weights"].Values.Data, 1e-9)
		oracle.Near(t, "score within the condition", []float64{*result.Summary.Within.CV.R2}, []float64{*alone.Summary.CV.R2}, 1e-9)
	}
}

func TestCrossDecodingsModelIsSavedWithItsSamples(t *testing.T) {
	c, dir := design(crossDesigns["only subjects"].design).draw(1, 1), filepath.Join(t.TempDir(), "result")
	result := c.fit(t, crossing(sigspace.FitOptions{Repeats: 3, Study: sigspace.Study{Folds: "5", Prep: "zscore=group"}}))
	if err := result.Save(t.Context(), dir, sigspace.SaveOptions{Embed: true}); err != nil {
		t.Fatal(err)
	}
	fresh := design(crossDesigns["only subjects"].design).draw(1, 1).set(new(sigspace.Study))
	want := oracle.Must(result.Model.Predict(t.Context(), fresh, sigspace.PredictOptions{}))
	for i, p := range oracle.Must(oracle.Must(sigspace.Load(dir)).Predict(t.Context(), fresh, sigspace.PredictOptions{})) {
		oracle.Near(t, "distance and probability", []float64{p.Novelty.Distance, p.Probabilities[0]}, []float64{want[i].Novelty.Distance, want[i].Probabilities[0]}, 1e-9)
	}
	if s := result.Summary; s.Cross.TrainSamples != 40 || s.Cross.TestSamples != 40 || len(result.HeldOut) != 40 || s.Repeats.Count != 3 {
		t.Errorf("%+v with %d held out", s.Cross, len(result.HeldOut))
	}
}

func TestCrossDecodingRefusesConditionsThatMix(t *testing.T) {
	for want, options := range map[string]sigspace.FitOptions{
		"share no sample":   {Train: "condition=seen", Test: "condition=seen,imagined"},
		"no row has":        {Train: "condition=seen", Test: "condition=heard"},
		"go together":       {Train: "condition=seen"},
		"averages samples":  crossing(sigspace.FitOptions{Study: sigspace.Study{Prep: "average=group+y"}}),
		"cannot be learned": {Train: "y=c0", Test: "y=c1"},
	} {
		set := design(crossDesigns["only subjects"].design).draw(1, 1).set(&options.Study)
		if _, err := sigspace.Fit(t.Context(), set, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestEveryModelDecodesAcrossConditions(t *testing.T) {
	c := design(twoConditions{subjects: 6, trials: 4}.design).draw(1, 1)
	for range c.x {
		c.columns["confound"] = append(c.columns["confound"], fmt.Sprint(c.Float64()))
	}
	for _, model := range otherModels {
		if s := c.fit(t, crossing(sigspace.FitOptions{Model: model, Permutations: new(2), Study: sigspace.Study{Folds: "3"}})).Summary; *s.CV.AUC < 0.9 || *s.PermutationP > 0.7 {
			t.Errorf("%s has an AUC of %g at p = %g", model, *s.CV.AUC, *s.PermutationP)
		}
	}
}
