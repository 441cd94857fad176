package validate

import (
	"context"

	"example.org/sigspace/data"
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
		return learnEach(0, r.labelings, func(n int) (*Fold, error) {
			fold := *shared
			fold.Problem.Target = relabelled[r.labelings[n]].Pick(r.Train)
			return &fold, nil
		})
	}
	for first := 0; first < len(r.labelings); first += selectionsPerPass {
		labelings := r.labelings[first:min(first+selectionsPerPass, len(r.labelings))]
		fitted, err := t.Prep.FitMany(ctx, t.Set, r.Train, data.Pick(relabelled, labelings))
		if err != nil {
			return err
		}
		// Tuning keeps these features, for every labeling alike, which saves five passes in six.
		err = learnEach(first, labelings, func(n int) (*Fold, error) {
			reduced, err := t.reduceAfter(ctx, fitted[n], r.Split)
			if err != nil {
				return nil, err
			}
			return t.foldOf(reduced, r.Split, relabelled[labelings[n]])
		})
		if err != nil {
			return err
		}
	}
	return nil
}
