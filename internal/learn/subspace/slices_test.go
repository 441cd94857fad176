package subspace

import (
	"math"
	"testing"

	"example.org/sigspace/internal/oracle"
)

func TestSlicesSolveTheTestProblems(t *testing.T) {
	expectMedians(t, problemNamed("B"), Slices, 3, 5, 3.6)
	expectMedians(t, problemNamed("C"), Slices, 3, 8, 8)
	expectMedians(t, problemNamed("D"), Slices, 3, 13, 5)
}

func TestASavedTreePredictsWithoutCertainty(t *testing.T) {
	x, target := cornerShape.draw(1, 3000, 2)
	rule := throughJSON(t, Rule{Tree: oracle.Must(learnSlices(t.Context(), x, target.Labels, nil, 0))})
	if !rule.Consistent(2, 2) || rule.Consistent(3, 2) || rule.Consistent(2, 3) {
		t.Fatal("the rule is misjudged")
	}
	fresh, truth := cornerShape.draw(2, 2000, 2)
	wrong := shortfall(truth, fresh.Rows, func(i int) []float64 {
		outputs := rule.Outputs(fresh.Row(i))
		if odds := math.Exp(math.Abs(outputs[1] - outputs[0])); !(odds < 2*float64(x.Rows)) {
			t.Fatalf("odds of %g from %d samples", odds, x.Rows)
		}
		return outputs
	})
	if wrong > 0.04 {
		t.Errorf("error %.3f", wrong)
	}
	if rule.Tree.Cuts = rule.Tree.Cuts[1:]; rule.Consistent(2, 2) {
		t.Error("a tree that lacks a cut passes")
	}
}

func TestSlicesDoNotFitNoise(t *testing.T) {
	x, target, _ := unrelated(cornerShape, 1, 2000, 2, 1)
	if tree := oracle.Must(learnSlices(t.Context(), x, target.Labels, nil, 0)); len(tree.Slices) > 0 {
		t.Errorf("%d slices", len(tree.Slices))
	}
}
