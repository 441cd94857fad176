package validate

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// Each returns what work makes of each split's fold. It runs several at a time, and lets go of each fold.
func Each[T any](ctx context.Context, f *Folds, splits []folds.Split, work func(ctx context.Context, split int, fold *Fold) (T, error)) ([]T, error) {
	return eachOf(ctx, f.Queue(splits), data.Span{Hi: len(splits)}, work)
}

// eachOf is Each for some of a queue's splits, which it numbers from 0.
func eachOf[T any](ctx context.Context, q *Queue, some data.Span, work func(ctx context.Context, split int, fold *Fold) (T, error)) ([]T, error) {
	made, ctx := make([]T, some.Len()), progress.With(ctx, nil)
	return made, parallel.Limit(ctx, q.folds.Workers(len(made)), len(made), func(_, s int) error {
		fold, err := q.Fold(ctx, some.Lo+s)
		if err == nil {
			made[s], err = work(ctx, s, fold)
		}
		return q.splits[some.Lo+s].Blame(err)
	})
}

// Predict returns the held-out predictions of some of a queue's splits, in which the deals follow each other.
// No two splits of a deal hold out the same sample.
func (q *Queue) Predict(ctx context.Context, learner learn.Learner, first int, deals ...[]folds.Split) (all []targets.Predictions, err error) {
	splits := slices.Concat(deals...)
	learners, err := q.folds.foldLearners(ctx, learner, splits)
	if err != nil {
		return nil, err
	}
	priorOffsets := make([][]float64, len(splits))
	outputs, err := eachOf(ctx, q, data.Span{Lo: first, Hi: first + len(splits)}, func(ctx context.Context, s int, fold *Fold) (*data.Matrix, error) {
		trained, err := fold.Learn(ctx, learners[s])
		if err != nil {
			return nil, err
		}
		priorOffsets[s] = trained.Fit.PriorOffset
		return trained.Decided(), nil
	})
	if err != nil {
		return nil, err
	}
	for _, deal := range deals {
		p := targets.Gather(deal, outputs[:len(deal)]).Without(q.folds.Unscored)
		p.PriorOffsets = priorOffsets[:len(deal)]
		all, outputs, priorOffsets = append(all, p), outputs[len(deal):], priorOffsets[len(deal):]
	}
	return all, nil
}
