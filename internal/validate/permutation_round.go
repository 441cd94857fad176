package validate

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// round is a split, and the labelings of a batch that are validated on it.
type round struct {
	folds.Split
	labelings []int
	reduced   *Reduced     // nil unless it was kept
	residuals *data.Matrix // of its test samples, if they are known already
	fold      *Fold        // if it is at hand
	done      bool
}

// runRound predicts a round's held-out samples for each of its labelings.
func (t *trial) runRound(ctx context.Context, r round, b *batch, advance func(int)) error {
	rows := linalg.RowsOfRuns(r.labelings, t.width)
	confounding, err := gram.NewConfounding(t.Confounds.PickRows(r.Train))
	if err != nil {
		return err
	}
	coded := b.coded
	if len(rows) < coded.Rows {
		coded = coded.PickRows(rows)
	}
	means, baseline := confounding.Predict(coded, r.Train, t.Confounds.PickRows(r.Test), len(r.Test))
	predicted, err := t.predict(ctx, r, b.targets, coded, advance)
	if err != nil {
		return err
	}
	for n, row := range rows {
		plain, own, toPlain, toOwn := baseline.Row(n), predicted.Row(n), b.baseline.Row(row), b.predicted.Row(row)
		if r.residuals == nil { // the learner saw features that are rid of the confounds
			floats.Add(own, plain)
			floats.AddConst(-means[n], own)
		}
		for c, i := range r.Test {
			toPlain[i], toOwn[i] = plain[c], own[c]
		}
	}
	return nil
}

// predict returns the rows of coded × a round's held-out samples.
func (t *trial) predict(ctx context.Context, r round, relabelled []targets.Target, coded *data.Matrix, advance func(int)) (*data.Matrix, error) {
	if t.many == nil {
		predicted := linalg.New(coded.Rows, len(r.Test))
		return predicted, t.refit(ctx, r, relabelled, predicted, advance)
	}
	defer advance(len(r.labelings))
	if r.residuals != nil {
		predicted := coded.Pick(data.Indices(coded.Rows), r.Test)
		floats.Sub(predicted.Data, r.residuals.Data)
		return predicted, nil
	}
	fold, err := t.fold(ctx, r)
	if err != nil {
		return nil, err
	}
	return t.many.PredictMany(ctx, fold.Problem, fold.Views[0].Products, coded.Pick(data.Indices(coded.Rows), r.Train), t.shared)
}

func (t *trial) rowsOf(m *data.Matrix, labeling int) *data.Matrix {
	return m.RowRange(labeling*t.width, (labeling+1)*t.width)
}

// rounds lists the distinct splits of a batch, and the samples that each labeling
// holds out, unit by unit.
func (t *trial) rounds(first, count int) (rounds []round, tested [][][]int) {
	e := t.exchanges[0]
	if !e.MovesFolds {
		var held []int
		for s, split := range t.Splits {
			rounds, held = append(rounds, round{Split: split, labelings: data.Indices(count), reduced: t.reduced[s]}), append(held, split.Test...)
		}
		return rounds, slices.Repeat([][][]int{t.byUnit(held)}, count)
	}
	seen := map[string]int{}
	for b := range count {
		var held []int
		for _, test := range e.Tests(first + b) {
			key := fmt.Sprint(test)
			if _, ok := seen[key]; !ok {
				split := folds.HoldOut("", t.Len(), test).Across(t.Trains)
				if len(split.Test) == 0 || len(split.Train) == 0 {
					continue
				}
				seen[key], rounds = len(rounds), append(rounds, round{Split: split})
			}
			own := &rounds[seen[key]]
			own.labelings, held = append(own.labelings, b), append(held, own.Test...)
		}
		tested = append(tested, t.byUnit(held))
	}
	return rounds, tested
}

func (t *trial) byUnit(samples []int) [][]int {
	units := folds.Members(len(samples), data.Pick(t.units, samples))
	for u, places := range units {
		units[u] = data.Pick(samples, places)
	}
	return units
}

func (t *trial) fold(ctx context.Context, r round) (*Fold, error) {
	if r.fold != nil {
		return r.fold, nil
	}
	if r.reduced != nil {
		return t.foldOf(r.reduced, r.Split, t.Target)
	}
	return t.Fold(ctx, r.Split)
}
