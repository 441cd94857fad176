package validate

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// Each returns what work makes of each split's fold. It runs several at a time, and lets go of each fold.
func Each[T any](ctx context.Context, f *Folds, splits []folds.Split, work func(ctx context.Context, split int, fold *Fold) (T, error)) ([]T, error) {
	return EachOf(ctx, f.Queue(splits), data.Span{Hi: len(splits)}, work)
}

// EachOf is Each for some of a queue's splits, which it numbers from 0.
func EachOf[T any](ctx context.Context, q *Queue, some data.Span, work func(ctx context.Context, split int, fold *Fold) (T, error)) ([]T, error) {
	made, ctx := make([]T, some.Len()), progress.With(ctx, nil)
	return made, parallel.Limit(ctx, q.folds.Workers(len(made)), len(made), func(_, s int) error {
		fold, err := q.Fold(ctx, some.Lo+s)
		if err == nil {
			made[s], err = work(ctx, s, fold)
		}
		return q.splits[some.Lo+s].Blame(err)
	})
}
