package searchlight

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// worker scores one batch of neighbouring sets after another, in memory of its own.
type worker struct {
	*study
	found   *findings
	largest statistics // of each labeling, over the sets that it has seen

	batch   data.Span
	union   []int   // the features of the batch's sets, ascending
	members [][]int // of each set, as places in union
	places  []int32 // of each feature in union, plus 1, while that is made; else 0

	features features
	dual     dual
	primal   primal
	outputs  data.Matrix // of one set: tested samples × columns, less the baseline
	truth    data.Matrix // for each set, each sample's outputs for the true labeling
	tally    tally
}

func newWorker(s *study, found *findings) *worker {
	return &worker{study: s, found: found, largest: newStatistics(s.labelings.count), places: make([]int32, s.Set.Space.Features), tally: newTally(s)}
}

func (w *worker) search(ctx context.Context, batch data.Span) error {
	w.gather(batch)
	if batch.Len() > 1 && len(w.union)*w.Len() > w.mostHeld() {
		halves := halve(w.sets.Keys, batch)
		if err := w.search(ctx, halves[0]); err != nil {
			return err
		}
		return w.search(ctx, halves[1])
	}
	err := w.validate(ctx, w.shared)
	if errors.Is(err, errGaps) {
		var passes []*pass
		if passes, err = w.separate(); err == nil {
			err = w.validate(ctx, passes)
		}
	}
	if errors.Is(err, linalg.ErrNotPositive) {
		return fmt.Errorf("a fold's training samples say almost nothing of the confounds that its test samples have; look for an extreme value in --confound, or choose other --folds: %w", err)
	}
	if err == nil {
		w.record()
	}
	return err
}

// gather lists the features of a batch.
func (w *worker) gather(batch data.Span) {
	w.batch, w.union = batch, w.union[:0]
	w.members = slices.Grow(w.members[:0], batch.Len())[:batch.Len()]
	for set := range w.members {
		w.members[set] = w.sets.Append(w.members[set][:0], batch.Lo+set)
		for _, j := range w.members[set] {
			if w.places[j] == 0 {
				w.union, w.places[j] = append(w.union, j), 1
			}
		}
	}
	slices.Sort(w.union)
	for place, j := range w.union {
		w.places[j] = int32(place + 1)
	}
	for _, members := range w.members {
		for k, j := range members {
			members[k] = int(w.places[j] - 1)
		}
	}
	for _, j := range w.union {
		w.places[j] = 0
	}
}

// validate tallies the held-out outputs of the batch's sets.
func (w *worker) validate(ctx context.Context, passes []*pass) error {
	w.tally.reset(w.batch.Len())
	w.truth.Reshape(w.batch.Len(), w.Len()*w.labelings.width)
	size := len(slices.MaxFunc(w.members, func(a, b []int) int { return len(a) - len(b) }))
	for _, p := range passes {
		w.outputs.Reshape(p.residuals.Rows, p.residuals.Cols)
		solve := w.solveDual
		if size < w.Len() && primalCost(p, size) < dualCost(p, size) {
			solve = w.solvePrimal
		}
		if err := solve(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// collect takes the outputs of one of the batch's sets in a pass.
func (w *worker) collect(p *pass, set int) {
	truth, width := w.truth.Row(set), w.labelings.width
	for row, i := range p.tested() {
		for k, column := range w.labelings.truth {
			truth[i*width+k] = w.labelings.unit * w.outputs.At(row, column)
		}
	}
	w.tally.add(set, p, &w.outputs)
}

// record sums up the batch's sets.
func (w *worker) record() {
	sums, own := w.tally.total(), newStatistics(w.labelings.count)
	for set := range w.batch.Len() {
		w.found.scores[w.batch.Lo+set] = w.scorer.score(w.truth.Row(set))
		own.measure(sums, set, w.found.baseline)
		w.largest.include(own)
		w.found.observed.plain[w.batch.Lo+set], w.found.observed.studentised[w.batch.Lo+set] = own.plain[0], own.studentised[0]
	}
}
