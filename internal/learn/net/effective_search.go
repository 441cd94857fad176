package net

import (
	"context"
	"errors"
	"math"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	aim       = 0.005 // the search ends this close to the wanted effective parameters
	allowance = 0.1   // at a jump between optima it settles for this
)

// search looks for the decay that gives a wanted number of effective parameters.
type search struct {
	*trainer
	gram   *linalg.Matrix
	wanted float64
	// The optima seen that come closest to the wanted number, from either side.
	below, above optimum
}

func solve(ctx context.Context, t *trainer, g *linalg.Matrix, wanted float64) (optimum, error) {
	if !t.countable() {
		return optimum{}, errors.New("there are too many samples and outputs to count effective parameters; give --decay in place of --effective-parameters, or neither")
	}
	s := &search{trainer: t, gram: g, wanted: wanted}
	s.below.effective, s.above.effective = math.Inf(-1), math.Inf(1)
	if err := s.walk(ctx); err != nil {
		return optimum{}, err
	}
	switch best := s.closest(); {
	case s.miss(best) <= allowance:
		return best, nil
	case s.above.theta == nil:
		return optimum{}, folds.Unsuitedf("this network reaches 0 to %.1f effective parameters on these %d samples, not %g; give --effective-parameters a number in that range",
			math.Floor(10*s.below.effective)/10, t.samples(), wanted)
	}
	return optimum{}, folds.Unsuitedf("on these %d samples the network reaches up to %.2f effective parameters and then jumps to %.2f, past %g; give --effective-parameters a number outside that gap, or change --hidden or --seed",
		t.samples(), s.below.effective, s.above.effective, wanted)
}

func (s *search) miss(o optimum) float64 { return math.Abs(o.effective - s.wanted) }

func (s *search) closest() optimum {
	if s.miss(s.above) < s.miss(s.below) {
		return s.above
	}
	return s.below
}

func (s *search) done() bool { return s.miss(s.closest()) <= aim }

// try trains from the given weights and remembers the result if it is a close one.
func (s *search) try(ctx context.Context, from []float64, decay float64) (optimum, error) {
	o, err := s.settle(ctx, from, decay)
	if err == nil {
		o.effective, err = s.effectiveParameters(s.gram, o.theta, decay)
	}
	switch {
	case err != nil:
	case o.effective < s.wanted && o.effective > s.below.effective:
		s.below = o
	case o.effective >= s.wanted && o.effective < s.above.effective:
		s.above = o
	}
	return o, err
}

// walk goes down the ladder until there are enough effective parameters, then
// follows that optimum back up. If it loses them in a jump, the optimum of the
// rung before may gain them smoothly, so that one is followed down.
func (s *search) walk(ctx context.Context) error {
	var previous optimum
	for k := range allRungs {
		if err := s.advance(ctx, rung(k)); err != nil {
			return err
		}
		o, err := s.try(ctx, s.theta, rung(k))
		if err == nil && o.effective >= s.wanted {
			if err = s.follow(ctx, o); err == nil && previous.theta != nil {
				err = s.follow(ctx, previous)
			}
			return err
		}
		if err != nil || s.done() {
			return err
		}
		previous = o
	}
	return nil
}

// follow changes the decay of an optimum until it has the wanted number. Every
// fit starts from the nearest one on the same side, so as to stay on its branch.
func (s *search) follow(ctx context.Context, near optimum) error {
	const maxFits, narrowest = 60, 1e-4
	stride := math.Copysign(math.Ln10/2, near.effective-s.wanted) // in log decay
	var far optimum
	for fit := 0; fit < maxFits && !s.done() && math.Abs(stride) > narrowest; fit++ {
		decay := near.decay * math.Exp(stride)
		if decay < leastDecay {
			return nil
		}
		o, err := s.try(ctx, near.theta, decay)
		if err != nil {
			return err
		}
		if (o.effective < s.wanted) == (near.effective < s.wanted) {
			near = o
		} else {
			far = o
		}
		if far.theta != nil {
			// Interpolate, but shrink the bracket even where the count is far from linear.
			share := (s.wanted - near.effective) / (far.effective - near.effective)
			stride = min(max(share, 0.1), 0.9) * math.Log(far.decay/near.decay)
		}
	}
	return nil
}
