package subspace

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
	"example.org/sigspace/internal/simulate"
	"example.org/sigspace/internal/targets"
)

// marginal draws a feature's value, with mean 0 and variance 1.
type marginal struct {
	name string
	draw func(*rand.Rand) float64
}

var marginals = []marginal{
	{"normal", (*rand.Rand).NormFloat64},
	{"exponential", func(r *rand.Rand) float64 { return r.ExpFloat64() - 1 }},
	{"lognormal", func(r *rand.Rand) float64 {
		return (math.Exp(r.NormFloat64()) - math.SqrtE) / math.Sqrt(math.E*(math.E-1))
	}},
}

// planted is a target that depends on so many coordinates z, and on normal noise e.
type planted struct {
	name               string
	dimension, classes int
	of                 func(z []float64, e float64) float64
}

func one(holds bool) float64 { return float64(data.Count([]bool{holds})) }

var plantedTargets = []planted{
	{"noise", 0, 0, func(_ []float64, e float64) float64 { return e }},
	{"linear", 1, 0, func(z []float64, e float64) float64 { return z[0] + e/3 }},
	{"exact", 1, 0, func(z []float64, _ float64) float64 { return math.Tanh(z[0]) }},
	{"square", 1, 0, func(z []float64, e float64) float64 { return z[0]*z[0] + e/3 }},
	{"sine", 1, 0, func(z []float64, e float64) float64 { return math.Sin(2*z[0]) + e/5 }},
	{"product", 2, 0, func(z []float64, e float64) float64 { return z[0]*z[1] + e/5 }},
	{"spread", 2, 0, func(z []float64, e float64) float64 { return z[0] + math.Exp(z[1]/2)*e/2 }},
	{"faint", 2, 0, func(z []float64, e float64) float64 { return z[0] + z[1]*z[1]/10 + e/2 }},
	{"weak", 2, 0, func(z []float64, e float64) float64 { return z[0]/4 + z[1]*z[1]/8 + e }},
	{"sum", 3, 0, func(z []float64, e float64) float64 { return z[0] + z[1]*z[2] + e/5 }},
	{"thirds", 1, 3, func(z []float64, e float64) float64 { return one(z[0]+e/5 > -0.4) + one(z[0]+e/5 > 0.4) }},
	{"quadrants", 2, 4, func(z []float64, _ float64) float64 { return one(z[0] > 0) + 2*one(z[1] > 0) }},
	{"coin", 0, 2, func(_ []float64, e float64) float64 { return one(e > 0.5) }},
	{"halfspace", 1, 2, func(z []float64, _ float64) float64 { return one(z[0] > 0) }},
	{"overlap", 1, 2, func(z []float64, e float64) float64 { return one(z[0]+e/2 > 0.3) }},
	{"slab", 1, 2, func(z []float64, _ float64) float64 { return one(math.Abs(z[0]) < 0.6) }},
	{"bands", 1, 2, func(z []float64, e float64) float64 { return one(math.Sin(2.5*z[0])+e/3 > 0) }},
	{"wedge", 2, 2, func(z []float64, _ float64) float64 { return one(max(z[0], z[1]) < 0.4) }},
	{"corner", 3, 2, func(z []float64, _ float64) float64 { return one(max(z[0], z[1], z[2]) < 0.7) }},
}

// draw returns a problem, and the directions that were planted in it at random.
func (p planted) draw(seed, samples, features int, m marginal) (Problem, simulate.Drawn) {
	random := oracle.Random(seed)
	frame, x, y := linalg.New(max(1, p.dimension), features), linalg.New(samples, features), linalg.New(samples, 1)
	for i := range frame.Data {
		frame.Data[i] = random.NormFloat64()
	}
	for i := range x.Data {
		x.Data[i] = m.draw(random)
	}
	z, target := linalg.MulT(x, frame.Orthonormalise()), targets.Target{Classes: p.classes}
	for i := range samples {
		if y.Data[i] = p.of(z.Row(i), random.NormFloat64()); p.classes > 0 {
			target.Labels = append(target.Labels, int(y.Data[i]))
		}
	}
	if p.classes == 0 {
		target.Values, target.Names = y, []string{"y"}
	}
	all := learn.Features{Source: data.MatrixRows(x), Rows: data.Indices(samples), Origin: make([]float64, features)}
	return Problem{Features: all, Target: target}, simulate.Drawn{Relevant: frame}
}

func (p planted) methods() []Method {
	if p.classes == 2 {
		return []Method{Refined, Moments}
	}
	return []Method{Moments}
}

func plantedTarget(name string) planted {
	return plantedTargets[slices.IndexFunc(plantedTargets, func(p planted) bool { return p.name == name })]
}

func TestSkewedInputsAddNoDirections(t *testing.T) {
	for seed, m := range marginals {
		for _, name := range []string{"noise", "linear", "exact", "product", "sum", "thirds", "halfspace", "slab"} {
			p := plantedTarget(name)
			problem, drawn := p.draw(seed, 1500, 8, m)
			methods := p.methods()
			if p.classes == 2 {
				methods = append(methods, Slices)
			}
			for _, method := range methods {
				found := oracle.Must(Find(t.Context(), problem, Settings{Method: method}))
				if found.Basis.Rows != p.dimension || p.dimension > 0 && drawn.Angle(found.Basis) > 15 {
					t.Errorf("%s of %s inputs by %s: dimension %d at %.0f°, want %d", name, m.name, method, found.Basis.Rows, drawn.Angle(found.Basis), p.dimension)
				}
			}
		}
	}
}

// Copies of a sample are no evidence for a direction that fits its noise.
func TestDirectionsMustHoldInNewGroups(t *testing.T) {
	const groups, copies = 150, 12
	for seed := range 3 {
		p := plantedTarget("overlap")
		problem, _ := p.draw(seed, groups, 6, marginals[1])
		for i := range groups * copies {
			problem.Groups = append(problem.Groups, i/copies)
		}
		problem.Source, problem.Rows = data.Choose(problem.Source, problem.Groups), data.Indices(groups*copies)
		problem.Target.Labels = data.Pick(problem.Target.Labels, problem.Groups)
		for _, method := range p.methods() {
			if found := oracle.Must(Find(t.Context(), problem, Settings{Method: method})); found.Basis.Rows != 1 {
				t.Errorf("seed %d, %s: dimension %d", seed, method, found.Basis.Rows)
			}
		}
	}
}

func TestAProbesGradientIsThatOfItsLoss(t *testing.T) {
	for _, name := range []string{"wedge", "quadrants"} {
		problem, _ := plantedTarget(name).draw(1, 300, 5, marginals[1])
		s := probeSamples{oracle.Must(whiten(t.Context(), problem)).cloud, problem.Target.Labels, data.Indices(300)[7:]}
		p := newProbe(linalg.Identity(5).RowRange(0, 2), problem.Target.Classes, 0)
		x := oracle.Noise(oracle.Random(2), 1, len(p.parameters()))[0]
		loss := func(x []float64) (sum float64) { // sample by sample
			p := p.over(x)
			for _, i := range s.rows {
				terms := []float64{1, 0, 0}
				for j, v := range s.row(i) {
					floats.AddScaled(terms[1:], float64(v), p.directions.Col(j))
				}
				for _, weights := range data.MatrixRows(p.hidden) {
					terms = append(terms, math.Hypot(1, floats.Dot(weights, terms[:3]))-unitMean)
				}
				outputs := make([]float64, problem.Target.Classes-p.head.Rows)
				for _, weights := range data.MatrixRows(p.head) {
					outputs = append(outputs, floats.Dot(weights, terms))
				}
				sum += floats.LogSumExp(outputs) - outputs[s.labels[i]]
			}
			return sum
		}
		got, want := make([]float64, len(x)), fd.Gradient(nil, loss, x, &fd.Settings{Formula: fd.Central})
		total := newProbePass(p, s).addGradient(p.over(x), p.over(got), nil)
		if math.Abs(total/loss(x)-1) > 1e-5 || floats.Distance(got, want, 2) > 1e-5*floats.Norm(want, 2) {
			t.Errorf("%s: loss %g with gradient %v, want %g with %v", name, total, got, loss(x), want)
		}
		if turned := oracle.Must(p.over(x).narrowed(s, 2)); math.Abs(loss(turned.parameters())/loss(x)-1) > 1e-9 {
			t.Errorf("%s: keeping all directions changes the loss", name)
		}
	}
}

// BenchmarkDimension measures how often the planted dimension is found, and how nearly its directions.
func BenchmarkDimension(b *testing.B) {
	for _, size := range [][2]int{{400, 8}, {2000, 10}, {5000, 30}, {50_000, 20}} {
		for _, m := range marginals {
			for _, p := range plantedTargets {
				for _, method := range p.methods() {
					b.Run(fmt.Sprintf("%dx%d/%s/%s/%s", size[0], size[1], m.name, p.name, method), func(b *testing.B) {
						var right, dimensions, angles []float64
						for seed := 0; b.Loop(); seed++ {
							b.StopTimer()
							problem, drawn := p.draw(seed, size[0], size[1], m)
							b.StartTimer()
							found := oracle.Must(Find(b.Context(), problem, Settings{Method: method}))
							right, dimensions = append(right, one(found.Basis.Rows == p.dimension)), append(dimensions, float64(found.Basis.Rows))
							angles = append(angles, drawn.Angle(found.Basis))
						}
						b.ReportMetric(100*stat.Mean(right, nil), "%right")
						b.ReportMetric(stat.Mean(dimensions, nil), "dimension")
						b.ReportMetric(linalg.Median(angles), "degrees")
					})
				}
			}
		}
	}
}
