package sparse

import (
	"context"
	"maps"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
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
