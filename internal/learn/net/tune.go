package net

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
)

// A network on the leading components starts with enough units for a product or a ring, and may double them.
const leadingUnits, mostUnits = 8, 32

// choice is a network and a decay, with what they gave each sample when held out.
type choice struct {
	shape
	decay float64
	heldOutputs
	losses []float64
	trials []data.Trial // all that tuning tried
}

func (c choice) loss() float64 { return floats.Sum(c.losses) }

// tuner tries networks on the same inner folds.
type tuner struct {
	innerFolds
	trials []data.Trial
}

// tune returns the plain network at its best decay, or one on the leading components.
func (l Learner) tune(ctx context.Context, problem learn.Problem) (choice, error) {
	if problem.Gram.Rows < 2 {
		return choice{shape: l.shape(problem.Target.Classes), decay: rung(0)}, nil // nothing can be held out
	}
	inner, err := newInnerFolds(ctx, problem)
	if err != nil {
		return choice{}, err
	}
	t := &tuner{innerFolds: inner}
	best, err := t.tuneDecay(ctx, l.shape(problem.Target.Classes))
	if err == nil && l.Components == 0 {
		best, err = t.challenge(ctx, l, best)
	} else if err == nil {
		best, err = t.grow(ctx, l, best)
	}
	for i, trial := range t.trials {
		t.trials[i].Chosen = shape{trial.Components, trial.Hidden} == best.shape && trial.Decay == best.decay
	}
	best.trials = t.trials
	return best, err
}

// challenge sets networks on the leading components against the plain one, if there are signs of
// a curved rule. The plain one fits the noise of the faint components before it finds such a rule.
func (t *tuner) challenge(ctx context.Context, l Learner, plain choice) (choice, error) {
	components, err := t.screen(ctx)
	if err != nil || components == 0 {
		return plain, err
	}
	best, err := t.tuneDecay(ctx, shape{components, cmp.Or(l.Hidden, unitsFor(components, t.problem.Target.Classes))})
	// Near the most components that it holds, the screen cannot tell whether more would help.
	for more := 2*components > t.largest(2).components; err == nil && more && best.components < t.components(); {
		best, more, err = t.enlarge(ctx, best, shape{min(2*best.components, t.components()), best.units})
	}
	if err != nil || !t.unseats(best, plain) {
		return plain, err
	}
	return t.grow(ctx, l, best)
}

// unseats reports that a network on the leading components should replace the plain one. It has had
// more tries and ignores the faint components, so the more the plain one explains, the more it
// must gain, unless its lead is beyond doubt. Among few groups some try fits even noise, so a
// slight lead also has to be far likelier than no fit at all.
func (t *tuner) unseats(leading, plain choice) bool {
	const leastDeviance = 8
	samples := len(leading.losses)
	cases := math.Sqrt(float64(samples * len(folds.Units(samples, t.problem.Groups)))) // as a group's samples are partly alike
	likely := cases*math.Log(lossOfMean(t.problem.Target)/leading.loss()) > leastDeviance
	losses := softenedLosses(plain.heldOutputs, t.problem.Target)
	left := floats.Sum(losses)
	explained := max(0, 1-left/lossOfMean(t.problem.Target))
	z := lead(leading.losses, losses, t.problem.Groups)
	return z > certainLead || z > slightLead && likely && leading.loss() < (1-explained/2)*left
}

// grow doubles the units for as long as that pays, and leaves two samples for each weight.
func (t *tuner) grow(ctx context.Context, l Learner, best choice) (_ choice, err error) {
	for more := l.Hidden == 0; err == nil && more && best.units < mostUnits && 4*best.units*(best.components+2) <= t.problem.Gram.Rows; {
		best, more, err = t.enlarge(ctx, best, shape{best.components, 2 * best.units})
	}
	return best, err
}

// enlarge takes a larger network in place of the best if it saves a twentieth of the loss.
func (t *tuner) enlarge(ctx context.Context, best choice, larger shape) (_ choice, taken bool, err error) {
	c, err := t.tuneDecay(ctx, larger)
	if err == nil && c.loss() < 0.95*best.loss() {
		return c, true, nil
	}
	return best, false, err
}

// tuneDecay returns the decay with the least held-out loss; of equals, the first that it tries.
func (t *tuner) tuneDecay(ctx context.Context, s shape) (best choice, err error) {
	target, unfitted, leading := t.problem.Target, lossOfMean(t.problem.Target), s.components > 0
	try := func(trainers learn.Descents[*trainer], decay float64) (float64, error) {
		held, err := heldOut(ctx, trainers, func(t *trainer) error { return t.advance(ctx, decay) })
		if err != nil {
			return 0, err
		}
		c, margin := choice{shape: s, decay: decay, heldOutputs: held, losses: losses(held.outputs, target)}, 0.0
		if leading {
			// Weak decays look better after these short descents than at their optimum, where
			// spare units chase single samples. So each must earn its place.
			c.losses = softenedLosses(held, target)
			margin = max(0, min(c.loss(), unfitted-c.loss())) / 10
		}
		t.trials = append(t.trials, data.Trial{Decay: decay, Components: s.components, Hidden: s.units, Error: stat.Mean(c.losses, nil)})
		if best.losses == nil || c.loss()+margin < best.loss() || math.IsNaN(best.loss()) {
			best = c
		}
		return c.loss(), nil
	}
	// With many samples even the first rung fits well, so the fall is measured from no fit at all.
	curve, trainers := []float64{unfitted}, t.start(s)
	for k := 0; k < tunedRungs && !learn.Overfitting(curve); k++ {
		loss, err := try(trainers, rung(k))
		if err != nil {
			return choice{}, err
		}
		curve = append(curve, loss)
		if leading && best.loss() < 0.8*unfitted && best.decay >= rung(k-2) { // no faint component is left to find
			break
		}
	}
	// Above the ladder each decay starts afresh, as it does when it is given.
	for k := 0; k > -higherRungs && best.decay == rung(k) && best.loss() < unfitted; k-- {
		if _, err := try(t.start(s), rung(k-1)); err != nil {
			return choice{}, err
		}
	}
	return best, nil
}

const slightLead, certainLead = 0.5, 3

// lead returns how far the samples' losses a are below b, in standard errors among the groups.
func lead(a, b []float64, groups []int) float64 {
	gains := learn.UnitGains(a, b, groups)
	mean, spread := stat.MeanStdDev(gains, nil)
	return mean / stat.StdErr(spread, float64(len(gains)))
}
