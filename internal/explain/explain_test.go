package explain

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/blend"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/net"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

func continuous(y []float64) targets.Target { return targets.Target{Values: linalg.Wrap(len(y), 1, y)} }

// study is a learner validated in some folds.
type study struct {
	*validate.Folds
	validate.Result
	learner learn.Learner
}

func run(t *testing.T, x [][]float64, target targets.Target, learner learn.Learner, f validate.Folds, groups []int) study {
	t.Helper()
	if groups == nil {
		groups = data.Indices(len(x))
	}
	f.Set = &data.Set{Source: data.Rows[float64](x), Space: &data.Space{Kind: data.Array, Features: len(x[0])}}
	f.Target, f.Groups, f.Splits, f.Seed = target, groups, folds.Inner(len(x), groups, target.Labels, 3, 1), 1
	built := oracle.Must(f.Build(t.Context(), oracle.Must(gram.Compute(t.Context(), f.Set.Source))))
	result, _, err := validate.Run(t.Context(), built, learner, func(context.Context, validate.Trained) (bool, error) { return true, nil })
	return study{built, oracle.Must(result, err), learner}
}

func (s study) maps(t *testing.T) (maps map[string]*data.Matrix, correlation []float64, note string) {
	t.Helper()
	e, projections, err := Explain(t.Context(), s.Folds, s.learner, s.Result.Whole, true)
	if err != nil {
		t.Fatal(err)
	}
	for view, src := range s.Plain.Sources {
		projections = projections.With(view, oracle.Must(projections.Project(t.Context(), view, src, s.Plain.Grams[view].Mean)))
	}
	maps, correlation = e.Maps(projections)
	return maps, correlation, e.Note
}

func (s study) z(t *testing.T) *data.Matrix {
	t.Helper()
	maps, _, _ := s.maps(t)
	return maps[Reproducibility]
}

// linearScores evaluates a model at any points, from products made in input space.
func linearScores(model *learn.Fit, points, x [][]float64) *data.Matrix {
	fold := gram.Fold{Gram: oracle.Products(x, x), Products: oracle.Products(points, x), Norms: make([]float64, len(points))}
	for i, point := range points {
		fold.Norms[i] = math.Pow(floats.Distance(point, oracle.Mean(x), 2), 2)
	}
	linear := model.LinearScores([]gram.Fold{fold})
	if weights := model.PrimalWeights(0, len(x[0])); weights != nil {
		centred := linalg.Wrap(len(points), len(x[0]), slices.Concat(points...)).AddToRows(-1, oracle.Mean(x))
		floats.Add(linear.Data, linalg.MulT(centred, weights).Data)
	}
	return linear
}

// slopes differentiates f along one feature at every sample.
func slopes(x [][]float64, feature int, f func([][]float64) *data.Matrix) *data.Matrix {
	moved := func(step float64) *data.Matrix {
		points := make([][]float64, len(x))
		for i := range x {
			points[i] = slices.Clone(x[i])
			points[i][feature] += step
		}
		return f(points)
	}
	up := moved(1e-4)
	floats.Sub(up.Data, moved(-1e-4).Data)
	floats.Scale(1/2e-4, up.Data)
	return up
}

func TestMapsEqualThoseOfInputSpace(t *testing.T) {
	x := oracle.Noise(oracle.Random(1), 45, 4)
	y, labels := make([]float64, len(x)), make([]int, len(x))
	for i, row := range x {
		y[i] = row[0] + math.Sin(2*row[1]) + 0.5*math.Cos(float64(i))
		labels[i] = min(2, max(0, int(y[i]+1.5)))
	}
	for _, target := range []targets.Target{continuous(y), {Labels: labels, Classes: 3}} {
		for _, learner := range []learn.Learner{kernel.Learner{}, blend.Learner{}, net.Learner{Hidden: 2, Decay: new(0.1)}} {
			s := run(t, x, target, learner, validate.Folds{}, nil)
			maps, _, _ := s.maps(t)
			model, pattern, gradient := s.Result.Whole.Fit, maps[Pattern], maps[Weights]
			values, want := linearScores(model, x, x), make([]float64, 4)
			for j := range want {
				_, slope := stat.LinearRegression(values.Col(0), linalg.Wrap(45, 4, slices.Concat(x...)).Col(j), nil, false)
				oracle.Near(t, "pattern", []float64{pattern.At(0, j)}, []float64{slope}, 1e-7)
				if model.Terms != nil {
					oracle.Near(t, "gradient", gradient.Col(j), slopes(x, j, func(p [][]float64) *data.Matrix { return linearScores(model, p, x) }).ColMeans(), 1e-5)
				}
				want[j] = floats.Norm(slopes(x, j, func(p [][]float64) *data.Matrix { return model.Outputs(linearScores(model, p, x)) }).Data, 2) / math.Sqrt(45)
			}
			oracle.Near(t, "sensitivity", maps[Sensitivity].Row(0), want, 1e-5)
			if z := maps[Reproducibility]; !z.HasShape(target.Outputs(), 4) {
				t.Errorf("%T: Z map %v", learner, z)
			}
		}
	}
}

func TestImportanceHasMeanSquareOne(t *testing.T) {
	x := oracle.Noise(oracle.Random(2), 12, 900)
	for _, row := range x[1:] {
		row[5] = math.NaN()
	}
	s := run(t, x, continuous(x[1][100:112]), ridge.Learner{}, validate.Folds{}, nil)
	if maps, _, _ := s.maps(t); maps[Importance] != nil || maps[Sensitivity] != nil {
		t.Error("ridge has an importance or a sensitivity")
	}
	s.Result.Whole.Fit.Importance = linalg.Identity(12)
	want := make([]float64, 900)
	for j := range want {
		if j != 5 {
			want[j] = stat.StdDev(linalg.Wrap(12, 900, slices.Concat(x...)).Col(j), nil)
		}
	}
	floats.Scale(math.Sqrt(899)/floats.Norm(want, 2), want)
	maps, _, _ := s.maps(t)
	oracle.Near(t, "importance", maps[Importance].Row(0), want, 1e-9)
}

func TestLearningCurve(t *testing.T) {
	x := oracle.Noise(oracle.Random(3), 120, 150)
	labels, groups := make([]int, len(x)), make([]int, len(x))
	for i := range x {
		groups[i], labels[i] = i/2, min(i/2%4, 1)
		floats.AddConst(float64(labels[i]), x[i][:10])
	}
	s := run(t, x, targets.Target{Labels: labels, Classes: 2}, ridge.Learner{}, validate.Folds{}, groups)
	curve := oracle.Must(LearningCurve(t.Context(), s.Folds, s.learner, s.HeldOut))
	area := func(p Point) float64 {
		scores, _ := s.Target.Kind().Score(p.HeldOut)
		return *scores.AUC
	}
	if len(curve) != 4 || curve[0].Samples != 20 || curve[3].Samples != 80 || area(curve[0]) >= area(curve[3]) {
		t.Errorf("curve %+v", curve)
	}
	small, large := subset(s.Folds, s.Splits[0].Train, 0, 0.25), subset(s.Folds, s.Splits[0].Train, 0, 0.5)
	for _, i := range small {
		if !slices.Contains(large, i) || !slices.Contains(small, i^1) || slices.Contains(s.Splits[0].Test, i) {
			t.Fatalf("sample %d is not nested, is parted from its group, or is held out", i)
		}
	}
}

// untaught hides the final fit's settings, so that each half is tuned.
type untaught struct{ learn.Learner }

func (u untaught) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	problem.Like = nil
	return u.Learner.Fit(ctx, problem)
}

// Strong decay makes any two maps alike where a few directions hold most of the variance.
func TestHalvesThatAreNotTunedAgreeNoBetter(t *testing.T) {
	random := oracle.Random(3)
	x, y := oracle.Noise(random, manySamples, 300), make([]float64, manySamples)
	for i, row := range x {
		floats.Scale(5, row[:3])
		y[i] = row[0]/5 + random.NormFloat64()
	}
	_, got, _ := run(t, x, continuous(y), ridge.Learner{}, validate.Folds{}, nil).maps(t)
	_, tuned, _ := run(t, x, continuous(y), untaught{ridge.Learner{}}, validate.Folds{}, nil).maps(t)
	if got[0] > tuned[0]+0.02 || got[0] < tuned[0]-0.2 {
		t.Errorf("correlation %.3f, and %.3f of tuned halves", got[0], tuned[0])
	}
}

func TestALargeStudyWithARareClassHasItsWholeCurve(t *testing.T) {
	x, labels := oracle.Noise(oracle.Random(4), manySamples, 10), make([]int, manySamples)
	for i := range labels {
		labels[i] = i % 2
	}
	labels[0], labels[1], labels[2] = 2, 2, 2
	s := run(t, x, targets.Target{Labels: labels, Classes: 3}, ridge.Learner{}, validate.Folds{}, nil)
	curve := oracle.Must(LearningCurve(t.Context(), s.Folds, s.learner, s.HeldOut))
	if len(curve) != 4 || curve[0].Samples > 100 || curve[2].Samples > 350 {
		t.Errorf("%d points, the first of %d samples", len(curve), curve[0].Samples)
	}
}
