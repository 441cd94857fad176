package sparse

import (
	"cmp"
	"context"
	"maps"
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

	held map[int][]float64 // the features of some working sets, less their origin
}

// hold reads those of some features that are not held yet, and lets go of all others.
func (s *samples) hold(ctx context.Context, features []int) error {
	const together = 64
	held, samples := make(map[int][]float64, len(features)), s.codes.Cols
	var fresh []int
	for _, j := range features {
		if held[j] = s.held[j]; held[j] == nil {
			held[j], fresh = make([]float64, samples), append(fresh, j)
		}
	}
	s.held = held
	runs := slices.Collect(slices.Chunk(fresh, together))
	blocks := make([]data.Block, parallel.Workers(len(runs)))
	return parallel.For(ctx, len(runs), func(worker, r int) error {
		if err := data.Columns(s.source, runs[r]).Read(&blocks[worker], data.Span{Hi: samples}, data.Span{Hi: len(runs[r])}); err != nil {
			return err
		}
		for n, j := range runs[r] {
			column := held[j]
			for i, values := range blocks[worker].F64 {
				if v := values[n] - s.origin[j]; data.Finite(v) {
					column[i] = v
				}
			}
		}
		return nil
	})
}

// solve solves some paths, as many together as an eighth of the memory budget holds the features of.
func (s *samples) solve(ctx context.Context, paths []*path) error {
	room := int(min(memory.Limit(ctx)/8/8/int64(s.codes.Cols), math.MaxInt32))
	for len(paths) > 0 {
		wanted, count, widest := map[int]bool{}, 0, 1
		for ; count < len(paths) && (count == 0 || len(wanted)+len(paths[count].working) <= room); count++ {
			for _, j := range paths[count].working {
				wanted[j] = true
			}
			widest = max(widest, len(paths[count].working))
		}
		err := s.hold(ctx, slices.Sorted(maps.Keys(wanted)))
		if err == nil {
			workers := parallel.Workers(min(count, room/copiesToSolve/widest))
			err = parallel.Limit(ctx, workers, count, func(_, n int) error { return paths[n].solve(ctx) })
		}
		if paths = paths[count:]; err != nil {
			return err
		}
	}
	return nil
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

// advance solves and checks, once, the paths that have penalties pending. It reports whether there were any.
func (s *samples) advance(ctx context.Context, paths []*path) (bool, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(p *path) bool { return p.pending == nil })
	if len(paths) == 0 {
		return false, nil
	}
	if err := s.solve(ctx, paths); err != nil {
		return false, err
	}
	slopes, err := s.scan(ctx, paths)
	for n, p := range paths {
		p.check(slopes[n])
	}
	return true, err
}
