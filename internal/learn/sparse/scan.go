package sparse

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// slope is the size of the loss's slope along a standardised feature, for the output in which that is largest.
type slope struct {
	feature int
	size    float64
}

// steepest collects the largest slopes, and of equals the first features, in whatever order they come.
type steepest struct {
	mu     sync.Mutex
	count  int
	least  float64 // that can still be among them
	slopes []slope
}

// add takes the slopes of consecutive features.
func (s *steepest) add(first int, slopes []float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for j, size := range slopes {
		if size = math.Abs(size); size >= s.least && size > 0 {
			s.slopes = append(s.slopes, slope{first + j, size})
		}
	}
	if len(s.slopes) > 4*s.count {
		s.prune()
	}
}

func (s *steepest) prune() {
	if len(s.slopes) <= s.count {
		return
	}
	sizes := make([]float64, len(s.slopes))
	for n, one := range s.slopes {
		sizes[n] = one.size
	}
	slices.Sort(sizes)
	s.least = sizes[len(sizes)-s.count]
	s.slopes = slices.DeleteFunc(s.slopes, func(one slope) bool { return one.size < s.least })
	if len(s.slopes) > s.count { // some tie
		slices.SortFunc(s.slopes, func(a, b slope) int { return cmp.Or(cmp.Compare(b.size, a.size), a.feature-b.feature) })
		s.slopes = s.slopes[:s.count]
	}
}

// scan returns each path's steepest slopes at its residuals, from one pass over the features.
func (s *samples) scan(ctx context.Context, paths []*path) ([][]slope, error) {
	found, residuals, outputs := make([]steepest, len(paths)), make([]*data.Matrix, len(paths)), s.codes.Rows
	for n, p := range paths {
		found[n].count, residuals[n] = workingSet(p.active()), p.residuals
	}
	err := gram.BackBlocks(progress.With(ctx, nil), s.source, s.origin, linalg.Stack(residuals...), func(features data.Span, block *data.Matrix) {
		for n, p := range paths {
			sizes := block.Row(n * outputs)
			for k := 1; k < outputs; k++ {
				for j, v := range block.Row(n*outputs + k) {
					sizes[j] = max(math.Abs(sizes[j]), math.Abs(v))
				}
			}
			floats.Mul(sizes, p.factors[features.Lo:features.Hi])
			found[n].add(features.Lo, sizes)
		}
	})
	all := make([][]slope, len(paths))
	parallel.Each(len(paths), func(_, n int) {
		found[n].prune()
		all[n] = found[n].slopes
	})
	return all, err
}
