package net

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// wide is the ordinary network, with a weight for every feature, written plainly
// as the reference. Its parameters are each unit's bias and weights in turn.
type wide struct {
	x              *linalg.Matrix // scaled to a mean squared length of 1
	target         targets.Target
	units, outputs int
}

func newWide(x *linalg.Matrix, target targets.Target, units int) wide {
	w := wide{x: x.Clone(), target: target, units: units, outputs: target.Outputs()}
	floats.Scale(math.Sqrt(float64(x.Rows))/floats.Norm(x.Data, 2), w.x.Data)
	if target.Classes == 2 {
		w.outputs = 1
	}
	return w
}

func (w wide) hiddenAt(j int) int { return j * (1 + w.x.Cols) }
func (w wide) outputAt(o int) int { return w.hiddenAt(w.units) + o*(1+w.units) }

// run returns the outputs for a scaled sample, and their derivatives by θ. With
// two classes the first output is the constant 0.
func (w wide) run(theta, x []float64) (outputs []float64, jacobian *mat.Dense) {
	outputs, jacobian = make([]float64, w.target.Outputs()), mat.NewDense(w.target.Outputs(), len(theta), nil)
	for o := range w.outputs {
		out, row := w.outputAt(o), len(outputs)-w.outputs+o
		outputs[row] = theta[out]
		jacobian.Set(row, out, 1)
		for j := range w.units {
			in := w.hiddenAt(j)
			t := math.Tanh(theta[in] + floats.Dot(theta[in+1:in+1+len(x)], x))
			outputs[row] += theta[out+1+j] * t
			jacobian.Set(row, out+1+j, t)
			for f, v := range append([]float64{1}, x...) {
				jacobian.Set(row, in+f, theta[out+1+j]*(1-t*t)*v)
			}
		}
	}
	return outputs, jacobian
}

// loss returns that of sample i, with its gradient and Hessian by the outputs.
func (w wide) loss(i int, outputs []float64) (loss float64, slope []float64, hessian *mat.Dense) {
	slope, hessian = make([]float64, len(outputs)), mat.NewDense(len(outputs), len(outputs), nil)
	if !w.target.IsClass() {
		for o, v := range outputs {
			mean, sd := stat.PopMeanStdDev(w.target.Values.Col(o), nil)
			residual := v - (w.target.Values.At(i, o)-mean)/sd
			loss, slope[o] = loss+residual*residual, 2*residual
			hessian.Set(o, o, 2)
		}
		return loss, slope, hessian
	}
	for o, v := range outputs {
		slope[o] = math.Exp(v)
	}
	floats.Scale(1/floats.Sum(slope), slope)
	for a, p := range slope {
		floats.ScaleTo(hessian.RawRowView(a), -p, slope)
		hessian.Set(a, a, p*(1-p))
	}
	loss = -math.Log(slope[w.target.Labels[i]])
	slope[w.target.Labels[i]]--
	return loss, slope, hessian
}

func (w wide) cost(theta []float64, decay float64) (cost float64, gradient []float64) {
	cost, gradient = decay/2*floats.Dot(theta, theta), floats.ScaleTo(make([]float64, len(theta)), decay, theta)
	for i := range w.x.Rows {
		outputs, jacobian := w.run(theta, w.x.Row(i))
		loss, slope, _ := w.loss(i, outputs)
		cost += loss
		for o, s := range slope {
			floats.AddScaled(gradient, s, jacobian.RawRowView(o))
		}
	}
	return cost, gradient
}

func (w wide) effectiveParameters(theta []float64, decay float64) (sum float64) {
	total := mat.NewDense(len(theta), len(theta), nil)
	for i := range w.x.Rows {
		outputs, jacobian := w.run(theta, w.x.Row(i))
		_, _, hessian := w.loss(i, outputs)
		var term mat.Dense
		term.Product(jacobian.T(), hessian, jacobian)
		total.Add(total, &term)
	}
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(len(theta), total.RawMatrix().Data), false)
	for _, e := range eigen.Values(nil) {
		sum += e * e / ((e + decay) * (e + decay))
	}
	return sum
}

// lift maps parameters, or a gradient, from signal space to input space.
func (w wide) lift(n *network, theta []float64) (lifted []float64) {
	inputs := linalg.New(len(n.inputs.Energy), n.samples())
	n.inputs.Scores(inputs, linalg.Identity(inputs.Rows))
	axes := linalg.Mul(inputs, w.x)
	hidden, output := n.layers(theta)
	for j := range n.units {
		weights := make([]float64, w.x.Cols)
		for k := 1; k < axes.Rows; k++ {
			floats.AddScaled(weights, hidden.At(j, k)/floats.Norm(axes.Row(k), 2), axes.Row(k))
		}
		lifted = append(append(lifted, hidden.At(j, 0)), weights...)
	}
	return append(lifted, output.Data...)
}

// forEachCase runs check at random weights, on wide and on tall data.
func forEachCase(t *testing.T, check func(t *testing.T, s study, w wide, n *network, theta []float64)) {
	for _, kind := range kinds {
		for _, shape := range [][2]int{{12, 25}, {40, 4}} {
			t.Run(fmt.Sprint(kind, shape), func(t *testing.T) {
				s := simulate(1, shape[0], shape[1])
				problem := s.problem(kind)
				inputs, err := learn.NewInputs(t.Context(), problem.Gram)
				if err != nil {
					t.Fatal(err)
				}
				n := newNetwork(newTrainingSet(inputs, problem.Target), 3)
				check(t, s, newWide(s.x, problem.Target, 3), n, normal(rand.New(rand.NewPCG(2, 2)), 1, n.parameters()).Data)
			})
		}
	}
}

func TestCostEqualsFullWidth(t *testing.T) {
	forEachCase(t, func(t *testing.T, _ study, w wide, n *network, theta []float64) {
		gradient := make([]float64, len(theta))
		cost := n.cost(theta, gradient, 0.3)
		wantCost, wantGradient := w.cost(w.lift(n, theta), 0.3)
		assertClose(t, "cost", []float64{cost}, []float64{wantCost}, 1e-10)
		assertClose(t, "gradient", w.lift(n, gradient), wantGradient, 1e-10)
	})
}

func TestGradientEqualsFiniteDifferences(t *testing.T) {
	forEachCase(t, func(t *testing.T, _ study, _ wide, n *network, theta []float64) {
		gradient := make([]float64, len(theta))
		cost := func(theta []float64) float64 { return n.cost(theta, gradient, 0.3) }
		want := fd.Gradient(nil, cost, theta, &fd.Settings{Formula: fd.Central})
		cost(theta)
		assertClose(t, "gradient", gradient, want, 1e-7)
	})
}

func TestEffectiveParametersEqualFullWidth(t *testing.T) {
	forEachCase(t, func(t *testing.T, s study, w wide, n *network, theta []float64) {
		for _, decay := range []float64{1e-3, 2} {
			got, err := n.effectiveParameters(linalg.Gram(s.x), theta, decay)
			if err != nil {
				t.Fatal(err)
			}
			assertClose(t, "count", []float64{got}, []float64{w.effectiveParameters(w.lift(n, theta), decay)}, 1e-8)
		}
	})
}

func TestFitPredictsAsFullWidth(t *testing.T) {
	forEachCase(t, func(t *testing.T, s study, w wide, n *network, theta []float64) {
		fresh := simulate(9, 5, s.x.Cols).x
		got := optimum{network: n, theta: theta}.asFit().PredictFold([]gram.Fold{{Products: linalg.MulT(fresh, s.x)}})
		floats.Scale(w.x.At(0, 0)/s.x.At(0, 0), fresh.Data)
		for i := range fresh.Rows {
			want, _ := w.run(w.lift(n, theta), fresh.Row(i))
			if !w.target.IsClass() {
				for o := range want {
					mean, sd := stat.PopMeanStdDev(w.target.Values.Col(o), nil)
					got.Set(i, o, (got.At(i, o)-mean)/sd)
				}
			}
			assertClose(t, "outputs", got.Row(i), want, 1e-9)
		}
	})
}

func TestManySamplesReachFullWidthOptimum(t *testing.T) {
	s := simulate(1, manySamples, 100)
	problem := s.problem("one number")
	fit, w := mustFit(t, Learner{Decay: new(1.0)}, problem), newWide(s.x, problem.Target, 3)
	mean, spread := stat.PopMeanStdDev(problem.Target.Values.Col(0), nil)
	maps := linalg.Mul(fit.Dual, s.x)
	floats.Scale(s.x.At(0, 0)/w.x.At(0, 0), maps.Data)
	var theta []float64
	for j, bias := range fit.Head.HiddenBias {
		theta = append(append(theta, bias), maps.Row(j)...)
	}
	theta = append(append(theta, fit.Head.Intercept[0]-mean), fit.Head.Weights.Data...)
	floats.Scale(1/spread, theta[w.outputAt(0):])
	if _, gradient := w.cost(theta, 1); !(floats.Norm(gradient, math.Inf(1)) < 1e-4) {
		t.Errorf("the gradient in input space is still %g", floats.Norm(gradient, math.Inf(1)))
	}
	assertClose(t, "count", []float64{fit.EffectiveParameters}, []float64{w.effectiveParameters(theta, 1)}, 1e-8)
}

func TestFitReachesFullWidthOptimum(t *testing.T) {
	forEachCase(t, func(t *testing.T, _ study, w wide, n *network, _ []float64) {
		best, err := newTrainer(n.trainingSet, n.units, 1).fit(t.Context(), 0.05)
		if err != nil {
			t.Fatal(err)
		}
		theta := w.lift(n, best.theta)
		_, gradient := w.cost(theta, 0.05)
		if steepest := max(slices.Max(gradient), -slices.Min(gradient)); !(steepest < 1e-4) {
			t.Errorf("the gradient in input space is still %g", steepest)
		}
	})
}
