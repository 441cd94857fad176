package blend

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
)

// twoViews has a first target that is linear in view 0, and a second that is curved in view 1.
func twoViews() learn.Problem {
	random := oracle.Random(2)
	first, second, y := oracle.Noise(random, 70, 20), oracle.Noise(random, 70, 2), linalg.New(70, 2)
	for i := range y.Rows {
		y.Set(i, 0, first[i][0]+0.01*random.NormFloat64())
		y.Set(i, 1, math.Cos(second[i][0])+0.2*random.NormFloat64())
	}
	return learn.Problem{Gram: oracle.Products(first, first), Views: []*data.Matrix{oracle.Products(second, second)}, Target: targets.Target{Values: y}}
}

func column(problem learn.Problem, k int) learn.Problem {
	problem.Target.Values = linalg.Wrap(problem.Gram.Rows, 1, problem.Target.Values.Col(k))
	return problem
}

var blender = Learner{learn.Surveyed{Views: []prep.Chain{oracle.Must(prep.Parse("snv"))}}}

func TestBlendAveragesTheMembersItNames(t *testing.T) {
	problem, views, _ := twoViews().Split(folds.HoldOut("", 70, data.Indices(10)))
	if fit := oracle.Must(blender.Fit(t.Context(), column(problem, 0))); fit.Terms != nil || fit.Dual == nil {
		t.Errorf("a linear target gave %v", fit.Blend)
	}
	problem = column(problem, 1)
	fit := oracle.Must(blender.Fit(t.Context(), problem))
	want, widths := make([]float64, 10), map[string]float64{}
	for _, k := range kernels {
		widths["snv, "+k.name] = k.width
	}
	for i, share := range fit.Blend {
		if !strings.HasSuffix(share.Name, "RBF") || i > 0 && share.Weight > fit.Blend[i-1].Weight {
			t.Fatalf("a curved target gave %v", fit.Blend)
		}
		member := oracle.Must(kernel.Learner{}.Solve(t.Context(), problem, [][]int{data.Indices(problem.Gram.Rows)}, nil, 1, widths[share.Name]))[0]
		for j, score := range learn.SumTerms([]learn.Term{member.Term}, views).Col(0) {
			want[j] += share.Weight * (score + member.Mean[0])
		}
	}
	oracle.Near(t, "predictions", fit.PredictFold(views).Col(0), want, 1e-9)
}

func TestEachEqualsSingleFits(t *testing.T) {
	problem, views, _ := twoViews().Split(folds.HoldOut("", 70, data.Indices(10)))
	for _, learner := range []learn.Learner{blender, ridge.Learner{}, kernel.Learner{}} {
		both := oracle.Must(learn.Each{Learner: learner}.Fit(t.Context(), problem)).PredictFold(views)
		for k := range 2 {
			single := oracle.Must(learner.Fit(t.Context(), column(problem, k)))
			oracle.Near(t, "predictions", both.Col(k), single.PredictFold(views).Col(0), 1e-10)
		}
	}
}

func TestLooksLikeSpectra(t *testing.T) {
	noise, curves, gains := oracle.Noise(oracle.Random(3), 30, 200), linalg.New(30, 200), linalg.New(30, 200)
	for i, row := range noise {
		for j := range row {
			curves.Set(i, j, row[0]*math.Sin(float64(j)/30)+row[1]*math.Cos(float64(j)/20))
			gains.Set(i, j, 30*row[0]+row[j])
		}
	}
	for name, set := range map[string]*data.Set{
		"curves": {Source: data.MatrixRows(curves)},
		"image":  {Source: data.MatrixRows(curves), Space: &data.Space{Kind: data.Image, Grid: &data.Grid{}}},
		"noise":  {Source: data.Rows[float64](noise)},
		"gains":  {Source: data.MatrixRows(gains)},
	} {
		if got := oracle.Must(looksLikeSpectra(t.Context(), set)); got != (name == "curves") {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTheSameSamplesRefitToTheLeadingViewsTerms(t *testing.T) {
	problem := column(twoViews(), 1)
	fit := oracle.Must(blender.Fit(t.Context(), problem))
	problem.Gram, problem.Views, problem.Like = problem.Views[0], nil, fit
	again := oracle.Must(blender.Fit(t.Context(), problem))
	if len(again.Terms) != len(fit.Terms) {
		t.Fatalf("%d terms, want %d", len(again.Terms), len(fit.Terms))
	}
	for k, term := range again.Terms {
		products := gram.Fold{Gram: term.Kernel(gram.Whole(problem.Gram))}.Centred().Gram
		oracle.Near(t, "linear scores", linalg.Mul(term.Dual, products).Data, linalg.Mul(fit.Terms[k].Dual, products).Data, 1e-6)
	}
}

// Samples of unit length give every fold the scale of all, and so the same widths.
func TestFoldsTogetherBlendAsEachAlone(t *testing.T) {
	random := oracle.Random(3)
	var x [][]float64
	y, groups := linalg.New(120, 1), make([]int, 120)
	for i, row := range oracle.Noise(random, 60, 8) { // with its opposite in its group, so that every mean is 0
		floats.Scale(1/floats.Norm(row, 2), row)
		x, groups[2*i], groups[2*i+1] = append(x, row, floats.ScaleTo(make([]float64, 8), -1, row)), i, i
	}
	for i, row := range x {
		y.Data[i] = row[0] + 0.5*row[1]*row[1] + 0.2*random.NormFloat64()
	}
	all, splits := learn.Problem{Gram: oracle.Products(x, x), Target: targets.Target{Values: y}, Groups: groups}, folds.Inner(120, groups, nil, 4, 1)
	fits := oracle.Must(Learner{}.blend(t.Context(), all, [][]int{splits[0].Train, splits[1].Train, splits[2].Train, splits[3].Train}))
	for s, got := range fits {
		part, views, _ := all.Split(splits[s])
		want := oracle.Must(Learner{}.Fit(t.Context(), part))
		if len(want.Blend) < 2 {
			t.Errorf("nothing is blended: %v", want.Blend)
		}
		oracle.Near(t, "predictions", got.PredictFold(views).Data, want.PredictFold(views).Data, 1e-6)
	}
}
