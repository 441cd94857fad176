package ridge

import (
	"context"
	"slices"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// batchTargets is how many coded targets are left out together.
const batchTargets = 1024

// tune chooses each fold's decay for every labeling. One B per knot serves them all.
func (s *shared) tune(ctx context.Context, lot []*fold, labelings []targets.Target) error {
	tunings := make([]*tuning, len(lot))
	for n, f := range lot {
		tunings[n] = &f.tuning
	}
	whole := sync.OnceValue(func() *data.Matrix { return linalg.New(s.vectors.Rows, s.vectors.Rows) })
	cells, single := newCells(labelings), s.vectors.Rows >= singleSamples && !s.lowRank
	return search(&s.spectrum, tunings, len(labelings), func(decay float64, some []int) (*data.Matrix, error) {
		b, byCells := s.inverseAt(decay), cells.repay(len(lot), len(some))
		if single && !byCells {
			if errors, err := s.errorsInSingle(ctx, lot, whole(), b, data.Pick(labelings, some)); errors != nil || err != nil {
				return errors, err
			}
			single = false
		}
		if err := fill[float64](ctx, whole(), b); err != nil {
			return nil, err
		}
		if byCells {
			return cells.errors(ctx, lot, s.workers(lot), whole(), some)
		}
		return s.errors(ctx, lot, whole(), data.Pick(labelings, some))
	})
}

// inBatches returns folds × labelings: what measure gives for some at a time, or nil once that is.
// Y is samples × their centred contrasts, of which each has width.
func inBatches(labelings []targets.Target, measure func(y *data.Matrix, width int) (*data.Matrix, error)) (*data.Matrix, error) {
	var all []*data.Matrix
	width := max(1, labelings[0].Classes-1)
	for batch := range slices.Chunk(labelings, max(1, batchTargets/width)) {
		rows := make([]*data.Matrix, len(batch))
		parallel.Each(len(batch), func(_, n int) { rows[n] = linalg.CentreRows(batch[n].Kind().Contrasts().Transposed()) })
		some, err := measure(linalg.Stack(rows...).Transposed(), width)
		if some == nil || err != nil {
			return nil, err
		}
		all = append(all, some.Transposed())
	}
	return linalg.Stack(all...).Transposed(), nil
}

// errors returns folds × labelings: the summed squares of the left-out residuals.
func (s *shared) errors(ctx context.Context, lot []*fold, whole *data.Matrix, labelings []targets.Target) (*data.Matrix, error) {
	return inBatches(labelings, func(y *data.Matrix, width int) (*data.Matrix, error) {
		return s.sumSquares(ctx, lot, whole, linalg.Mul(whole, y), width, false)
	})
}

// sumSquares returns the summed squares of each fold's left-out residuals, for each run of width columns of a = By.
func (s *shared) sumSquares(ctx context.Context, lot []*fold, whole, a *data.Matrix, width int, single bool) (*data.Matrix, error) {
	sums := linalg.New(len(lot), a.Cols/width)
	return sums, parallel.Limit(ctx, s.workers(lot), len(lot), func(_, f int) error {
		squares := make([]float64, a.Cols)
		lot[f].leaveOut(rowsOf(whole), a, single, func(_ []int, residuals *data.Matrix) {
			for n := range residuals.Rows {
				for t, v := range residuals.Row(n)[:len(squares)] {
					squares[t] += v * v
				}
			}
		})
		copy(sums.Row(f), sumRuns(squares, width))
		return nil
	})
}

// Residuals implements [learn.Labelings].
func (s *shared) Residuals(ctx context.Context, first int, y *data.Matrix, width int) ([]*data.Matrix, error) {
	y = linalg.CentreRows(y.Clone()) // B annuls the means, but for rounding
	projected, residuals := linalg.Mul(y, s.vectors), make([]*data.Matrix, len(s.solutions))
	return residuals, parallel.Limit(ctx, s.workers(s.folds), len(s.folds), func(_, f int) error {
		out, chosen := s.folds[f].out, s.folds[f].chosen[1+first:]
		own := linalg.New(y.Rows, len(out))
		for _, runs := range folds.Members(y.Rows/width, chosen) {
			o := s.folds[f].outer(s.inverseAt(s.folds[f].decays[chosen[runs[0]]]))
			for rows := range slices.Chunk(linalg.RowsOfRuns(runs, width), chunkRows) {
				missed := o.residuals(y.Pick(rows, out).Transposed(), projected.PickRows(rows)).Transposed()
				for n, row := range rows {
					copy(own.Row(row), missed.Row(n))
				}
			}
		}
		residuals[s.folds[f].place] = own
		return nil
	})
}
