package validate

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
)

// batchValues bounds the values of the labelings that are held at one time. Few
// samples are quick to decompose again, so their batches can be small. It ignores
// the memory budget, since a labeling's place in its batch affects its rounding.
func batchValues(samples int) int { return min(max(16*samples*samples, 1<<21), 1<<23) }

// drawnValues bounds those of the labelings that are tuned together, before they are coded.
// That must be many where decomposing again is slow.
func drawnValues(samples int) int { return max(batchValues(samples), samples*samples/4) }

// PermutationBytes is the memory that so many permutations of a target's outputs hold: as
// targets, coded, picked for a fold, and predicted with features and without.
func PermutationBytes(count, samples, outputs int) int64 {
	values := int64(count) * int64(samples)
	return 8 * (min(values*int64(outputs), int64(drawnValues(samples))) + 4*min(values*int64(outputs), int64(batchValues(samples))))
}

// trial validates a learner on each labeling, the true one among them.
type trial struct {
	*Folds
	learner   learn.Learner
	reduced   []*Reduced // of the outer folds, where validation kept them
	exchanges shuffle.Exchanges
	units     []int             // of each sample
	many      learn.ManyLearner // if all labelings can be learned at once
	width     int               // of the coded target
	shared    int               // the coded columns that share a decay

	first int // the number of the first labeling that is drawn
	drawn []targets.Target
	tuned learn.Labelings // on those, if the folds can share that work
}

// round is a split, and the labelings of a batch that are validated on it.
type round struct {
	folds.Split
	labelings []int
	reduced   *Reduced     // nil unless it was kept
	residuals *data.Matrix // of its test samples, if they are known already
}

func (f *Folds) newTrial(learner learn.Learner, count int) (*trial, error) {
	all, err := f.exchanges(count, true)
	width := f.Target.Kind().Contrasts().Cols
	t := &trial{Folds: f, learner: learner, exchanges: all, units: f.Nesting.Units(), width: width, shared: width}
	if each, ok := learner.(learn.Each); ok {
		learner, t.shared = each.Learner, 1
	}
	if many, ok := learner.(learn.ManyLearner); ok && !f.Prep.Supervised() {
		t.many = many
	}
	return t, err
}

// draw makes as many labelings as can be held, from the first on. If the folds can share a
// decomposition, it tunes on the labelings, and returns the true target's fits to allSplits.
func (t *trial) draw(ctx context.Context, first int) (fits []*learn.Fit, err error) {
	const perFold = 32 // the values that tuning keeps
	most := drawnValues(t.Len()) / (t.Len() + perFold*len(t.Splits)) / t.Target.Columns()
	t.first, t.drawn, t.tuned = first, make([]targets.Target, min(max(1, most), t.exchanges.Count()+1-first)), nil
	err = parallel.For(ctx, len(t.drawn), func(_, n int) error {
		t.drawn[n] = t.exchanges.Target(first + n)
		return nil
	})
	partly := slices.ContainsFunc(t.Splits, func(s folds.Split) bool { return len(s.Train)+len(s.Test) < t.Len() })
	if err != nil || t.many == nil || !t.shareGram() || t.exchanges[0].MovesFolds || partly {
		return nil, err
	}
	var columns []targets.Target
	for _, labeling := range t.drawn {
		for c := range labeling.Columns() {
			columns = append(columns, labeling.Column(c))
		}
	}
	problem := t.Whole.Problem
	problem.Target = t.Target.Column(0)
	fits, t.tuned, err = t.many.FitLabelings(ctx, problem, trainingSets(t.allSplits(), t.Whole.Train), columns)
	return fits, err
}

func (t *trial) statistic() string {
	switch {
	case !t.Target.IsClass():
		return "share of squared error removed"
	case t.many != nil:
		return "share of the coded classes' error removed"
	}
	return "share of the probabilities' error removed"
}

// run returns the gain of each target in each labeling.
func (t *trial) run(ctx context.Context) ([][]gain, error) {
	total, gains := t.exchanges.Count()+1, make([][]gain, len(t.exchanges))
	for target := range gains {
		gains[target] = make([]gain, total)
	}
	size, advance := max(1, batchValues(t.Len())/(t.Len()*t.width)), progress.Start(ctx, "Permuting", total*len(t.Splits))
	ctx = progress.With(ctx, nil)
	defer func() { t.drawn, t.tuned = nil, nil }()
	for first := 0; first < total; {
		if first >= t.first+len(t.drawn) || t.drawn == nil {
			if _, err := t.draw(ctx, first); err != nil {
				return nil, err
			}
		}
		count := min(size, t.first+len(t.drawn)-first)
		if err := t.runBatch(ctx, first, count, gains, advance); err != nil {
			return nil, err
		}
		first += count
	}
	return gains, nil
}

// batch is some labelings. Its matrices have width rows for each, and a column for each sample.
type batch struct {
	targets   []targets.Target
	coded     *data.Matrix
	baseline  *data.Matrix // held-out predictions by the training mean and the confounds
	predicted *data.Matrix // and by those with the features
}

func (t *trial) runBatch(ctx context.Context, first, count int, gains [][]gain, advance func(int)) error {
	newMatrix := func() *data.Matrix { return linalg.New(count*t.width, t.Len()) }
	b := batch{t.drawn[first-t.first:][:count], newMatrix(), newMatrix(), newMatrix()}
	err := parallel.For(ctx, count, func(_, n int) error {
		copy(t.rowsOf(b.coded, n).Data, b.targets[n].Kind().Contrasts().Transposed().Data)
		return nil
	})
	if err != nil {
		return err
	}
	rounds, tested := t.rounds(first, count)
	if t.tuned != nil {
		residuals, err := t.tuned.Residuals(ctx, (first-t.first)*t.Target.Columns(), b.coded, t.shared)
		if err != nil {
			return err
		}
		for s := range rounds {
			rounds[s].residuals = residuals[1+s]
		}
	}
	workers := 1 // refits run side by side within a round
	if t.many != nil {
		workers = t.Workers(len(rounds))
	}
	err = parallel.Limit(ctx, workers, len(rounds), func(_, r int) error { return rounds[r].Blame(t.runRound(ctx, rounds[r], b, advance)) })
	if err != nil {
		return err
	}
	return parallel.For(ctx, count, func(_, n int) error {
		each := t.width / len(gains)
		for target := range gains {
			lo := n*t.width + target*each
			gains[target][first+n] = newGain(b.coded.RowRange(lo, lo+each), b.baseline.RowRange(lo, lo+each), b.predicted.RowRange(lo, lo+each), tested[n])
		}
		return nil
	})
}

// runRound predicts a round's held-out samples for each of its labelings.
func (t *trial) runRound(ctx context.Context, r round, b batch, advance func(int)) error {
	rows := make([]int, len(r.labelings)*t.width)
	for n := range rows {
		rows[n] = r.labelings[n/t.width]*t.width + n%t.width
	}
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
			rounds, held = append(rounds, round{Split: split, labelings: data.Indices(count)}), append(held, split.Test...)
			if s < len(t.reduced) {
				rounds[s].reduced = t.reduced[s]
			}
		}
		return rounds, slices.Repeat([][][]int{t.byUnit(held)}, count)
	}
	seen := map[string]int{}
	for b := range count {
		tests := e.Tests(first + b)
		for _, test := range tests {
			key := fmt.Sprint(test)
			if _, ok := seen[key]; !ok {
				seen[key], rounds = len(rounds), append(rounds, round{Split: folds.HoldOut("", t.Len(), test)})
			}
			own := &rounds[seen[key]]
			own.labelings = append(own.labelings, b)
		}
		tested = append(tested, t.byUnit(slices.Concat(tests...)))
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
	if r.reduced != nil {
		return t.foldOf(r.reduced, r.Split, t.Target)
	}
	return t.Fold(ctx, r.Split)
}
