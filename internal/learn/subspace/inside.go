package subspace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/targets"
)

const (
	mostDegree = 6
	mostTerms  = 100 // a step of the fit costs their square for each sample
	// classReach is the range for classes, in spreads from the mean. High powers of
	// a heavy tail would give a few samples log odds that stall the fit.
	classReach = 3
)

// Polynomial predicts from a few coordinates, whatever the shape of the target
// in them. Its terms are products of Hermite polynomials of the standardised
// coordinates, so that they are of like size and nearly uncorrelated.
type Polynomial struct {
	Axes   []Axis `json:"axes"`
	Degree int    `json:"degree"`
	// Weights has a row for each output and a column for each term, by rising
	// degree. For a class it gives the log odds against all the others.
	Weights [][]float64 `json:"weights"`
	Classes bool        `json:"classes"`
}

// Axis describes a coordinate of the training samples. Outside Low to High only
// the linear term goes on growing, since the others would explode.
type Axis struct {
	Mean   float64 `json:"mean"`
	Spread float64 `json:"spread"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// outputs returns the targets' values, or each class's log probability plus a constant.
func (p *Polynomial) outputs(coordinates []float64) []float64 {
	terms, outputs := make([]float64, len(p.Weights[0])), make([]float64, len(p.Weights))
	newExpansion(p.Axes, p.Degree).fill(terms, coordinates)
	for k, weights := range p.Weights {
		outputs[k] = floats.Dot(weights, terms)
		if p.Classes {
			outputs[k] = -logOnePlusExp(-outputs[k])
		}
	}
	return outputs
}

func (p *Polynomial) consistent(dimension, outputs int) bool {
	return len(p.Axes) == dimension && len(p.Weights) == outputs && outputs > 0 &&
		p.Degree >= 1 && p.Degree <= highestDegree(dimension, mostTerms) &&
		!slices.ContainsFunc(p.Axes, func(a Axis) bool { return a.Spread <= 0 }) &&
		!slices.ContainsFunc(p.Weights, func(w []float64) bool { return len(w) != countTerms(dimension, p.Degree) })
}

// learnRule returns the predictor of the methods that leave the moments' subspace as it is.
func learnRule(ctx context.Context, settings Settings, coordinates *data.Matrix, target targets.Target, groups []int) (rule Rule, err error) {
	if settings.Method == Slices {
		rule.Tree, err = learnSlices(ctx, coordinates, target.Labels, groups, settings.Seed)
	} else {
		rule.Polynomial, err = learnInside(ctx, coordinates, target)
	}
	return rule, err
}

// learnInside learns the target from coordinates, samples × dimension.
func learnInside(ctx context.Context, coordinates *data.Matrix, target targets.Target) (*Polynomial, error) {
	p := &Polynomial{
		Degree:  highestDegree(coordinates.Cols, min(mostTerms, coordinates.Rows/2)),
		Classes: target.IsClass(),
		Weights: make([][]float64, target.Outputs()),
	}
	for j := range coordinates.Cols {
		axis := newAxis(coordinates.Col(j))
		if p.Classes {
			axis.Low, axis.High = max(axis.Low, axis.Mean-classReach*axis.Spread), min(axis.High, axis.Mean+classReach*axis.Spread)
		}
		p.Axes = append(p.Axes, axis)
	}
	for k := len(p.Weights) - 1; k >= 0; k-- {
		var err error
		switch fit := newTermFit(newExpansion(p.Axes, p.Degree), coordinates); {
		case !p.Classes:
			p.Weights[k], err = fit.continuous(ctx, target.Values.Col(k))
		case target.Classes == 2 && k == 0:
			p.Weights[0] = floats.ScaleTo(fit.weights, -1, p.Weights[1])
		default:
			p.Weights[k], err = fit.class(ctx, target.Labels, k)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func newAxis(values []float64) Axis {
	axis := Axis{Mean: values[0], Spread: 1, Low: floats.Min(values), High: floats.Max(values)}
	if axis.Low < axis.High {
		axis.Mean, axis.Spread = stat.PopMeanStdDev(values, nil)
	}
	return axis
}

func (a Axis) standard(v float64) float64 { return (v - a.Mean) / a.Spread }

func countTerms(dimension, degree int) int { return combin.Binomial(dimension+degree, degree) }

// highestDegree is the highest with no more than so many terms, and at least 1.
func highestDegree(dimension, terms int) int {
	degree := 1
	for degree < mostDegree && countTerms(dimension, degree+1) <= terms {
		degree++
	}
	return degree
}

// term is an earlier term, its parent, times a Hermite polynomial of an axis
// that comes after all of the parent's.
type term struct{ parent, axis, power, degree int }

// expansion computes the terms of a polynomial, in scratch memory of its own.
type expansion struct {
	axes    []Axis
	terms   []term // the constant, one for each axis, then by rising degree
	hermite [][mostDegree + 1]float64
}

func newExpansion(axes []Axis, degree int) *expansion {
	terms := append(make([]term, 0, countTerms(len(axes), degree)), term{axis: -1})
	for g := 1; g <= degree; g++ {
		for t, parent := range terms {
			for axis := parent.axis + 1; axis < len(axes); axis++ {
				terms = append(terms, term{parent: t, axis: axis, power: g - parent.degree, degree: g})
			}
		}
	}
	return &expansion{axes: axes, terms: terms, hermite: make([][mostDegree + 1]float64, len(axes))}
}

func (e *expansion) fill(values, coordinates []float64) {
	for j, axis := range e.axes {
		h, z := &e.hermite[j], axis.standard(min(max(coordinates[j], axis.Low), axis.High))
		h[0], h[1] = 1, z
		for g := 2; g <= mostDegree; g++ {
			h[g] = z*h[g-1] - float64(g-1)*h[g-2]
		}
		for g := range h {
			h[g] *= hermiteScale[g]
		}
	}
	values[0] = 1
	for t, term := range e.terms[1:] {
		values[1+t] = values[term.parent] * e.hermite[term.axis][term.power]
	}
	for j, axis := range e.axes {
		values[1+j] = axis.standard(coordinates[j])
	}
}

// hermiteScale is 1/√g!, which gives each polynomial unit variance on normal values.
var hermiteScale = func() (scale [mostDegree + 1]float64) {
	for g := range scale {
		scale[g] = 1 / math.Sqrt(math.Gamma(float64(g+1)))
	}
	return scale
}()

func logOnePlusExp(v float64) float64 { return max(v, 0) + math.Log1p(math.Exp(-math.Abs(v))) }
