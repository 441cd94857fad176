package analysis

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/validate"
)

// Alarm is what a model needs to judge how new a sample is.
type Alarm struct {
	Calibration novelty.Calibration
	// In signal space: the sample at each position of the calibration, and the samples' Gram matrix.
	Samples  []int
	Gram     *data.Matrix
	Rounding float64
	// Ellipsoid stands in for those where the data are tall.
	Ellipsoid *novelty.Ellipsoid
}

// placement is where some held-out samples lie, relative to the others.
type placement struct {
	samples   []int
	positions []data.Position // nil where a closed form is to find them
}

// calibrator calibrates the alarm on held-out samples.
type calibrator interface {
	// place is called while a fold is at hand.
	place(context.Context, *validate.Fold) (placement, error)
	calibrate(context.Context, []placement) (Alarm, error)
}

func newCalibrator(f *validate.Folds) calibrator {
	if f.Tall() {
		return &byEllipsoid{folds: f}
	}
	return bySpan{f, sync.OnceValues(func() (*gram.Confounding, error) { return gram.NewConfounding(f.Confounds) })}
}

func calibration(placements []placement, groups []int) (c novelty.Calibration) {
	for _, p := range placements {
		c.Add(p.positions, data.Pick(groups, p.samples))
	}
	return c
}

// bySpan measures from the span of the training samples.
type bySpan struct {
	folds       *validate.Folds
	confounding func() (*gram.Confounding, error) // of all samples
}

// sharedInverseSamples is the number from which one inverse serves the folds of confounded samples.
const sharedInverseSamples = 500

// place does nothing where a closed form can leave out each group, and only lists the samples where it can leave out the fold.
func (b bySpan) place(_ context.Context, fold *validate.Fold) (p placement, err error) {
	f := b.folds
	if !f.Refits() {
		return p, nil
	}
	p.samples = fold.Test
	if !f.OwnGrams() && f.Len() >= sharedInverseSamples && len(fold.Train)+len(fold.Test) == f.Len() {
		confounding, err := b.confounding()
		if err != nil {
			return p, err
		}
		if can, err := novelty.CanLeaveOut(confounding, fold.Test); can || err != nil {
			return p, err
		}
	}
	view := fold.Views[0]
	p.positions, err = novelty.Locate(view.Gram, nil, view.Products, view.Norms)
	return p, err
}

// leaveOut finds the positions that some placements lack.
func (b bySpan) leaveOut(ctx context.Context, placements []placement, groups [][]int) error {
	confounding, err := b.confounding()
	if err != nil || len(groups) == 0 {
		return err
	}
	positions, err := novelty.LeaveOut(ctx, b.folds.Whole.Problem.Gram, confounding, groups)
	if err != nil {
		return err
	}
	for k, p := range placements {
		if p.positions == nil {
			placements[k].positions = data.Pick(positions, p.samples)
		}
	}
	return nil
}

func (b bySpan) calibrate(ctx context.Context, placements []placement) (Alarm, error) {
	f, g := b.folds, b.folds.Whole.Reduced.Grams[0]
	var together, unplaced [][]int // the samples that were left out at one time, and those that are still to be
	for _, p := range placements {
		if together = append(together, p.samples); p.positions == nil {
			unplaced = append(unplaced, p.samples)
		}
	}
	samples := slices.Concat(together...)
	if !f.Refits() {
		samples, together = data.Indices(f.Len()), folds.Members(f.Len(), f.Groups)
		placements, unplaced = []placement{{samples: samples}}, together
	}
	if err := b.leaveOut(ctx, placements, unplaced); err != nil {
		return Alarm{}, err
	}
	c, pairs := calibration(placements, f.Groups), 0
	for _, some := range together {
		pairs += len(some) * len(some)
	}
	c.Growth = float64(f.Len()) / (float64(f.Len()) - float64(pairs)/float64(len(samples))) // less those left out with a typical one
	return Alarm{Calibration: c, Samples: samples, Gram: g.G, Rounding: g.Rounding}, nil
}

// byEllipsoid measures by the scatter of tall data. It takes one fold at a time.
type byEllipsoid struct {
	folds *validate.Folds
	all   *scatter // once it has been needed
}

// scatter is the sum and the summed outer products of some samples, about an origin.
type scatter struct {
	sum   []float64
	outer *data.Matrix
}

func scatterOf(ctx context.Context, fold *validate.Fold, samples []int) (s *scatter, err error) {
	s = &scatter{}
	s.sum, s.outer, err = gram.Scatter(ctx, fold.Reduced.Sources[0], samples, fold.Reduced.Grams[0].Mean)
	return s, err
}

func (b *byEllipsoid) whole(ctx context.Context) (_ *scatter, err error) {
	if b.all == nil {
		b.all, err = scatterOf(ctx, b.folds.Whole, b.folds.Whole.Train)
	}
	return b.all, err
}

// training takes the fewer test samples from all, where that gives the same.
func (b *byEllipsoid) training(ctx context.Context, fold *validate.Fold) (*scatter, error) {
	if b.folds.Refits() {
		return scatterOf(ctx, fold, fold.Train)
	}
	all, err := b.whole(ctx)
	if err != nil {
		return nil, err
	}
	s, err := scatterOf(ctx, fold, fold.Test)
	if err == nil {
		floats.SubTo(s.sum, all.sum, s.sum)
		floats.SubTo(s.outer.Data, all.outer.Data, s.outer.Data)
	}
	return s, err
}

func (b *byEllipsoid) place(ctx context.Context, fold *validate.Fold) (p placement, err error) {
	s, err := b.training(ctx, fold)
	if err != nil {
		return p, err
	}
	ellipsoid, err := novelty.NewEllipsoid(len(fold.Train), s.sum, s.outer)
	if err != nil {
		return p, err
	}
	p.samples = data.Pick(fold.Test, calibrating(b.folds, fold))
	mean := floats.AddScaledTo(s.sum, fold.Reduced.Grams[0].Mean, 1/float64(len(fold.Train)), s.sum)
	p.positions, err = ellipsoid.Locate(ctx, data.Choose(fold.Reduced.Sources[0], p.samples), mean)
	return p, err
}

func (b *byEllipsoid) calibrate(ctx context.Context, placements []placement) (Alarm, error) {
	all, err := b.whole(ctx)
	if err != nil {
		return Alarm{}, err
	}
	ellipsoid, err := novelty.NewEllipsoid(b.folds.Len(), all.sum, all.outer)
	return Alarm{Calibration: calibration(placements, b.folds.Groups), Ellipsoid: ellipsoid}, err
}
