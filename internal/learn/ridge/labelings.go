package ridge

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

const (
	batchTargets  = 1024 // coded ones are left out together
	singleSamples = 500  // or more repay trying float32
)

// tune chooses each fold's decay for every labeling. One B per knot serves them all.
func (s *shared) tune(ctx context.Context, lot []*fold, labelings []targets.Target) error {
	tunings := make([]*tuning, len(lot))
	for n, f := range lot {
		tunings[n] = &f.tuning
	}
	whole := sync.OnceValue(func() *data.Matrix { return linalg.New(s.vectors.Rows, s.vectors.Rows) })
	cells, single := newCells(labelings), len(labelings) == 1 && s.vectors.Rows >= singleSamples && !s.lowRank
	return search(&s.spectrum, tunings, len(labelings), func(decay float64, some []int) (*data.Matrix, error) {
		if single {
			if errors, err := s.errorsInSingle(ctx, lot, whole(), decay, labelings[0]); errors != nil || err != nil {
				return errors, err
			}
			single = false
		}
		if err := fill[float64](ctx, whole(), s.inverseAt(decay)); err != nil {
			return nil, err
		}
		if cells.repay(len(lot), len(some)) {
			return cells.errors(ctx, lot, s.workers(lot), whole(), some)
		}
		return s.errors(ctx, lot, whole(), data.Pick(labelings, some))
	})
}

// errors returns folds × labelings: the summed squares of the left-out residuals.
func (s *shared) errors(ctx context.Context, lot []*fold, b *data.Matrix, labelings []targets.Target) (*data.Matrix, error) {
	errors, first, width := linalg.New(len(lot), len(labelings)), 0, max(1, labelings[0].Classes-1)
	for batch := range slices.Chunk(labelings, max(1, batchTargets/width)) {
		y := linalg.New(len(batch)*width, b.Rows)
		parallel.Each(len(batch), func(_, n int) {
			copy(y.Data[n*width*y.Cols:], batch[n].Kind().Contrasts().Transposed().Data)
		})
		if err := s.sumSquares(ctx, lot, errors.View(0, errors.Rows, first, first+len(batch)), b, linalg.MulT(b, centreRows(y))); err != nil {
			return nil, err
		}
		first += len(batch)
	}
	return errors, nil
}

// errorsInSingle is errors for one labeling, with B from float32 kernels. It returns nil unless
// their rounding was harmless. To learn that, it leaves out what rounding adds to By, as if
// that were a target, which meets whatever magnifies it.
func (s *shared) errorsInSingle(ctx context.Context, lot []*fold, whole *data.Matrix, decay float64, labeling targets.Target) (*data.Matrix, error) {
	const harmless = 1e-6 // of a residual; over all samples, that cancels to under 1e-7 of the error
	b := s.inverseAt(decay)
	floats.Scale(1/floats.Max(b.weights), b.weights) // into float32's range; no residual depends on B's unit
	if err := fill[float32](ctx, whole, b); err != nil {
		return nil, err
	}
	y := centreRows(labeling.Kind().Contrasts().Transposed()).Transposed()
	exact, rounding, sums := b.times(y), linalg.Mul(whole, y), linalg.New(len(lot), 2)
	floats.Sub(rounding.Data, exact.Data)
	err := s.sumSquares(ctx, lot, sums, whole, linalg.Stack(exact.Transposed(), rounding.Transposed()).Transposed())
	for f := range sums.Rows {
		if small := sums.At(f, 1) < harmless*harmless*sums.At(f, 0); !small {
			return nil, err
		}
	}
	return sums.View(0, sums.Rows, 0, 1).Clone(), err
}

// sumSquares sets each fold's row of sums to the summed squares of its left-out residuals, for
// each run of columns of a = By.
func (s *shared) sumSquares(ctx context.Context, lot []*fold, sums, b, a *data.Matrix) error {
	return parallel.Limit(ctx, s.workers(lot), len(lot), func(_, f int) error {
		squares := make([]float64, a.Cols)
		lot[f].leaveOut(rowsOf(b), a, func(_ []int, residuals *data.Matrix) {
			for n := range residuals.Rows {
				for t, v := range residuals.Row(n)[:len(squares)] {
					squares[t] += v * v
				}
			}
		})
		copy(sums.Row(f), sumRuns(squares, a.Cols/sums.Cols))
		return nil
	})
}

// centreRows takes from each row its mean, which B annuls but for rounding.
func centreRows(y *data.Matrix) *data.Matrix {
	for t := range y.Rows {
		floats.AddConst(-floats.Sum(y.Row(t))/float64(y.Cols), y.Row(t))
	}
	return y
}

// Residuals implements [learn.Labelings].
func (s *shared) Residuals(ctx context.Context, first int, y *data.Matrix, width int) ([]*data.Matrix, error) {
	y = centreRows(y.Clone())
	projected, residuals := linalg.Mul(y, s.vectors), make([]*data.Matrix, len(s.solutions))
	return residuals, parallel.Limit(ctx, s.workers(s.folds), len(s.folds), func(_, f int) error {
		out, chosen := s.folds[f].out, s.folds[f].chosen[1+first:]
		own := linalg.New(y.Rows, len(out))
		for _, runs := range folds.Members(y.Rows/width, chosen) {
			o := s.folds[f].outer(s.inverseAt(s.folds[f].decays[chosen[runs[0]]]))
			for rows := range slices.Chunk(rowsOfRuns(runs, width), chunkRows) {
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
