package validate

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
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

	started *batch  // the first, if validation has begun it
	truth   crossed // of the true labels, in cross-decoding
}

func (f *Folds) newTrial(learner learn.Learner) (*trial, error) {
	all, err := f.Exchanges(f.Shuffles, true)
	width := f.Target.Kind().Contrasts().Cols
	t := &trial{Folds: f, learner: learner, reduced: make([]*Reduced, len(f.Splits)), exchanges: all, units: f.Nesting.Units(), width: width, shared: width}
	if t.many = f.manyLearner(learner); f.Target.Columns() > 1 {
		t.shared = 1
	}
	return t, err
}

// manyLearner returns what can learn all labelings at once, or nil.
func (f *Folds) manyLearner(learner learn.Learner) learn.ManyLearner {
	if each, ok := learner.(learn.Each); ok {
		learner = each.Learner
	}
	if many, ok := learner.(learn.ManyLearner); ok && !f.Prep.Supervised() {
		return many
	}
	return nil
}

// draw makes as many labelings as can be held, from the first on. If the folds can share a decomposition
// of all samples' problem, it tunes on the labelings, and returns the first true target's fits to allSplits.
func (t *trial) draw(ctx context.Context, all learn.Problem, first int) (fits []*learn.Fit, err error) {
	partly := slices.ContainsFunc(t.Splits, func(s folds.Split) bool { return len(s.Train)+len(s.Test) < t.Len() })
	together, each := t.many != nil && t.shareGram() && !t.exchanges[0].MovesFolds && !partly, t.Len()
	if together {
		each += 16 * len(t.Splits) // the values that tuning keeps
	}
	most := drawnValues(t.Len()) / each / t.Target.Columns()
	t.first, t.drawn, t.tuned = first, make([]targets.Target, min(max(1, most), t.exchanges.Count()+1-first)), nil
	err = parallel.For(ctx, len(t.drawn), func(_, n int) error {
		t.drawn[n] = t.exchanges.Target(first + n)
		return nil
	})
	if err != nil || !together {
		return nil, err
	}
	var columns []targets.Target
	for _, labeling := range t.drawn {
		for c := range labeling.Columns() {
			columns = append(columns, labeling.Column(c))
		}
	}
	all.Target = t.Target.Column(0)
	fits, t.tuned, err = t.many.FitLabelings(ctx, all, trainingSets(t.allSplits(), t.Whole.Train), columns)
	return fits, err
}

func (t *trial) statistic() string {
	switch {
	case t.Trains != nil:
		return correlationStatistic
	case !t.Target.IsClass():
		return "share of squared error removed"
	case t.many != nil:
		return "share of the coded classes' error removed"
	}
	return "share of the probabilities' error removed"
}

// run returns the gain of each target in each labeling. Cross-decoding has the targets once for each of its crossings.
func (t *trial) run(ctx context.Context) ([][]gain, error) {
	total, gains := t.exchanges.Count()+1, make([][]gain, len(t.exchanges))
	if t.Trains != nil {
		gains = slices.Repeat(gains, len(crossings))
	}
	for target := range gains {
		gains[target] = make([]gain, total)
	}
	advance := progress.Start(ctx, "Permuting", total*len(t.Splits))
	ctx = progress.With(ctx, nil)
	defer func() { t.drawn, t.tuned, t.started = nil, nil, nil }()
	for first := 0; first < total; {
		b, err := t.started, error(nil)
		if t.started = nil; b == nil {
			b, err = t.newBatch(ctx, first)
		}
		if err == nil {
			err = t.finish(ctx, b, gains, advance)
		}
		if err != nil {
			return nil, err
		}
		first += len(b.targets)
	}
	return gains, nil
}

// batch is some labelings. Its matrices have width rows for each, and a column for each sample.
type batch struct {
	first     int
	targets   []targets.Target
	rounds    []round
	tested    [][][]int // by labeling and unit
	coded     *data.Matrix
	baseline  *data.Matrix // held-out predictions by the training mean and the confounds
	predicted *data.Matrix // and by those with the features
}

func (t *trial) newBatch(ctx context.Context, first int) (*batch, error) {
	if t.drawn == nil || first >= t.first+len(t.drawn) {
		if _, err := t.draw(ctx, t.Whole.Problem, first); err != nil {
			return nil, err
		}
	}
	count := min(max(1, batchValues(t.Len())/(t.Len()*t.width)), t.first+len(t.drawn)-first)
	newMatrix := func() *data.Matrix { return linalg.New(count*t.width, t.Len()) }
	b := &batch{first: first, targets: t.drawn[first-t.first:][:count], coded: newMatrix(), baseline: newMatrix(), predicted: newMatrix()}
	b.rounds, b.tested = t.rounds(first, count)
	err := parallel.For(ctx, count, func(_, n int) error {
		copy(t.rowsOf(b.coded, n).Data, b.targets[n].Kind().Contrasts().Transposed().Data)
		return nil
	})
	if err != nil || t.tuned == nil {
		return b, err
	}
	residuals, err := t.tuned.Residuals(ctx, (first-t.first)*t.Target.Columns(), b.coded, t.shared)
	for s := range b.rounds {
		b.rounds[s].residuals = residuals[1+s]
	}
	return b, err
}

// alongside takes an outer fold while validation has it at hand. It runs the fold's round of
// any started batch, and keeps its Gram matrices for the labelings that are left, if there is room.
func (t *trial) alongside(ctx context.Context, split int, fold *Fold) error {
	b := t.started
	if t.keep && (b == nil || len(b.targets) <= t.exchanges.Count()) {
		t.reduced[split] = &Reduced{Prep: fold.Reduced.Prep, Grams: fold.Reduced.Grams} // its sources may be copies of the data
	}
	if b == nil {
		return nil
	}
	r := b.rounds[split]
	r.fold, b.rounds[split].done = fold, true
	return t.runRound(ctx, r, b, func(int) {})
}

// finish runs the rounds that are left, and sets the batch's gains.
func (t *trial) finish(ctx context.Context, b *batch, gains [][]gain, advance func(int)) error {
	workers := 1 // refits run side by side within a round
	if t.many != nil {
		workers = t.Workers(len(b.rounds))
	}
	err := parallel.Limit(ctx, workers, len(b.rounds), func(_, n int) error {
		if r := b.rounds[n]; !r.done {
			return r.Blame(t.runRound(ctx, r, b, advance))
		}
		advance(len(b.targets))
		return nil
	})
	if err != nil {
		return err
	}
	if t.Trains != nil && b.first == 0 {
		t.truth = t.crossed(b, 0)
	}
	return parallel.For(ctx, len(b.targets), func(_, n int) error {
		for target, own := range t.gains(b, n) {
			gains[target][b.first+n] = own
		}
		return nil
	})
}

// gains returns those of one of a batch's labelings.
func (t *trial) gains(b *batch, labeling int) (gains []gain) {
	if t.Trains != nil {
		return t.crossGains(b, labeling)
	}
	each := t.width / len(t.exchanges)
	for lo := labeling * t.width; lo < (labeling+1)*t.width; lo += each {
		gains = append(gains, newGain(b.coded.RowRange(lo, lo+each), b.baseline.RowRange(lo, lo+each), b.predicted.RowRange(lo, lo+each), b.tested[labeling]))
	}
	return gains
}
