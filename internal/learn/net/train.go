package net

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// Training walks down a ladder of decays, two rungs to a factor of ten, each
// fit starting from the one before.
const (
	tunedRungs  = 11   // from 10 to 1e-4
	higherRungs = 4    // above 10, tried while the strongest decay is the best
	allRungs    = 19   // from 10 to leastDecay
	leastDecay  = 1e-8 // as good as none
)

func rung(k int) float64 { return math.Pow(10, 1-float64(k)/2) }

// trainer is a network on its way down the ladder.
type trainer struct {
	*network
	theta   []float64
	reached float64   // the cost at theta
	start   []float64 // weights that break every symmetry between the units
}

// optimum is a fully trained network.
type optimum struct {
	*network
	theta     []float64
	decay     float64
	effective float64 // NaN until counted
}

// shape is the size of a network's layers.
type shape struct {
	components int // the leading ones that are its inputs; 0 for all of signal space
	units      int
}

func (s shape) newTrainer(inputs *learn.Inputs, target targets.Target, seed uint64) *trainer {
	set := newTrainingSet(inputs, target)
	if s.components > 0 && inputs.Components() > 0 {
		set.inputs, set.leading = inputs.Leading(leadingVariances(inputs, s.components)), true
	}
	return newTrainer(set, s.units, seed)
}

// leadingVariances returns those that the first k components get as inputs, or all if there are fewer.
// Each counts by the share of its variance that is above the next component's. So those that stand out
// count alike, and any that are noise hardly do.
func leadingVariances(inputs *learn.Inputs, k int) []float64 {
	// Small inputs make steep units costly, so that the network bends as gently as it can.
	const total, least = 1.0 / 32, 1e-6
	energy, next := inputs.Energy[1:1+inputs.Components()], 0.0
	if k < len(energy) {
		energy, next = energy[:k], energy[k]
	}
	variances := make([]float64, len(energy))
	for j := range variances {
		variances[j] = max(1-next/energy[j], least)
	}
	floats.Scale(total/floats.Sum(variances), variances)
	return variances
}

func newTrainer(set *trainingSet, units int, seed uint64) *trainer {
	n := newNetwork(set, units)
	return &trainer{network: n, theta: make([]float64, n.parameters()), start: n.randomStart(seed)}
}

// fit walks down to the decay as tuning does, so that a tuned decay, when given
// again, yields the same network.
func (t *trainer) fit(ctx context.Context, decay float64) (optimum, error) {
	if err := t.walk(ctx, decay); err != nil {
		return optimum{}, err
	}
	return t.settle(ctx, t.theta, decay)
}

// walk trains roughly at each rung above the decay, and then at the decay.
func (t *trainer) walk(ctx context.Context, decay float64) error {
	for k := 0; k < allRungs && rung(k) > 1.01*decay; k++ {
		if err := t.advance(ctx, rung(k)); err != nil {
			return err
		}
	}
	return t.advance(ctx, decay)
}

// advance trains roughly at the next decay. Strong decay leaves units at zero or
// equal to each other, and no gradient leads away from either. So dead units
// start afresh and the others are nudged apart, gently enough to raise the cost
// by only a small part of itself.
func (t *trainer) advance(ctx context.Context, decay float64) (err error) {
	const faint, nudge = 0.01, 0.1
	hidden, output := t.layers(t.theta)
	startHidden, startOutput := t.layers(t.start)
	for j, influence := range t.influences(t.theta) {
		share := nudge * math.Sqrt(t.reached/float64(t.samples()))
		if influence < faint {
			share = 1
		}
		floats.AddScaled(hidden.Row(j), share, startHidden.Row(j))
		for o := range output.Rows {
			output.Row(o)[1+j] += share * startOutput.At(o, 1+j)
		}
	}
	t.reached, err = t.descend(ctx, t.theta, decay, rough)
	return err
}

// settle returns the optimum that is reached from the given weights.
func (n *network) settle(ctx context.Context, from []float64, decay float64) (optimum, error) {
	theta := slices.Clone(from)
	if _, err := n.descend(ctx, theta, decay, exact); err != nil {
		return optimum{}, err
	}
	return optimum{network: n, theta: theta, decay: decay, effective: math.NaN()}, nil
}

// randomStart points each hidden unit along a random mix of the targets' ridge
// solutions and the leading components. Nothing is drawn per sample, so their
// order does not matter.
func (n *network) randomStart(seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0x6e6574))
	theta := make([]float64, n.parameters())
	hidden, output := n.layers(theta)
	for i := range output.Data {
		output.Data[i] = random.NormFloat64() / math.Sqrt(float64(len(output.Data)))
	}
	for j := range n.units {
		hidden.Set(j, 0, random.NormFloat64()/2)
	}
	energy := n.inputs.Energy
	byTarget := linalg.New(n.targets.Rows, len(energy))
	n.inputs.Slopes(byTarget, n.targets)
	ridge := linalg.TMul(learn.WithoutBias(output), byTarget)
	for k := 1; k < len(energy); k++ {
		size := 0.0
		if k <= n.inputs.Components() {
			size = math.Sqrt(float64(n.samples())) * energy[k] / math.Pow(energy[1], 1.5)
			size = math.Copysign(size, n.orientation(n.inputs.Component(k-1)))
		}
		for j := range n.units {
			hidden.Set(j, k, ridge.At(j, k)/(energy[k]+1)+size*random.NormFloat64())
		}
	}
	for j := range n.units {
		weights, square := hidden.Row(j)[1:], 0.0
		for k, w := range weights {
			square += w * w * energy[1+k]
		}
		// tanh bends where its input has unit spread.
		floats.Scale(math.Sqrt(float64(n.samples())/square), weights)
	}
	return theta
}
