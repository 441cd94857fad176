package searchlight

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sort"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/validate"
)

const (
	mostTogether = 128     // sets in a batch, which read their features once
	fewestJobs   = 64      // so that cores share the work evenly, and progress shows
	mostSums     = 1 << 18 // sets in a batch × labelings
	heldValues   = 1 << 21 // of a batch's features, unless a Gram matrix has more
)

// study is what all sets share.
type study struct {
	*validate.Folds
	sets      geometry.FeatureSets
	labelings labelings
	scorer    scorer
	// The rounds share their passes, or each has its own, in which it fills gaps and learns the preparation.
	shared   []*pass
	separate func() ([]*pass, error)
}

// search validates each set on each of some labelings, as a stage of progress.
func search(ctx context.Context, stage string, f *validate.Folds, d draws, sets geometry.FeatureSets) (*findings, error) {
	s, sizes := &study{Folds: f, sets: sets, scorer: newScorer(f)}, sampleSizes(sets)
	var err error
	if s.labelings, err = drawLabelings(ctx, d, sizes[len(sizes)/2]); err != nil {
		return nil, err
	}
	s.separate = sync.OnceValues(func() ([]*pass, error) { return s.newPasses(ctx, true) })
	together := max(1, min(mostTogether, sets.Len()/fewestJobs, mostSums/s.labelings.count))
	jobs := cut(sets.Keys, data.Span{Hi: sets.Len()}, together)
	workers, err := s.workers(ctx, together, sizes[len(sizes)-1])
	if err == nil {
		s.shared, err = s.newPasses(ctx, f.Prep.Learned())
	}
	if err != nil {
		return nil, err
	}
	found, all := s.newFindings(), make([]*worker, min(workers, len(jobs)))
	for w := range all {
		all[w] = newWorker(s, found)
	}
	advance := progress.Start(ctx, stage, sets.Len())
	err = parallel.Limit(ctx, len(all), len(jobs), func(w, job int) error {
		defer advance(jobs[job].Len())
		return all[w].search(ctx, jobs[job])
	})
	if err != nil {
		return nil, err
	}
	for _, w := range all {
		found.largest.include(w.largest)
	}
	return found, nil
}

// sampleSizes returns the sizes of up to a thousand sets, ascending.
func sampleSizes(sets geometry.FeatureSets) (sizes []int) {
	var features []int
	for _, set := range data.SpreadOut(sets.Len(), 1000) {
		features = sets.Append(features[:0], set)
		sizes = append(sizes, len(features))
	}
	slices.Sort(sizes)
	return sizes
}

// halve parts some sets where the highest bit changes in which their keys differ.
func halve(keys []uint64, sets data.Span) [2]data.Span {
	bit := uint64(1) << (bits.Len64(keys[sets.Lo]^keys[sets.Hi-1]) - 1)
	middle := sets.Lo + sort.Search(sets.Len(), func(i int) bool { return keys[sets.Lo+i]&bit != 0 })
	return [2]data.Span{{Lo: sets.Lo, Hi: middle}, {Lo: middle, Hi: sets.Hi}}
}

// cut halves some sets until no part has more than so many.
func cut(keys []uint64, sets data.Span, most int) []data.Span {
	if sets.Len() <= most {
		return []data.Span{sets}
	}
	halves := halve(keys, sets)
	return append(cut(keys, halves[0], most), cut(keys, halves[1], most)...)
}

// workers returns how many the memory budget holds, given the size of a batch and that of a large set.
func (s *study) workers(ctx context.Context, together, size int) (int, error) {
	l, n, features := s.labelings, float64(s.Len()), float64(s.Set.Space.Features)
	columns, coded, order := float64(l.columns.Cols), float64(l.count*l.width), min(n, 2*float64(size))
	shared := 4*n*coded + 6*n*columns + n*n + 32*features + float64(l.pairValues())
	if s.Prep.Learned() {
		shared += float64(len(s.Splits)) * 3 * features
	}
	own := 3*min(n*float64(together*size), float64(s.mostHeld())) + (4+min(float64(together-1), 12))*order*order + 5*n*(order+columns) +
		float64(together)*(4*float64(l.count)+n*float64(l.width)+float64(2*l.pairValues()/l.count+size)) + rowsTogether*coded + features
	const base = 48e6
	if err := memory.Require(ctx, int64(base+8*(shared+own)), fmt.Sprintf("%d samples with %d permutations", s.Len(), l.count-1)); err != nil {
		return 0, err
	}
	spare := (float64(memory.Limit(ctx)) - base - 8*(shared+own)) / 2 // wide data may take the other half
	return parallel.Workers(1 + int(min(spare/(8*own), math.MaxInt32))), nil
}

func (s *study) mostHeld() int { return max(heldValues, s.Len()*s.Len()) }
