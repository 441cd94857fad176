package librarytest

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

// The scored model of a split is the one that the training samples alone give, so the test samples calibrate nothing.
func TestASplitReportsTheModelThatWasScored(t *testing.T) {
	const trained = 36
	s := simulate(3, 60, 40, 1)
	parts := slices.Concat(slices.Repeat([]string{"train"}, trained), slices.Repeat([]string{"test"}, 60-trained))
	for i, y := range s.y {
		if y > 1 { // three classes of unequal size
			s.class[i] = "canicule"
		}
	}
	set := func(some data.Span) *sigspace.Set {
		return oracle.Must(sigspace.FromRows(s.x[some.Lo:some.Hi], sigspace.NewColumn("class", s.class[some.Lo:some.Hi]), sigspace.NewColumn("part", parts[some.Lo:some.Hi])))
	}
	for _, model := range []string{sigspace.Ridge, sigspace.Logistic, sigspace.PLS, sigspace.Kernel, sigspace.Sparse} {
		t.Run(model, func(t *testing.T) {
			options := sigspace.FitOptions{Study: sigspace.Study{Target: "class", Folds: "2"}, Model: model, Permutations: new(0), Brief: true}
			alone := oracle.Must(sigspace.Fit(t.Context(), set(data.Span{Hi: trained}), options))
			options.Folds = "part"
			split := oracle.Must(sigspace.Fit(t.Context(), set(data.Span{Hi: 60}), options))
			scored := split.Summary.ScoredModel
			if got := fmt.Sprint(scored.Samples, " ", scored.Describe()); got != fmt.Sprint(trained, " ", alone.Summary.Describe()) || !split.Summary.SavedModelSawTest || alone.Summary.ScoredModel != nil {
				t.Errorf("scored %s, and the training samples give %s", got, alone.Summary.Describe())
			}
			for i, want := range oracle.Must(alone.Model.Predict(t.Context(), set(data.Span{Lo: trained, Hi: 60}), sigspace.PredictOptions{NoAlarm: true})) {
				oracle.Near(t, "probabilities", split.HeldOut[i].Probabilities, want.Probabilities, 1e-4)
			}
			oracle.Near(t, "AUC", []float64{*split.Summary.CV.AUC}, []float64{meanAUC(split.Summary.Classes, split.HeldOut)}, 1e-12)
		})
	}
}

// meanAUC counts every pair, for each class against the rest.
func meanAUC(classes []string, outcomes []sigspace.Outcome) (mean float64) {
	for k, class := range classes {
		var wins, pairs float64
		for _, a := range outcomes {
			for _, b := range outcomes {
				if a.Observed.Class == class && b.Observed.Class != class {
					pairs++
					wins += float64(1+cmp.Compare(a.Probabilities[k], b.Probabilities[k])) / 2
				}
			}
		}
		mean += wins / pairs / float64(len(classes))
	}
	return mean
}
