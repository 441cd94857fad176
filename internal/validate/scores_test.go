package validate_test

import (
	"math"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/validate"
)

func TestRegressionIsScoredOnHeldOutSamplesAlone(t *testing.T) {
	target := learn.Target{Values: linalg.Wrap(4, 1, []float64{100, 1, 2, 6})}
	scores, chance := validate.Score(target, validate.Predictions{Samples: []int{1, 2, 3}, Folds: make([]int, 3), Outputs: linalg.Wrap(3, 1, []float64{2, 2, 4})})
	oracle.Near(t, "scores", []float64{*scores.R2, *scores.RMSE, *chance.RMSE}, []float64{1 - 5.0/14, math.Sqrt(5.0 / 3), math.Sqrt((99*99 + 98*98 + 94*94) / 3.0)}, 1e-12)
}

func twoClasses(margins []float64, foldOf []int) validate.Predictions {
	outputs := linalg.New(len(margins), 2)
	for i, margin := range margins {
		outputs.Set(i, 1, margin)
	}
	return validate.Predictions{Samples: data.Indices(len(margins)), Folds: foldOf, Outputs: outputs}
}

func TestAUCComparesPairsWithinFolds(t *testing.T) {
	target := learn.Target{Labels: []int{0, 0, 1, 0, 0, 1}, Classes: 2}
	// The first fold wins both of its pairs; the second, whose outputs are offset, loses one and ties one.
	scores, chance := validate.Score(target, twoClasses([]float64{-2, -1, 1, 90, 95, 90}, []int{0, 0, 0, 1, 1, 1}))
	oracle.Near(t, "scores", []float64{*scores.AUC, *scores.Accuracy, *scores.BalancedAccuracy, *chance.Accuracy, *chance.BalancedAccuracy},
		[]float64{2.5 / 4, 4.0 / 6, 0.75, 4.0 / 6, 0.5}, 1e-12)

	if scores, _ = validate.Score(target, twoClasses(make([]float64, 6), data.Indices(6))); scores.AUC != nil {
		t.Errorf("AUC %g from folds of one sample, want none", *scores.AUC)
	}
}
