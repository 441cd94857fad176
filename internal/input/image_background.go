package input

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

var errAllBackground = errors.New("every voxel is 0 or not finite, in every sample; check the files")

// dropBackground removes, in place, the voxels that are 0 or not finite in
// every row, and returns the others: nil if that is all of them.
func dropBackground[T data.Float](ctx context.Context, rows data.Rows[T]) ([]int32, error) {
	const stretch = 1 << 14
	size := len(rows[0])
	found := make([][]data.Span, (size+stretch-1)/stretch)
	err := parallel.For(ctx, len(found), func(_, i int) error {
		found[i] = backgroundIn(rows, data.Span{Lo: i * stretch, Hi: min(size, (i+1)*stretch)})
		return nil
	})
	background := slices.Concat(found...)
	if err != nil || len(background) == 0 {
		return nil, err
	}
	var kept []data.Span
	voxels, next := make([]int32, 0, size), 0
	for _, run := range append(background, data.Span{Lo: size}) {
		kept = append(kept, data.Span{Lo: next, Hi: run.Lo})
		for ; next < run.Lo; next++ {
			voxels = append(voxels, int32(next))
		}
		next = run.Hi
	}
	if len(voxels) == 0 {
		return nil, errAllBackground
	}
	return voxels, parallel.For(ctx, len(rows), func(_, i int) error {
		n := 0
		for _, run := range kept {
			n += copy(rows[i][n:], rows[i][run.Lo:run.Hi])
		}
		rows[i] = rows[i][:n:n]
		return nil
	})
}

// backgroundIn returns the runs of background within a span. Each row is read
// only where those before it were blank, so a first row without blanks ends the search.
func backgroundIn[T data.Float](rows data.Rows[T], span data.Span) []data.Span {
	runs, spare := []data.Span{span}, []data.Span(nil)
	for i := 0; i < len(rows) && len(runs) > 0; i++ {
		narrowed := spare[:0]
		for _, run := range runs {
			start := run.Lo
			for k, v := range rows[i][run.Lo:run.Hi] {
				if v != 0 && data.Finite(float64(v)) {
					narrowed = appendRun(narrowed, start, run.Lo+k)
					start = run.Lo + k + 1
				}
			}
			narrowed = appendRun(narrowed, start, run.Hi)
		}
		runs, spare = narrowed, runs
	}
	return runs
}

func appendRun(runs []data.Span, lo, hi int) []data.Span {
	if lo == hi {
		return runs
	}
	return append(runs, data.Span{Lo: lo, Hi: hi})
}

func noteBackground(set *data.Set) {
	size := set.Space.Grid.Size()
	set.Space.Background = true
	noteOmission(set, fmt.Sprintf("no mask: %d of %d voxels are 0 or not finite in every sample, and were left out as background", size-set.Space.Features, size))
}
