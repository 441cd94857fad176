package validate

import (
	"context"
	"slices"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/progress"
)

// Queue hands out the folds of some splits, each once and roughly in order. As many of them
// as the memory budget holds share one pass over the data for their learned steps.
type Queue struct {
	folds  *Folds
	splits []folds.Split
	blocks []*Queue // of each block, if there are any

	mu      sync.Mutex
	started []started // of the leading splits
	err     error
}

// started is what a shared pass has done for a split.
type started struct {
	fit   *prep.Partial
	gram  *gram.Gram               // if the steps only scale features
	inner map[string]*prep.Partial // by the name of the split, if tuning chooses features again
}

// Queue announces splits whose folds will be wanted.
func (f *Folds) Queue(splits []folds.Split) *Queue {
	q := &Queue{folds: f, splits: splits}
	for _, own := range f.blocks {
		q.blocks = append(q.blocks, own.Queue(splits))
	}
	return q
}

// Fold prepares a split for learning. Several goroutines may call it at a time.
func (q *Queue) Fold(ctx context.Context, s int) (*Fold, error) {
	f, split := q.folds, q.splits[s]
	if f.isWhole(split) {
		return f.Whole, nil
	}
	ctx = progress.With(ctx, nil)
	if q.blocks != nil {
		return q.weighedFold(ctx, s)
	}
	own, err := q.take(ctx, s)
	if err != nil {
		return nil, err
	}
	reduced, err := f.reduce(ctx, split, own)
	if err != nil {
		return nil, err
	}
	fold, err := f.foldOf(reduced, split, f.Target)
	if f.Prep.Supervised() {
		fold.Problem.Reselect = f.reselect(ctx, split.Train, own.inner)
	}
	return fold, err
}

func (q *Queue) take(ctx context.Context, s int) (own started, err error) {
	if !q.folds.sharesPasses() {
		return own, nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.started) <= s {
		if q.err != nil {
			return own, q.err
		}
		var next []started
		next, q.err = q.folds.start(ctx, q.folds.withinBudget(q.splits[len(q.started):]))
		q.started = append(q.started, next...)
	}
	own, q.started[s] = q.started[s], started{}
	return own, nil
}

func (f *Folds) isWhole(split folds.Split) bool { return f.Whole != nil && len(split.Train) == f.Len() }

func (f *Folds) sharesPasses() bool {
	return f.Prep.SharesPass() && f.blocks == nil && !f.Tall() && !f.separately
}

// scalesFeatures reports whether the shared pass gives the Gram matrices too.
func (f *Folds) scalesFeatures() bool {
	return f.sharesPasses() && f.Prep.ScalesFeatures() && len(f.Views) == 0
}

// withinBudget returns the leading splits that can share a pass: at least one.
func (f *Folds) withinBudget(splits []folds.Split) []folds.Split {
	samples, features := f.Set.Source.Dims()
	each, left := f.Prep.SharedValues(samples, features, f.Target.Outputs()), f.ahead
	if f.Prep.Supervised() {
		each *= 1 + learn.ReselectedFolds
	}
	for s, split := range splits {
		if left -= int64(each); f.scalesFeatures() {
			left -= int64(gram.ScalingValues(len(split.Train) + len(split.Test)))
		}
		if left < 0 {
			return splits[:max(1, s)]
		}
	}
	return splits
}

// start makes one pass for some splits.
func (f *Folds) start(ctx context.Context, splits []folds.Split) ([]started, error) {
	var trains [][]int
	wanted := slices.DeleteFunc(data.Indices(len(splits)), func(s int) bool { return f.isWhole(splits[s]) })
	inner := make([][]folds.Split, len(splits))
	for _, s := range wanted {
		train := splits[s].Train
		if f.Prep.Supervised() && (splits[s].Test != nil || len(train) == f.Len()) { // a half keeps its features
			inner[s] = f.innerSplits(train, learn.ReselectedFolds)
		}
		trains = append(trains, train)
		for _, split := range inner[s] {
			trains = append(trains, data.Pick(train, split.Train))
		}
	}
	all := make([]started, len(splits))
	if trains == nil {
		return all, nil
	}
	shared := f.Prep.NewSharedFit(f.Set, trains, f.Target)
	fits := shared.Fits
	for _, s := range wanted {
		all[s].fit, all[s].inner, fits = fits[0], map[string]*prep.Partial{}, fits[1:]
		for _, split := range inner[s] {
			all[s].inner[split.Name], fits = fits[0], fits[1:]
		}
	}
	if !f.scalesFeatures() {
		if err := shared.Run(ctx); err != nil {
			return nil, err
		}
		return all, nil
	}
	pass := gram.ScaledPass{
		Source: f.Set.Source, Gappy: f.Plain.Grams[0].Gappy, NewFitter: shared.NewWorker, Baseline: f.baseline,
		Single: f.Whole == nil || f.Whole.Reduced.Grams[0].Single(), // where it failed for all samples, it would for most folds
	}
	for _, s := range wanted {
		fit, samples := all[s].fit, samplesOf(splits[s])
		pass.Scalings = append(pass.Scalings, gram.Scaling{Samples: samples, Train: folds.Places(samples, splits[s].Train), Mean: fit.Mean, Factor: fit.Factor, Fill: fit.Fill})
	}
	grams, err := pass.Run(ctx)
	if err != nil {
		return nil, err
	}
	for k, s := range wanted {
		all[s].gram = grams[k]
	}
	return all, nil
}
