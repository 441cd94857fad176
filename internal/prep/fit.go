package prep

import (
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// Fit learns from the listed samples of a set that Fixed returned. It leaves out
// the features that too few of them have. Without a learned step it returns nil.
func (c Chain) Fit(ctx context.Context, set *data.Set, train []int, target targets.Target) (*Fitted, error) {
	fitted, err := c.FitMany(ctx, set, train, []targets.Target{target})
	if err != nil {
		return nil, err
	}
	return fitted[0], nil
}

// FitMany is Fit for each of the targets. They share the steps before top, and
// one pass over the data for its scores.
func (c Chain) FitMany(ctx context.Context, set *data.Set, train []int, all []targets.Target) ([]*Fitted, error) {
	_, steps := before(c.steps, step.learned)
	if len(steps) == 0 || len(all) == 0 {
		return make([]*Fitted, len(all)), nil
	}
	return c.training(set, train).fit(ctx, Fitted{Features: set.Space.Features}, slices.Clone(steps), 0, train, all)
}

func (c Chain) training(set *data.Set, train []int) *work {
	w := newWork(set, nil)
	w.Sheet, w.leastPresent = nil, c.LeastPresent(len(train))
	w.keep(train)
	return w
}

// fit learns steps[from:] and adds them to those that are done. The steps before
// from are fitted but not yet applied to w, which happens only if a later one needs it.
func (w *work) fit(ctx context.Context, done Fitted, steps []step, from int, train []int, all []targets.Target) ([]*Fitted, error) {
	applied := 0
	for k := from; k < len(steps); k++ {
		s, learnt := steps[k], Stage{Step: Chain{[]step{steps[k]}}}
		if s.learned() {
			if err := w.run(ctx, steps[applied:k]); err != nil {
				return nil, err
			}
			applied = k
			if s.supervised() {
				return w.branch(ctx, done, steps[k:], train, all)
			}
			if err := w.measure(ctx, &learnt, s); err != nil {
				return nil, err
			}
		}
		steps[k], done.Stages = s.with(learnt), append(slices.Clip(done.Stages), learnt)
	}
	return slices.Repeat([]*Fitted{&done}, len(all)), nil
}

// branch learns the first step, which is top, for all targets at once, and the rest for each alone.
func (w *work) branch(ctx context.Context, done Fitted, steps []step, train []int, all []targets.Target) ([]*Fitted, error) {
	picked, err := w.best(ctx, steps[0].count, train, all)
	if err != nil {
		return nil, err
	}
	ctx = progress.With(ctx, nil)
	fitted := make([]*Fitted, len(all))
	for t := range all {
		own, rest, learnt := done, slices.Clone(steps), Stage{Step: Chain{[]step{steps[0]}}, Picked: picked[t]}
		rest[0], own.Stages = rest[0].with(learnt), append(slices.Clip(done.Stages), learnt)
		one, err := newWork(&w.Set, nil).fit(ctx, own, rest, 1, train, all[t:t+1])
		if err != nil {
			return nil, err
		}
		fitted[t] = one[0]
	}
	return fitted, nil
}

// measure finds what a step needs of each feature: its fill, or else its mean and,
// for scale and pareto, its factor. For quantile it finds the quantiles too.
func (w *work) measure(ctx context.Context, learnt *Stage, of step) error {
	centres := make([]float64, w.Space.Features)
	switch of.name {
	case "impute":
		learnt.Fill = centres
	case "scale", "pareto":
		learnt.Mean, learnt.Factor = centres, make([]float64, len(centres))
	default:
		learnt.Mean = centres
	}
	err := w.eachStrip(ctx, func(_ int, s *strip) {
		if copy(centres[s.features.Lo:], s.mean); of.lowest {
			copy(centres[s.features.Lo:], lowest(&s.block, data.Indices(s.values.Rows), s.mean))
		}
		for j := 0; learnt.Factor != nil && j < len(s.mean); j++ {
			learnt.Factor[s.features.Lo+j] = of.factor(&s.moments, j)
		}
	})
	if err == nil && of.name == "quantile" {
		learnt.Quantiles, err = w.quantiles(ctx, centres)
	}
	return err
}

// factor is what a step that scales multiplies a centred feature by.
func (s step) factor(m *moments, j int) float64 {
	if s.name == "pareto" {
		return math.Sqrt(m.factor(j))
	}
	return m.factor(j)
}
