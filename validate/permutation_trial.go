package validate

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/learn"
	"example.org/sigspace/learn/ridge"
)

// batchValues bounds the values of the labelings that are held at one time. Few
// samples are quick to decompose again, so their batches can be small. It ignores
// the memory budget, since a labeling's place in its batch affects its rounding.
func batchValues(samples int) int { return min(max(16*samples*samples, 1<<21), 1<<23) }

// PermutationBytes is the memory that so many permutations of a target's outputs
// hold: as targets, coded, picked for a fold and predicted.
func PermutationBytes(count, samples, outputs int) int64 {
	return 4 * 8 * min(int64(count)*int64(samples)*int64(outputs), int64(batchValues(samples)))
}

// trial validates a job on each labeling, the true one among them.
type trial struct {
	Job
	exchanges exchanges
	ridge     *ridge.Learner // if all labelings can be learned at once
	codes     *data.Matrix   // classes × width
	width     int            // of the coded target
	shared    int            // the coded columns that share a decay
}

// round is a split, and the labelings of a batch that are validated on it.
type round struct {
	folds.Split
	labelings []int
}

func (j Job) newTrial(all exchanges) *trial {
	t := &trial{Job: j, exchanges: all, width: len(all), shared: len(all)}
	learner := j.Learner
	if each, ok := learner.(learn.Each); ok {
		learner, t.shared = each.Learner, 1
	}
	if batched, ok := learner.(ridge.Learner); ok && !j.Prep.Supervised() {
		t.ridge = &batched
	}
	if j.Target.IsClass() {
		t.codes = contrasts(j.Target.Classes)
		t.width, t.shared = t.codes.Cols, t.codes.Cols
	}
	return t
}

// contrasts returns Helmert's orthonormal codes. They give the same squared
// errors as a column for each class, with one column fewer.
func contrasts(classes int) *data.Matrix {
	codes := linalg.New(classes, classes-1)
	for k := 1; k < classes; k++ {
		unit := 1 / math.Sqrt(float64(k*(k+1)))
		for class := range k {
			codes.Set(class, k-1, -unit)
		}
		codes.Set(k, k-1, float64(k)*unit)
	}
	return codes
}

func (t *trial) statistic() string {
	switch {
	case !t.Target.IsClass():
		return "held-out R²"
	case t.ridge != nil:
		return "held-out R² of the coded classes"
	}
	return "held-out R² of the class probabilities"
}

// run returns labelings × targets: the statistics.
func (t *trial) run(ctx context.Context) (*data.Matrix, error) {
	total := t.exchanges.count() + 1
	statistics, size := linalg.New(total, len(t.exchanges)), max(1, batchValues(t.Len())/(t.Len()*t.width))
	advance := progress.Start(ctx, "Permuting", total*len(t.Splits))
	ctx = progress.With(ctx, nil)
	for first := 0; first < total; first += size {
		if err := t.runBatch(ctx, first, statistics.RowRange(first, min(first+size, total)), advance); err != nil {
			return nil, err
		}
	}
	return statistics, nil
}

func (t *trial) runBatch(ctx context.Context, first int, statistics *data.Matrix, advance func(int)) error {
	// Coded and predicted have width rows for each labeling, and a column for each sample.
	targets := make([]learn.Target, statistics.Rows)
	coded, predicted := linalg.New(len(targets)*t.width, t.Len()), linalg.New(len(targets)*t.width, t.Len())
	err := parallel.For(ctx, len(targets), func(_, b int) error {
		targets[b] = t.exchanges.target(first + b)
		t.code(t.rowsOf(coded, b), targets[b])
		return nil
	})
	if err != nil {
		return err
	}
	rounds, tested := t.rounds(first, len(targets))
	workers := 1 // refits run side by side within a round
	if t.ridge != nil {
		workers = t.Workers(len(rounds))
	}
	err = parallel.Limit(ctx, workers, len(rounds), func(_, r int) error {
		if t.ridge == nil {
			return rounds[r].Blame(t.refit(ctx, rounds[r], targets, predicted, advance))
		}
		defer advance(len(rounds[r].labelings))
		return rounds[r].Blame(t.solve(ctx, rounds[r], coded, predicted))
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, len(targets), func(_, b int) error {
		explained(statistics.Row(b), t.rowsOf(coded, b), t.rowsOf(predicted, b), tested[b])
		return nil
	})
}

func (t *trial) rowsOf(m *data.Matrix, labeling int) *data.Matrix {
	return m.RowRange(labeling*t.width, (labeling+1)*t.width)
}

func (t *trial) code(rows *data.Matrix, target learn.Target) {
	for k := range rows.Rows {
		row := rows.Row(k)
		for i := range row {
			if target.IsClass() {
				row[i] = t.codes.At(target.Labels[i], k)
			} else {
				row[i] = target.Values.At(i, k)
			}
		}
	}
}

// rounds lists the distinct splits of a batch, and the samples that each labeling holds out.
func (t *trial) rounds(first, count int) (rounds []round, tested [][]int) {
	tested = make([][]int, count)
	e := t.exchanges[0]
	if !e.movesFolds {
		var held []int
		for _, split := range t.Splits {
			rounds, held = append(rounds, round{split, data.Indices(count)}), append(held, split.Test...)
		}
		for b := range tested {
			tested[b] = held
		}
		return rounds, tested
	}
	seen := map[string]int{}
	for b := range count {
		for _, test := range e.tests(len(t.Splits), e.sources(first+b)) {
			key := fmt.Sprint(test)
			if _, ok := seen[key]; !ok {
				seen[key], rounds = len(rounds), append(rounds, round{Split: folds.HoldOut("", t.Len(), test)})
			}
			own := &rounds[seen[key]]
			own.labelings, tested[b] = append(own.labelings, b), append(tested[b], test...)
		}
	}
	return rounds, tested
}

// solve predicts a round's held-out samples for all of its labelings at once.
func (t *trial) solve(ctx context.Context, r round, coded, predicted *data.Matrix) error {
	fold, err := t.Fold(ctx, r.Split, t.Target)
	if err != nil {
		return err
	}
	rows := make([]int, len(r.labelings)*t.width)
	for n := range rows {
		rows[n] = r.labelings[n/t.width]*t.width + n%t.width
	}
	outputs, err := t.ridge.PredictMany(ctx, fold.Problem, fold.Views[0].Products, coded.Pick(rows, r.Train), t.shared)
	if err != nil {
		return err
	}
	for n, row := range rows {
		for c, i := range r.Test {
			predicted.Set(row, i, outputs.At(n, c))
		}
	}
	return nil
}

// explained sets each target's R² on the tested samples, pooled over its coded rows.
func explained(statistics []float64, coded, predicted *data.Matrix, tested []int) {
	each := coded.Rows / len(statistics)
	for t := range statistics {
		var missed, spread float64
		for k := t * each; k < (t+1)*each; k++ {
			y, guess := data.Pick(coded.Row(k), tested), predicted.Row(k)
			centre := floats.Sum(y) / float64(len(y))
			if floats.Min(y) == floats.Max(y) { // then only the other samples can give a scale
				centre = floats.Sum(coded.Row(k)) / float64(coded.Cols)
			}
			for n, i := range tested {
				missed += (y[n] - guess[i]) * (y[n] - guess[i])
				spread += (y[n] - centre) * (y[n] - centre)
			}
		}
		if spread > 0 {
			statistics[t] = 1 - missed/spread
		}
	}
}
