package pls

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// nipals deflates the samples themselves. It returns features × targets, and the VIP scores.
func nipals(samples, targets [][]float64, count int) (*mat.Dense, []float64) {
	x, y := oracle.Less(samples, oracle.Mean(samples)), oracle.Less(targets, oracle.Mean(targets))
	features := len(samples[0])
	w, p, q := mat.NewDense(features, count, nil), mat.NewDense(features, count, nil), mat.NewDense(len(targets[0]), count, nil)
	vip := make([]float64, features)
	for a := range count {
		var covariance, left mat.Dense
		var svd mat.SVD
		var score mat.VecDense
		covariance.Mul(x.T(), y)
		svd.Factorize(&covariance, mat.SVDThin)
		svd.UTo(&left)
		w.SetCol(a, mat.Col(nil, 0, &left))
		score.MulVec(x, w.ColView(a))
		square := mat.Dot(&score, &score)
		for m, loadings := range map[*mat.Dense]*mat.Dense{x: p, y: q} {
			var loading mat.VecDense
			loading.MulVec(m.T(), &score)
			loading.ScaleVec(1/square, &loading)
			loadings.SetCol(a, loading.RawVector().Data)
			m.RankOne(m, -1, &score, &loading)
		}
		for j := range vip {
			vip[j] += square * mat.Dot(q.ColView(a), q.ColView(a)) * w.At(j, a) * w.At(j, a)
		}
	}
	var inner, solved, weights mat.Dense
	inner.Mul(p.T(), w)
	if err := solved.Solve(&inner, q.T()); err != nil {
		panic(err)
	}
	weights.Mul(w, &solved)
	return &weights, rootsOfUnitMean(vip)
}

func rootsOfUnitMean(squares []float64) []float64 {
	mean := floats.Sum(squares) / float64(len(squares))
	for j := range squares {
		squares[j] = math.Sqrt(squares[j] / mean)
	}
	return squares
}

func matrix(rows [][]float64) *linalg.Matrix {
	return linalg.Wrap(len(rows), len(rows[0]), slices.Concat(rows...))
}

func continuous(x, y [][]float64) learn.Problem {
	return learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Values: matrix(y)}}
}

func TestEqualsNIPALS(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		centred := linalg.Wrap(len(x), len(x[0]), oracle.Less(x, oracle.Mean(x)).RawMatrix().Data)
		for _, targets := range []int{1, 3} {
			for _, count := range []int{1, 4, min(15, len(x[0]))} {
				what, y := fmt.Sprint(name, targets, count), oracle.Noise(oracle.Random(2), len(x), targets)
				fit := oracle.Must(Learner{Components: count}.Fit(t.Context(), continuous(x, y)))
				weights, vip := nipals(x, y, count)
				oracle.Near(t, what+" weights", linalg.TMul(centred, fit.Dual.Transposed()).Data, weights.RawMatrix().Data, 1e-6)
				oracle.Near(t, what+" intercept", fit.Head.Intercept, oracle.Mean(y), 1e-12)
				squares := linalg.Gram(linalg.Mul(fit.Importance, centred).Transposed()).Diagonal()
				oracle.Near(t, what+" VIP", rootsOfUnitMean(squares), vip, 1e-6)
			}
		}
	}
}

func TestInnerFitsEqualRefits(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		for _, confounded := range []bool{false, true} {
			y := oracle.Noise(oracle.Random(2), len(x), 2)
			problem := continuous(x, y)
			for i := range x {
				problem.Groups = append(problem.Groups, i/2)
			}
			if confounded {
				problem.Confounds = matrix(oracle.Noise(oracle.Random(3), len(x), 2))
			}
			reselecting := problem
			reselecting.Reselect = func(split folds.Split) ([]gram.Fold, error) {
				return []gram.Fold{gram.Split(problem.Gram, split.Train, split.Test)}, nil
			}
			for _, p := range []learn.Problem{problem, reselecting} {
				inner := oracle.Must(newInnerFits(p, matrix(y)))
				scores := oracle.Must(inner.heldOutScores(t.Context(), 4))
				for _, fold := range inner.fits {
					part, views, err := problem.Split(fold.Split)
					if err != nil {
						t.Fatal(err)
					}
					want := oracle.Must(Learner{Components: 4}.Fit(t.Context(), part)).LinearScores(views)
					oracle.Near(t, name, scores.PickRows(fold.Test).Data, want.Data, 1e-6)
				}
			}
		}
	}
}

func TestTakesTheComponentsOfALikeFit(t *testing.T) {
	x := oracle.Noise(oracle.Random(1), 30, 50)
	problem := continuous(x, oracle.Noise(oracle.Random(2), len(x), 1))
	problem.Like = oracle.Must(Learner{Components: 7}.Fit(t.Context(), problem))
	oracle.Near(t, "dual", oracle.Must(Learner{}.Fit(t.Context(), problem)).Dual.Data, problem.Like.Dual.Data, 1e-12)
}

func TestRefusesMoreComponentsThanDirections(t *testing.T) {
	shapes := oracle.Shapes(oracle.Random(1))
	for name, rank := range map[string]int{"wide": 17, "duplicates": 15, "tall": 5} {
		problem := continuous(shapes[name], oracle.Noise(oracle.Random(2), len(shapes[name]), 1))
		if _, err := (Learner{Components: rank}).Fit(t.Context(), problem); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if _, err := (Learner{Components: rank + 1}).Fit(t.Context(), problem); err == nil || !strings.Contains(err.Error(), fmt.Sprint("only ", rank)) {
			t.Errorf("%s with one too many: %v", name, err)
		}
	}
}

func TestTuningReachesPastStrongNuisances(t *testing.T) {
	x, y := oracle.Noise(oracle.Random(3), 160, 30), make([][]float64, 160)
	for i, row := range x {
		floats.Mul(row[:4], []float64{1e4, 1e3, 1e2, 10})
		y[i] = []float64{row[3]/10 + row[29]/10}
	}
	fit := oracle.Must(Learner{}.Fit(t.Context(), continuous(x, y)))
	chosen := fit.Tuning[slices.IndexFunc(fit.Tuning, func(trial data.Trial) bool { return trial.Chosen })]
	if chosen.Components != fit.Components || fit.Components < 4 || chosen.Error > 0.01 {
		t.Errorf("%d components, chosen as %+v", fit.Components, chosen)
	}
}
