package validate

import (
	"context"
	"slices"

	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// repeatsTogether share a learner's work on all samples, and are few enough to hold their fits.
const repeatsTogether = 10

// Repeat validates again on other deals of the outer folds, and returns the held-out predictions of each.
func (f *Folds) Repeat(ctx context.Context, learner learn.Learner, deals [][]folds.Split) (all []targets.Predictions, err error) {
	if len(deals) == 0 {
		return nil, nil
	}
	advance := progress.Start(ctx, "Repeating", len(deals))
	for some := range slices.Chunk(deals, repeatsTogether) {
		predictions, err := f.Queue(slices.Concat(some...)).Predict(progress.With(ctx, nil), learner, 0, some...)
		if err != nil {
			return nil, err
		}
		all = append(all, predictions...)
		advance(len(some))
	}
	return all, nil
}
