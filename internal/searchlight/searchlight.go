// Package searchlight cross-validates ridge regression on each of many sets of features, such as
// spheres or regions, and tests them all by permutation.
//
// The decay uses no label, so a set's held-out outputs are linear in the coded target. One
// solution for a few columns that span the labelings then serves them all.
package searchlight

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/validate"
)

// Decay is in units of a set's scale: the mean squared length of its samples, less their fit to the mean and the confounds.
const Decay = 0.3

// Level is the corrected p up to which a set counts as significant.
const Level = 0.05

const (
	mostTogether = 128     // sets in a batch, which read their features once
	fewestJobs   = 64      // so that cores share the work evenly, and progress shows
	mostSums     = 1 << 18 // sets in a batch × labelings
	heldValues   = 1 << 21 // of a batch's features, unless a Gram matrix has more
)

// Result has a value for each set.
type Result struct {
	Scores []float64 // balanced accuracy, or R²
	Chance data.Scores
	// Correlations are those of the held-out outputs with the coded target, less what the mean and the confounds predict of it.
	Correlations []float64
	P            []float64         // corrected over all sets; nil without permutations
	Test         *data.Permutation // of the set with the least p
	Studentised  bool              // whether each p is the larger of two, of which one is studentised
}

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

// Run scores the sets in the folds that f describes, which need not be built.
func Run(ctx context.Context, f *validate.Folds, sets geometry.FeatureSets) (Result, error) {
	exchanges, err := f.Exchanges(f.Shuffles, true)
	if err != nil {
		return Result{}, err
	}
	if f.Shuffles == 0 || !exchanges[0].MovesFolds {
		return run(ctx, "Searching", f, exchanges, sets)
	}
	// Folds that follow the labels would have to be made, and solved, for each labeling. A test on
	// folds that never saw the labels is as exact, and one solution serves it.
	untested, blind := *f, withBlindFolds(*f)
	untested.Shuffles = 0
	scored, err := Run(ctx, &untested, sets)
	if err == nil {
		exchanges, err = blind.Exchanges(f.Shuffles, true)
	}
	if err != nil {
		return Result{}, err
	}
	tested, err := run(ctx, "Permuting", blind, exchanges, sets)
	if tested.Scores, tested.Chance = scored.Scores, scored.Chance; err == nil {
		tested.Test.Scheme += ", on folds that were dealt without regard to the labels"
	}
	return tested, err
}

// withBlindFolds deals the groups at random to folds that hold out as many as before.
func withBlindFolds(f validate.Folds) *validate.Folds {
	groups, given := folds.Members(f.Len(), f.Groups), f.Splits
	rand.New(rand.NewPCG(f.Seed, 1)).Shuffle(len(groups), func(a, b int) { groups[a], groups[b] = groups[b], groups[a] })
	f.Splits, f.Nesting.Stratified = nil, false
	for _, split := range given {
		// Duplicates have joined groups that the user's folds may part.
		count := min(len(groups), len(folds.Members(len(split.Test), data.Pick(f.Groups, split.Test))))
		if count > 0 {
			f.Splits, groups = append(f.Splits, folds.HoldOut(split.Name, f.Len(), slices.Concat(groups[:count]...))), groups[count:]
		}
	}
	return &f
}

func run(ctx context.Context, stage string, f *validate.Folds, exchanges shuffle.Exchanges, sets geometry.FeatureSets) (Result, error) {
	s, sizes := &study{Folds: f, sets: sets}, sampleSizes(sets)
	var err error
	if s.labelings, err = drawLabelings(ctx, f.Target, exchanges, sizes[len(sizes)/2]); err != nil {
		return Result{}, err
	}
	if s.scorer = newScorer(f); s.scorer.chance() == (data.Scores{}) {
		return Result{}, errors.New("the samples that are held out all have one value of the target, so R² is not defined; choose other --folds")
	}
	s.separate = sync.OnceValues(func() ([]*pass, error) { return s.newPasses(ctx, true) })
	together := max(1, min(mostTogether, sets.Len()/fewestJobs, mostSums/s.labelings.count))
	jobs := cut(sets.Keys, data.Span{Hi: sets.Len()}, together)
	workers, err := s.workers(ctx, together, sizes[len(sizes)-1])
	if err == nil {
		s.shared, err = s.newPasses(ctx, f.Prep.Learned())
	}
	if err != nil {
		return Result{}, err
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
		return Result{}, err
	}
	for _, w := range all {
		found.largest.include(w.largest)
	}
	return s.result(found), nil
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
