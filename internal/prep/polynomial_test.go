package prep

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/targets"
)

// onUnevenAxis names the features by places that are unevenly spaced, and returns those on a small scale.
func onUnevenAxis(x table) (set *data.Set, axis []float64) {
	set = setOf(x)
	for j := range x[0] {
		place := 4000 - float64(j*j)/4 - float64(j/30*500)
		set.Space.Names, axis = append(set.Space.Names, fmt.Sprint(place)), append(axis, (place-3000)/1000)
	}
	return set, axis
}

// leastSquares fits the finite values by the powers of the axis, and by a further column unless that is nil.
func leastSquares(values, axis, further []float64, order int) (polynomial []float64, slope float64) {
	at, kept := present(values)
	design := mat.NewDense(len(at), order+1+min(1, len(further)), nil)
	design.Apply(func(r, k int, _ float64) float64 {
		if k > order {
			return further[int(at[r])]
		}
		return math.Pow(axis[int(at[r])], float64(k))
	}, design)
	var fit mat.VecDense
	must(0, fit.SolveVec(design, mat.NewVecDense(len(kept), kept)))
	polynomial = make([]float64, len(axis))
	for j, place := range axis {
		for k := range order + 1 {
			polynomial[j] += fit.AtVec(k) * math.Pow(place, float64(k))
		}
	}
	return polynomial, fit.AtVec(fit.Len() - 1)
}

func TestBaselineIsTheIteratedPolynomial(t *testing.T) {
	x := noise(4, 60)
	x[1][0], x[1][33], x[2][33] = nan, math.Inf(1), nan
	set, axis := onUnevenAxis(x)
	for _, order := range []int{0, 1, 5} {
		baselines := make(table, len(x))
		for i := range x {
			below := each(x, func(i, j int) float64 { return x[i][j] })[i]
			for range 100 {
				baselines[i], _ = leastSquares(below, axis, nil, order)
				for j, v := range baselines[i] {
					below[j] = min(below[j], v)
				}
			}
		}
		text := fmt.Sprint("baseline=", order)
		agree(t, text, valuesOf(fixed(t, text, set)), each(x, func(i, j int) float64 { return x[i][j] - baselines[i][j] }), 1e-9)
	}
	set.Source = each(x, func(i, j int) float64 { return 7 + float64(i)*math.Pow(axis[j], 12) })
	agree(t, "polynomials", valuesOf(fixed(t, "baseline=12", set)), each(x, func(_, _ int) float64 { return 0 }), 0)
	few := table{{1, nan, 3, nan}, {nan, nan, nan, nan}}
	agree(t, "too few values", valuesOf(fixed(t, "baseline=1", setOf(few))), table{few[1], few[1]}, 0)
}

func TestEMSCIsOneRegressionOnTheTrainingMean(t *testing.T) {
	x := noise(14, 60)
	x[0][8], x[2][0] = math.Inf(1), nan
	for _, i := range train[:4] {
		x[i][20] = nan
	}
	set, axis := onUnevenAxis(x)
	means := make([]float64, 60)
	for j := range means {
		_, values := present(data.Pick(column(x, j), train))
		means[j] = stat.Mean(values, nil)
	}
	means[20] = nan
	used := each(x, func(i, j int) float64 { return x[i][j] + 0*means[j] })
	for _, order := range []int{0, 2, 6} {
		text := fmt.Sprint("emsc=", order)
		agree(t, text, valuesOf(must(prepared(t, text, set, train, targets.Target{}))), each(used, func(i, j int) float64 {
			polynomial, slope := leastSquares(slices.Clone(used[i]), axis, means, order)
			return (x[i][j] - polynomial[j]) / slope
		}), 1e-9)
	}
}
