package ridge

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const (
	singleSamples = 500 // or more repay trying float32
	singleTargets = 64  // or more repay rounding B to it

	// harmless is the share by which rounding may move a residual. Over all samples, that cancels to under 1e-7 of the error.
	harmless = 1e-6
)

// errorsInSingle is errors on float32 kernels, and fills whole itself. It returns nil unless their
// rounding was harmless. To learn that, it leaves out what rounding adds to one labeling's By, as
// if that were a target, which meets whatever magnifies it.
func (s *shared) errorsInSingle(ctx context.Context, lot []*fold, whole *data.Matrix, b inverse, labelings []targets.Target) (*data.Matrix, error) {
	floats.Scale(1/floats.Max(b.weights), b.weights) // into float32's range; no residual depends on B's unit
	if err := fill[float32](ctx, whole, b); err != nil {
		return nil, err
	}
	return inBatches(labelings, func(y *data.Matrix, width int) (*data.Matrix, error) {
		a, many := linalg.New(y.Rows, y.Cols+width), y.Cols >= singleTargets
		if own := a.View(0, a.Rows, 0, y.Cols); many {
			addInSingle(own, whole, y)
		} else {
			linalg.AddProduct(own, 1, whole, linalg.AsIs, y, linalg.AsIs)
		}
		// The first may be the true target, whose residuals can be far smaller than it is.
		exact := b.times(y.Pick(data.Indices(y.Rows), linalg.RowsOfRuns([]int{0, y.Cols/width - 1}, width)))
		for i := range a.Rows {
			floats.SubTo(a.Row(i)[y.Cols:], a.Row(i)[y.Cols-width:y.Cols], exact.Row(i)[width:])
			copy(a.Row(i), exact.Row(i)[:width])
		}
		sums, err := s.sumSquares(ctx, lot, whole, a, width, many)
		count := y.Cols / width
		for f := range sums.Rows {
			if small := sums.At(f, count) < harmless*harmless*sums.At(f, count-1); !small {
				return nil, err
			}
		}
		return sums.View(0, sums.Rows, 0, count), err
	})
}

// addInSingle adds By to a, by bands of B, so that no rounded copy of all is held.
func addInSingle(a, whole, y *data.Matrix) {
	const band = 512
	var left, right linalg.Single
	for first := 0; first < y.Rows; first += band {
		end := min(first+band, y.Rows)
		linalg.AddProductOfSingles(a, 1, left.Set(whole.RowRange(first, end)), right.Set(y.RowRange(first, end)))
	}
}
