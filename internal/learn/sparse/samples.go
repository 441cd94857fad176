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
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// samples are those of a problem, which all its paths share. Their values stay in the source.
type samples struct {
	source    data.Source
	origin    []float64 // also fills gaps; NaN for a feature that is left out
	confounds *data.Matrix
	target    targets.Target
	codes     *data.Matrix // outputs × samples
	logistic  bool
}

// columns returns some features × the samples, each less its origin and times its factor.
func (s *samples) columns(features []int, factors []float64) (*data.Matrix, error) {
	var block data.Block
	columns := linalg.New(len(features), s.codes.Cols)
	if err := data.Columns(s.source, features).Read(&block, data.Span{Hi: columns.Cols}, data.Span{Hi: len(features)}); err != nil {
		return nil, err
	}
	for n, j := range features {
		row := columns.Row(n)
		for i, values := range block.F64 {
			if v := (values[n] - s.origin[j]) * factors[j]; data.Finite(v) {
				row[i] = v
			}
		}
	}
	return columns, nil
}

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
func (s *steepest) add(first int, sizes []float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for j, size := range sizes {
		if size >= s.least && size > 0 {
			s.slopes = append(s.slopes, slope{first + j, size})
		}
	}
	if len(s.slopes) > 4*s.count {
		s.least = s.sorted()[s.count-1].size
	}
}

func (s *steepest) sorted() []slope {
	slices.SortFunc(s.slopes, func(a, b slope) int { return cmp.Or(cmp.Compare(b.size, a.size), a.feature-b.feature) })
	s.slopes = s.slopes[:min(s.count, len(s.slopes))]
	return s.slopes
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
			for k := range outputs {
				for j, v := range block.Row(n*outputs + k) {
					sizes[j] = max(sizes[j], math.Abs(v))
				}
			}
			floats.Mul(sizes, p.factors[features.Lo:features.Hi])
			found[n].add(features.Lo, sizes)
		}
	})
	all := make([][]slope, len(paths))
	parallel.Each(len(paths), func(_, n int) { all[n] = found[n].sorted() })
	return all, err
}

// advance solves and checks, once, the paths that have penalties pending. It reports whether there were any.
func (s *samples) advance(ctx context.Context, paths []*path) (bool, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(p *path) bool { return p.pending == nil })
	if len(paths) == 0 {
		return false, nil
	}
	widest := slices.MaxFunc(paths, func(a, b *path) int { return len(a.working) - len(b.working) })
	affordable := memory.Limit(ctx) / 4 / int64(8*valuesToSolve(1+len(widest.working), s.codes.Cols))
	if err := parallel.Limit(ctx, parallel.Workers(int(min(affordable, int64(len(paths))))), len(paths), func(_, n int) error { return paths[n].solve(ctx) }); err != nil {
		return false, err
	}
	slopes, err := s.scan(ctx, paths)
	for n, p := range paths {
		p.check(slopes[n])
	}
	return true, err
}
