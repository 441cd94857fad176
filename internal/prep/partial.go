package prep

import (
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/targets"
)

// Partial is the leading steps as a [SharedFit] has fitted them.
type Partial struct {
	// Each feature's fill, its training mean after that, and its factor. Fill is nil
	// without impute, Factor without scale or pareto, and Mean if top is the only leading step.
	Fill, Mean, Factor []float64

	chain  Chain
	set    *data.Set
	train  []int
	target targets.Target

	scaling   step         // if there is a Factor
	lowest    bool         // whether gaps take the least value
	count     int          // of top, or 0
	contrasts *data.Matrix // over the training samples
	lists     []shortlist  // by worker
}

// TrainsOn reports whether these are its training samples.
func (p *Partial) TrainsOn(samples []int) bool { return slices.Equal(p.train, samples) }

// Finish returns what [Chain.Fit] would. It reads the data only if a learned step follows the leading ones.
func (p *Partial) Finish(ctx context.Context) (*Fitted, error) {
	steps, rest := p.chain.leading()
	done := Fitted{Features: p.set.Space.Features}
	for k, s := range steps {
		learnt := Stage{Step: Chain{[]step{s}}}
		switch s.name {
		case "impute":
			learnt.Fill = p.Fill
		case "top":
			if learnt.Picked = bestOf(p.lists); len(learnt.Picked) == 0 {
				return nil, errNothingToPick
			}
		default:
			learnt.Mean, learnt.Factor = p.Mean, p.Factor
		}
		steps[k], done.Stages = s.with(learnt), append(done.Stages, learnt)
	}
	fitted, err := p.chain.training(p.set, p.train).fit(ctx, done, slices.Concat(steps, rest), len(steps), p.train, []targets.Target{p.target})
	if err != nil {
		return nil, err
	}
	return fitted[0], nil
}

// Origin returns the training mean after the leading steps, of a chain that [Chain.ScalesFeatures].
func (p *Partial) Origin() []float64 {
	if p.Factor == nil {
		return p.Mean
	}
	origin := make([]float64, len(p.Mean))
	for j, mean := range p.Mean {
		if math.IsNaN(mean) {
			origin[j] = mean
		}
	}
	return origin
}
