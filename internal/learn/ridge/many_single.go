package ridge

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// singleImages is squaredImages on float32 kernels, with memory that it reuses.
type singleImages struct {
	band, targets linalg.Single
	failed        bool
}

// squares returns nil where float32 would save little, and once its rounding was not harmless. To
// learn that, it finds the last run of width rows in float64 too. The first run, which may be the
// true target, is always in float64.
func (s *singleImages) squares(ctx context.Context, operator, all *data.Matrix, rows []int, width int) ([]float64, error) {
	const bandRows, inRange = 384, 1e50 // squares between that and its inverse come from values that float32 holds
	if n := operator.Cols; s.failed || n < singleSamples || len(rows) < max(singleTargets, 8*width) || len(rows) >= 3*n {
		return nil, nil
	}
	squares, last := make([]float64, len(rows)), len(rows)-width
	exact := linalg.MulT(all.PickRows(slices.Concat(rows[:width], rows[last:])), operator)
	moved, room := 0.0, linalg.New(min(batchTargets, len(rows)), bandRows)
	for first := 0; first < len(rows); first += batchTargets {
		some := rows[first:min(first+batchTargets, len(rows))]
		s.targets.SetRows(all, some)
		for band := range slices.Chunk(data.Indices(operator.Rows), bandRows) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			clear(room.Data)
			images := room.View(0, len(some), 0, len(band))
			linalg.AddProductOfSingles(images, 1, &s.targets, s.band.SetRows(operator, band))
			for t := range some {
				image := images.Row(t)
				if squares[first+t] += floats.Dot(image, image); first+t >= last {
					floats.Sub(image, exact.Row(width + first + t - last)[band[0]:][:len(band)])
					moved += floats.Dot(image, image)
				}
			}
		}
	}
	for t := range width {
		squares[t] = floats.Dot(exact.Row(t), exact.Row(t))
	}
	sound := moved < harmless*harmless*floats.Sum(squares[last:]) && !floats.HasNaN(squares) && floats.Min(squares) > 1/inRange && floats.Max(squares) < inRange
	if s.failed = !sound; s.failed {
		return nil, nil
	}
	return squares, nil
}
