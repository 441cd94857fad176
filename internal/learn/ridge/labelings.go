package ridge

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// batchTargets is how many coded targets are left out together.
const batchTargets = 1024

// tune chooses each fold's decay for every labeling. One B per knot serves them all.
func (s *shared) tune(ctx context.Context, labelings []targets.Target) (sound bool, err error) {
	if s.folds == nil {
		return true, nil
	}
	var b *data.Matrix
	cells := newCells(labelings)
	s.chosen, sound, err = search(&s.spectrum, s.decays, s.limits, len(labelings), func(decay float64, some []int) (*data.Matrix, error) {
		if b == nil {
			b = linalg.New(s.vectors.Rows, s.vectors.Rows)
		}
		s.inverseAt(decay).fill(b)
		if cells.repay(s, len(some)) {
			return cells.errors(ctx, s, b, some)
		}
		return s.errors(ctx, b, data.Pick(labelings, some))
	})
	return sound, err
}

// errors returns folds × labelings: the summed squares of the left-out residuals.
func (s *shared) errors(ctx context.Context, b *data.Matrix, labelings []targets.Target) (*data.Matrix, error) {
	errors, first, width := linalg.New(len(s.folds), len(labelings)), 0, max(1, labelings[0].Classes-1)
	for batch := range slices.Chunk(labelings, max(1, batchTargets/width)) {
		y := linalg.New(len(batch)*width, b.Rows)
		parallel.Each(len(batch), func(_, n int) {
			contrasts := batch[n].Kind().Contrasts()
			copy(y.Data[n*width*y.Cols:], contrasts.Transposed().Data)
		})
		a := linalg.MulT(b, centreRows(y))
		err := parallel.Limit(ctx, s.workers(), len(s.folds), func(_, f int) error {
			squares := make([]float64, a.Cols)
			s.folds[f].leaveOut(rowsOf(b), a, func(_ []int, residuals *data.Matrix) {
				for n := range residuals.Rows {
					for t, v := range residuals.Row(n)[:len(squares)] {
						squares[t] += v * v
					}
				}
			})
			copy(errors.Row(f)[first:], sumRuns(squares, width))
			return nil
		})
		if err != nil {
			return nil, err
		}
		first += len(batch)
	}
	return errors, nil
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
	return residuals, parallel.Limit(ctx, s.workers(), len(s.folds), func(_, f int) error {
		out, chosen := s.folds[f].out, s.chosen[f][1+first:]
		own := linalg.New(y.Rows, len(out))
		for _, runs := range folds.Members(y.Rows/width, chosen) {
			o := s.folds[f].outer(s.inverseAt(s.decays[f][chosen[runs[0]]]))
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
