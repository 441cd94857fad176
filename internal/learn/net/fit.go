package net

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	deadInfluence = 1e-5  // below it a unit's weights are what the descent left over
	sameCosine    = 0.999 // above it two units' maps look the same
)

// head states what follows the linear scores, in the units of the original targets.
func (n *network) head(theta []float64) learn.Head {
	hidden, output := n.layers(theta)
	output = output.Clone()
	for o := range output.Rows {
		floats.Scale(n.spread[o], output.Row(o))
		output.Row(o)[0] += n.mean[o]
	}
	if _, two := n.link.(logistic); two {
		output = linalg.Stack(linalg.New(1, output.Cols), output)
	}
	return learn.Head{HiddenBias: hidden.Col(0), Weights: learn.WithoutBias(output).Clone(), Intercept: output.Col(0)}
}

// asFit returns the fit with its units in order, named and annotated.
func (o optimum) asFit() *learn.Fit {
	theta, alive := o.arrange(o.theta)
	hidden, _ := o.layers(theta)
	fit := &learn.Fit{Dual: o.inputs.Dual(hidden), Head: o.head(theta), Decay: o.decay, EffectiveParameters: o.effective}
	for j := range o.units {
		fit.HiddenUnits = append(fit.HiddenUnits, fmt.Sprintf("unit_%d", j+1))
	}
	for _, names := range coinciding(learn.WithoutBias(hidden).RowRange(0, alive), fit.HiddenUnits) {
		fit.Notes = append(fit.Notes, fmt.Sprintf("Hidden units coincide at this decay: %s have the same map.", strings.Join(names, ", ")))
	}
	if alive < o.units {
		fit.Notes = append(fit.Notes, fmt.Sprintf("Hidden units are dead at this decay, with no effect and an empty map: %s.", strings.Join(fit.HiddenUnits[alive:], ", ")))
	}
	if !o.countable() {
		fit.Notes = append(fit.Notes, "The effective parameters were not counted: there are too many samples and outputs.")
	}
	return fit
}

// withoutDead returns the network less its dead units, but with at least one.
func (o optimum) withoutDead() optimum {
	theta, alive := o.arrange(o.theta)
	hidden, output := o.layers(theta)
	o.network = newNetwork(o.trainingSet, max(1, alive))
	o.theta = slices.Concat(hidden.RowRange(0, o.units).Clone().Data, output.View(0, output.Rows, 0, 1+o.units).Clone().Data)
	return o
}

// influences returns the spread of what each hidden unit adds to the outputs.
func (n *network) influences(theta []float64) []float64 {
	n.forward(theta)
	_, output := n.layers(theta)
	influences := make([]float64, n.units)
	for j := range influences {
		influences[j] = floats.Norm(output.Col(1+j), 2) * stat.PopStdDev(n.activity.Row(1+j), nil)
	}
	return influences
}

// arrange returns the same network with its units in the order and with the signs
// that Learner documents. The dead ones come last, with their weights cleared.
func (n *network) arrange(theta []float64) (arranged []float64, alive int) {
	influences, order := n.influences(theta), data.Indices(n.units)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(influences[b], influences[a]) })

	arranged = slices.Clone(theta)
	hidden, output := n.layers(theta)
	toHidden, toOutput := n.layers(arranged)
	for to, from := range order {
		effects := output.Col(1 + from)
		sign := math.Copysign(1, floats.Max(effects)+floats.Min(effects))
		floats.ScaleTo(toHidden.Row(to), sign, hidden.Row(from))
		for o, effect := range effects {
			toOutput.Set(o, 1+to, sign*effect)
		}
		if influences[from] > deadInfluence {
			alive++
		} else {
			clear(toHidden.Row(to)[1:])
		}
	}
	return arranged, alive
}

// coinciding returns the names of each set of units whose weights are parallel.
func coinciding(weights *linalg.Matrix, names []string) (sets [][]string) {
	products, taken := linalg.Gram(weights), make([]bool, weights.Rows)
	for j := range weights.Rows {
		set := []string{names[j]}
		for k := j + 1; k < weights.Rows && !taken[j]; k++ {
			if !taken[k] && math.Abs(products.At(j, k)) > sameCosine*math.Sqrt(products.At(j, j)*products.At(k, k)) {
				set, taken[k] = append(set, names[k]), true
			}
		}
		if len(set) > 1 {
			sets = append(sets, set)
		}
	}
	return sets
}
