package validate

import (
	"context"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// Each returns what work makes of each split's fold. It runs several at a time, and lets go of each fold.
func Each[T any](ctx context.Context, f *Folds, splits []folds.Split, work func(ctx context.Context, split int, fold *Fold) (T, error)) ([]T, error) {
	made, queue, ctx := make([]T, len(splits)), f.Queue(splits), progress.With(ctx, nil)
	return made, parallel.Limit(ctx, f.Workers(len(splits)), len(splits), func(_, s int) error {
		fold, err := queue.Fold(ctx, s)
		if err == nil {
			made[s], err = work(ctx, s, fold)
		}
		return splits[s].Blame(err)
	})
}
