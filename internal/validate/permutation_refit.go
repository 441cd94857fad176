package validate

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// selectionsPerPass is the number of labelings whose supervised steps are fitted together.
const selectionsPerPass = 64

// refit predicts a round with any learner, one labeling at a time, into predicted.
func (t *trial) refit(ctx context.Context, r round, relabelled []targets.Target, predicted *data.Matrix, advance func(int)) error {
	learnEach := func(first int, labelings []int, prepare func(n int) (*Fold, error)) error {
		return parallel.Limit(ctx, t.learners(len(labelings)), len(labelings), func(_, n int) error {
			defer advance(1)
			fold, err := prepare(n)
			if err != nil {
				return err
			}
			trained, err := fold.Learn(ctx, t.learner)
			if err == nil {
				copy(t.rowsOf(predicted, first+n).Data, t.Target.Kind().Expected(trained.Outputs()).Transposed().Data)
			}
			return err
		})
	}
	if !t.Prep.Supervised() {
		shared, err := t.fold(ctx, r)
		if err != nil {
			return err
		}
		return learnEach(0, r.labelings, shared.relabel(data.Pick(relabelled, r.labelings)))
	}
	for first := 0; first < len(r.labelings); first += selectionsPerPass {
		labelings := r.labelings[first:min(first+selectionsPerPass, len(r.labelings))]
		prepare, err := t.selectMany(ctx, r.Split, data.Pick(relabelled, labelings))
		if err == nil {
			err = learnEach(first, labelings, prepare)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// relabel returns a maker of the fold under each of some labelings, which its features do not depend on.
func (f *Fold) relabel(labelings []targets.Target) func(labeling int) (*Fold, error) {
	return func(n int) (*Fold, error) {
		fold := *f
		fold.Problem.Target = labelings[n].Pick(f.Train)
		return &fold, nil
	}
}

// selectMany chooses the features of each labeling in one pass, and returns a maker of its fold.
// Tuning keeps these features, for every labeling alike, which saves five passes in six.
func (f *Folds) selectMany(ctx context.Context, split folds.Split, labelings []targets.Target) (func(labeling int) (*Fold, error), error) {
	if f.blocks != nil {
		return f.selectInBlocks(ctx, split, labelings)
	}
	if !f.Prep.Supervised() {
		shared, err := f.Fold(ctx, split)
		return shared.relabel(labelings), err
	}
	fitted, err := f.Prep.FitMany(ctx, f.Set, split.Train, labelings)
	return func(n int) (*Fold, error) {
		reduced, err := f.reduceAfter(ctx, fitted[n], split)
		if err != nil {
			return nil, err
		}
		return f.foldOf(reduced, split, labelings[n])
	}, err
}
