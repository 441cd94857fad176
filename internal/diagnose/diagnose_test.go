package diagnose

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/oracle"
)

func TestInfluenceEqualsRefittingWithoutEachSample(t *testing.T) {
	x := oracle.Noise(oracle.Random(1), 30, 50)
	g := oracle.Products(x, x)
	decay := 0.1 * gram.Scale(g)
	got := oracle.Must(influenceOfFirst(g, decay))
	for j := 1; j < len(x); j++ {
		onlyFirst := make([]float64, len(x)-1)
		onlyFirst[0] = 1
		_, predict := oracle.Ridge(slices.Delete(slices.Clone(x), j, j+1), onlyFirst, decay)
		oracle.Near(t, "weight", []float64{1 + got[j]}, []float64{1 + predict(x[j])}, 0.005) // the intercept is only nearly free
	}
}

// evenly returns errors at the quantiles of a t distribution.
func evenly(count int, freedom float64) (errors, weights []float64) {
	for i := range count {
		errors = append(errors, distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((float64(i)+0.5)/float64(count)))
	}
	return errors, slices.Repeat([]float64{1}, count)
}

func TestTheLimitOfManyErrorsIsTheirQuantile(t *testing.T) {
	const chance = 1e-4
	for _, freedom := range []float64{3, 6, 100} {
		errors, weights := evenly(5000, freedom)
		want := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - chance)
		oracle.Near(t, "limit", []float64{limitOf(errors, weights, anyTails, chance) / want}, []float64{1}, 0.1)
	}
}

func TestGrossErrorsDoNotRaiseTheLimit(t *testing.T) {
	errors, weights := evenly(60, 100)
	want := limitOf(errors, weights, anyTails, 1e-3)
	errors[0], errors[59] = -1e3, 1e6
	oracle.Near(t, "limit", []float64{limitOf(errors, weights, anyTails, 1e-3)}, []float64{want}, 1e-9)
}
