package librarytest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/request"
)

func TestAnyScaleGivesTheSameScoresOrARefusal(t *testing.T) {
	type analysis func(*sigspace.Set) (*sigspace.Result, error)
	classes := sigspace.Study{Target: "class", Group: "none", Folds: "2"}
	check := func(name string, samples, features int, run analysis) {
		var want []float64
		for _, scale := range []float64{1, 1e-29, 1e28, 1e-300, 1e-161, 1e-50, 1e38, 1e100, 1e300} {
			s := simulate(1, samples, features, 2)
			for _, row := range s.x {
				floats.Scale(scale, row)
			}
			result, err := run(s.set())
			if err != nil {
				if !strings.Contains(err.Error(), "power of ten") || scale > 1e-30 && scale < 1e30 {
					t.Errorf("%s at %g: %v", name, scale, err)
				}
				continue
			}
			got := []float64{*result.Summary.CV.Accuracy, *result.Summary.CV.AUC}
			for _, p := range oracle.Must(result.Model.Predict(t.Context(), s.set(), sigspace.PredictOptions{})) {
				got = append(got, p.Probabilities[0], p.Novelty.P)
			}
			if want == nil {
				want = got
			}
			oracle.Near(t, fmt.Sprint(name, " at ", scale), got, want, 1e-4)
		}
	}
	fit := func(model, steps string) {
		options := quickly(classes)
		options.Model, options.Prep = model, steps
		check(model+steps, 24, 60, func(set *sigspace.Set) (*sigspace.Result, error) { return sigspace.Fit(t.Context(), set, options) })
	}
	for _, model := range request.Models() {
		fit(model, "")
	}
	for _, steps := range []string{"snv", "unit", "msc", "scale", "baseline=1", "emsc=1", "quantile", "zscore=fold", "detrend=fold"} {
		fit("", steps)
	}
	check("pca", 24, 60, func(set *sigspace.Set) (*sigspace.Result, error) {
		return sigspace.PCA(t.Context(), set, sigspace.PCAOptions{Study: classes})
	})
	for _, method := range []string{sigspace.Refined, sigspace.Moments, sigspace.Slices} {
		search := func(set *sigspace.Set) (*sigspace.Result, error) {
			return sigspace.Subspace(t.Context(), set, sigspace.SubspaceOptions{Study: classes, Method: method})
		}
		check("wide "+method, 24, 60, search)
		check("tall "+method, 120, 6, search)
	}
}

func TestCopiesOfFewSamplesAreNamedAsTheCause(t *testing.T) {
	for _, c := range []struct {
		distinct     int
		target, want string
	}{{2, "y", "only two distinct samples"}, {2, "class", "only two distinct samples"}, {3, "class", "identical samples, such as"}} {
		s := simulate(1, 24, 60, 2)
		s.x, s.class = slices.Repeat(s.x[:c.distinct], 24/c.distinct), slices.Repeat([]string{"a", "b", "b"}[:c.distinct], 24/c.distinct)
		_, err := sigspace.Fit(t.Context(), s.set(), sigspace.FitOptions{Study: sigspace.Study{Target: c.target, Group: "none"}, Model: sigspace.PLS})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
