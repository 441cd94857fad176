package validate

import (
	"context"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/weigh"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/targets"
)

// Above this many samples a fit keeps every core busy by itself, and each one
// running beside it would hold several more copies of the Gram matrix.
const sideBySideSamples = 3000

// Folds hands out folds in which everything that is learned from data has been learned
// from the training samples alone. It is the only way to a learner. [Folds.Build] completes it.
type Folds struct {
	Set       *data.Set    // after the fixed steps of Prep
	Prep      prep.Chain   // whose learned steps are fitted in each fold
	Views     []prep.Chain // further preparations, each of one sample at a time
	Confounds *data.Matrix // samples × confounds, or nil
	Target    targets.Target
	Groups    []int
	Splits    []folds.Split // the outer ones, no two of which hold out the same sample
	// In cross-decoding, Trains says which samples are learned from, and Dealt is Splits before they were cut to that.
	Trains   []bool
	Dealt    []folds.Split
	Nesting  folds.Nesting
	Unscored []int // samples that are learned from, but whose held-out predictions do not count
	Seed     uint64
	Shuffles int          // the permutations that will follow the validation, and want its work again
	Working  int          // the values that the learner holds in each fit
	Weighing weigh.Method // of the set's blocks, if it has any

	Plain *Reduced // before any learned step
	Whole *Fold    // which trains on all samples

	sideBySide int   // the fits that the memory budget holds at a time
	keep       bool  // whether it holds the outer folds' Gram matrices too
	ahead      int64 // the values that it holds for folds that share a pass
	baseline   *gram.Baseline
	msc        *derivedMSC
	blocks     []block
	separately bool // makes every fold fit and apply the learned steps for itself, as the oracle of the other ways
}

// copies is the number of each view's Gram matrices that are held at a time.
func (f Folds) copies(gappy bool) int {
	copies := 2 // the whole one and a fold's
	if f.Set.Space.Blocks != nil {
		copies += f.blockCopies(gappy)
	}
	if f.Learns() {
		copies += 3
	}
	if f.Prep.Supervised() {
		copies += learn.ReselectedFolds - 1 // each of four fifths of the samples
	}
	if gappy {
		copies += 3 // of the complete features, and a fold's filled one with the parts of its sum
	}
	if f.Confounds != nil {
		copies += 3
	}
	return copies
}

// Size returns what decides the memory that the folds take. Gappy says that each fills gaps.
func (f Folds) Size(gappy bool) memory.Job {
	extra := f.copies(gappy)*(1+len(f.Views)) - 2
	if f.Target.Columns() > 1 {
		extra++ // the spectrum that the targets share
	}
	samples, features := f.Set.Source.Dims()
	return memory.Job{Samples: samples, Features: features, Extra: extra, Working: f.Working, Outputs: f.Target.Outputs()}
}

// Build takes the Gram matrix of the set, and computes those of its further views.
func (f Folds) Build(ctx context.Context, g *gram.Gram) (_ *Folds, err error) {
	f.Plain = &Reduced{Grams: []*gram.Gram{g}, Sources: []data.Source{f.Set.Source}}
	if !f.Learns() {
		if f.Plain, err = f.withViews(ctx, nil, f.Set, g); err != nil {
			return nil, err
		}
	}
	size := f.Size(g.Gappy != nil)
	keeping := size
	keeping.Extra += 2 * len(f.Splits) * (1 + len(f.Views))
	if f.keep = f.Shuffles > 0 && f.OwnGrams() && !f.Prep.Supervised() && keeping.SideBySide(ctx) > 1; f.keep {
		size = keeping
	}
	f.sideBySide, f.ahead = size.SideBySide(ctx), size.Ahead(ctx)
	if g.Blocks != nil {
		if err := f.buildBlocks(ctx, g.Blocks); err != nil {
			return nil, err
		}
	}
	if f.Whole, err = f.Fold(ctx, folds.Split{Train: data.Indices(f.Len())}); err != nil {
		return nil, err
	}
	switch whole := f.Whole.Reduced; {
	case f.scalesSamples():
		f.msc, err = f.deriveMSC(ctx)
	case f.scalesFeatures() && g.Gappy == nil:
		f.baseline = gram.NewBaseline(whole.Grams[0], whole.rescaling.Factor)
	}
	return &f, err
}

// InDouble returns the folds with the Gram matrix of Whole made by float64 kernels.
func (f Folds) InDouble(ctx context.Context) (*Folds, error) {
	precise := *f.Whole.Reduced
	g, err := gram.ComputeDouble(ctx, precise.Sources[0])
	if err != nil {
		return nil, err
	}
	if precise.Grams = []*gram.Gram{g}; f.Whole.Reduced == f.Plain {
		f.Plain = &precise
	}
	f.Whole, err = f.foldOf(&precise, f.Whole.Split, f.Target)
	return &f, err
}

// Len is the number of samples.
func (f *Folds) Len() int { return len(f.Groups) }

// Tall reports whether the samples are streamed, and have no Gram matrix.
func (f *Folds) Tall() bool { return f.Plain.Grams[0].G == nil }

// Refits reports whether folds differ by more than their mean, in which case the
// closed forms that leave samples out of one Gram matrix are not valid.
func (f *Folds) Refits() bool { return f.OwnGrams() || f.Confounds != nil }

// Learns reports whether each fold learns how to prepare the samples, or how to weigh their blocks.
func (f *Folds) Learns() bool { return f.Prep.Learned() || f.Set.Space.Blocks != nil }

// OwnGrams reports whether each fold reduces the samples for itself.
func (f *Folds) OwnGrams() bool { return f.Learns() || f.Plain.Grams[0].Gappy != nil }

// Workers is the number of fits to run at a time, of so many.
func (f *Folds) Workers(fits int) int {
	if f.blocks != nil {
		for _, own := range f.blocks {
			fits = min(fits, own.Workers(fits))
		}
		return f.learners(fits)
	}
	if f.Prep.Learned() && !f.scalesFeatures() && f.msc == nil && !f.Prep.FirstKeepsAtMost(f.Len()) || f.Tall() { // each fold would hold a copy of the data
		return 1
	}
	return f.learners(fits)
}

// learners is Workers for fits that hold no copy of the data.
func (f *Folds) learners(fits int) int {
	if f.Len() > sideBySideSamples {
		return 1
	}
	return parallel.Workers(min(fits, f.sideBySide))
}

// Room is how many things of so many values may wait for one pass over the data: at least one.
func (f *Folds) Room(values int) int { return int(min(max(1, f.ahead/int64(values)), math.MaxInt32)) }

// Scored gathers each outer fold's outputs on the samples that count.
func (f *Folds) Scored(outputs []*data.Matrix) targets.Predictions {
	return targets.Gather(f.Splits, outputs).Without(f.Unscored)
}

// CalibrationSplits splits some samples, which they number from 0, to calibrate on.
func (f *Folds) CalibrationSplits(samples []int) []folds.Split { return f.innerSplits(samples, 10) }

func (f *Folds) innerSplits(samples []int, k int) []folds.Split {
	return folds.Inner(len(samples), data.Pick(f.Groups, samples), data.Pick(f.Target.Labels, samples), k, f.Seed)
}
