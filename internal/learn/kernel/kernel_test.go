package kernel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
)

// bordered solves [K + λI, 1; 1ᵀ, 0] for the coefficients and the intercept.
func bordered(t *testing.T, x [][]float64, y []float64, width, decay float64) func([]float64) float64 {
	t.Helper()
	k := func(a, b []float64) float64 { return math.Exp(-math.Pow(floats.Distance(a, b, 2), 2) / width) }
	n := len(x)
	system := mat.NewSymDense(n+1, nil)
	for i := range n {
		for j := range i {
			system.SetSym(i, j, k(x[i], x[j]))
		}
		system.SetSym(i, i, 1+decay)
		system.SetSym(i, n, 1)
	}
	var a mat.VecDense
	if err := a.SolveVec(system, mat.NewVecDense(n+1, append(y[:n:n], 0))); err != nil {
		t.Fatal(err)
	}
	return func(sample []float64) float64 {
		sum := a.AtVec(n)
		for i := range n {
			sum += a.AtVec(i) * k(sample, x[i])
		}
		return sum
	}
}

func TestEqualsKernelRidgeInInputSpace(t *testing.T) {
	x := oracle.Noise(oracle.Random(1), 60, 2)
	y, groups := make([]float64, len(x)), make([]int, len(x))
	for i, row := range x {
		y[i], groups[i] = 5+math.Sin(2*row[0])+row[1]*row[1]+0.2*math.Cos(float64(i)), i/3
	}
	all := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Values: linalg.Wrap(len(y), 1, y)}, Groups: groups}
	problem, views, err := all.Split(folds.HoldOut("", 60, data.Indices(60)[48:]))
	if err != nil {
		t.Fatal(err)
	}
	for _, learner := range []Learner{{}, {Decay: new(0.3)}} {
		fit := oracle.Must(learner.Fit(t.Context(), problem))
		width := fit.Terms[0].Width
		if fit.Dual != nil || learner.Decay != nil && fit.Decay != 0.3 {
			t.Errorf("dual %v, decay %g", fit.Dual, fit.Decay)
		}
		predict := bordered(t, x[:48], y, width, fit.Decay)
		var want []float64
		for _, row := range x[48:] {
			want = append(want, predict(row))
		}
		oracle.Near(t, "predictions", fit.PredictFold(views).Col(0), want, 1e-7)

		candidate := oracle.Must(learner.Solve(t.Context(), problem, [][]int{data.Indices(problem.Gram.Rows)}, nil, 0, width/gram.Scale(problem.Gram)))[0]
		predict = bordered(t, x[3:48], y[3:], width, fit.Decay)
		want = []float64{predict(x[0]), predict(x[1]), predict(x[2])}
		floats.AddConst(-floats.Sum(y[3:48])/45, want)
		oracle.Near(t, "left-out linear scores", candidate.HeldOut.Col(0)[:3], want, 1e-6)
	}
}

// The folds' widths follow the scale of all samples, and a refit is given the same.
func TestFoldsTogetherEqualRefitting(t *testing.T) {
	random := oracle.Random(5)
	x, y, groups := oracle.Noise(random, 120, 6), linalg.New(120, 1), make([]int, 120)
	for i, row := range x {
		y.Data[i], groups[i] = 5+math.Sin(2*row[0])+row[1]*row[2]+0.3*random.NormFloat64(), i/3
	}
	all, splits := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Values: y}, Groups: groups}, folds.Inner(120, groups, nil, 5, 1)
	var trains [][]int
	for _, split := range splits {
		trains = append(trains, split.Train)
	}
	for s, got := range oracle.Must(Learner{}.choose(t.Context(), all, trains)) {
		part, views, _ := all.Split(splits[s])
		var best *Candidate
		for _, width := range widths {
			width *= gram.Scale(all.Gram) / gram.Scale(part.Gram)
			if c := oracle.Must(Learner{}.Solve(t.Context(), part, [][]int{data.Indices(part.Gram.Rows)}, nil, 0, width))[0]; best == nil || c.Error < best.Error {
				best = c
			}
		}
		oracle.Near(t, "predictions", got.PredictFold(views).Data, learn.SumTerms([]learn.Term{best.Term}, views).AddToRows(1, best.Mean).Data, 1e-6)
	}
}

func TestAFoldThatHoldsOutAnOutlierKeepsItsOwnWidths(t *testing.T) {
	x, splits := oracle.Noise(oracle.Random(6), 500, 6), folds.Inner(500, nil, nil, 10, 1)
	floats.Scale(300, x[splits[3].Test[0]])
	var trains [][]int
	for _, split := range splits {
		trains = append(trains, split.Train)
	}
	fits := oracle.Must(Share(learn.Problem{Gram: oracle.Products(x, x)}, trains, func(trains [][]int) ([]*learn.Fit, error) {
		return slices.Repeat([]*learn.Fit{{}}, len(trains)), nil
	}))
	if slices.Index(fits, nil) != 3 || slices.Contains(fits[4:], nil) {
		t.Errorf("fits %v, want all but the fourth", fits)
	}
}

func TestTheLinearKernelOfFoldsTogetherEqualsRidge(t *testing.T) {
	x, y := oracle.Noise(oracle.Random(7), 120, 6), linalg.New(120, 1)
	for i, row := range x {
		y.Data[i] = 5 + row[0] + 0.3*math.Sin(float64(i))
	}
	all, splits := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Values: y}}, folds.Inner(120, nil, nil, 2, 1)
	for s, got := range oracle.Must(Learner{}.Solve(t.Context(), all, [][]int{splits[0].Train, splits[1].Train}, []float64{math.Inf(1), math.Inf(1)}, 0, 0)) {
		part, views, _ := all.Split(splits[s])
		want := oracle.Must(ridge.Learner{}.Fit(t.Context(), part)).PredictFold(views)
		oracle.Near(t, "predictions", learn.SumTerms([]learn.Term{got.Term}, views).AddToRows(1, got.Mean).Data, want.Data, 1e-6)
	}
}
