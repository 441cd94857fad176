package validate

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// BlockEvidence is the held-out predictions of a block alone, and of the others without it.
type BlockEvidence struct{ Alone, Without targets.Predictions }

// CompareBlocks validates a learner on each block alone, and on all but it, with their weights
// learned again. An only block has no Without. It returns nil if the set has no blocks.
func (f *Folds) CompareBlocks(ctx context.Context, learner learn.Learner) (evidence []BlockEvidence, err error) {
	if f.blocks == nil {
		return nil, nil
	}
	evidence = make([]BlockEvidence, len(f.blocks))
	advance := progress.Start(ctx, "Comparing the blocks", len(f.blocks))
	for b, own := range f.blocks {
		if evidence[b].Alone, err = own.heldOut(ctx, learner); err != nil {
			return nil, data.InBlock(own.name, err)
		}
		switch others := slices.Delete(slices.Clone(f.blocks), b, b+1); {
		case len(others) == 1:
			evidence[1-b].Without = evidence[b].Alone
		case len(others) > 1:
			if evidence[b].Without, err = f.ofBlocks(others).heldOut(ctx, learner); err != nil {
				return nil, err
			}
		}
		advance(1)
	}
	return evidence, nil
}

// heldOut is Run for only the held-out predictions.
func (f *Folds) heldOut(ctx context.Context, learner learn.Learner) (targets.Predictions, error) {
	all, err := f.Queue(f.Splits).Predict(progress.With(ctx, nil), learner, 0, f.Splits)
	if err != nil {
		return targets.Predictions{}, err
	}
	return all[0], nil
}

// ofBlocks returns the folds of some of the blocks. They serve to predict, and have no maps.
func (f Folds) ofBlocks(blocks []block) *Folds {
	f.blocks = blocks
	return &f
}
