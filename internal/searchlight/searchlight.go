// Package searchlight cross-validates ridge regression on each of many sets of features, such as
// spheres or regions, and tests them all by permutation.
//
// The decay uses no label, so a set's held-out outputs are linear in the coded target. One
// solution for a few columns that span the labelings then serves them all.
package searchlight

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/validate"
)

// Decay is in units of a set's scale: the mean squared length of its samples, less their fit to the mean and the confounds.
const Decay = 0.3

// Result has a value for each set.
type Result struct {
	Scores []float64 // balanced accuracy, or R²
	Chance data.Scores
	// Correlations are those of the held-out outputs with the coded target, less what the mean and the confounds predict of it.
	Correlations []float64
	P            []float64         // corrected over all sets; nil without permutations
	Test         *data.Permutation // of the set with the least p
	// Second names a further test, if each p is the larger of two.
	Second string
}

// Run scores the sets in the folds that f describes, which need not be built.
func Run(ctx context.Context, f *validate.Folds, sets geometry.FeatureSets) (r Result, err error) {
	if r.Chance = newScorer(f).chance(); r.Chance == (data.Scores{}) {
		return r, errors.New("the samples that are held out all have one value of the target, so R² is not defined; choose other --folds")
	}
	exchanges, err := f.Exchanges(f.Shuffles, true)
	if err != nil {
		return r, err
	}
	// Folds that follow the labels would have to be made, and solved, for each labeling. A test on
	// folds that never saw the labels is as exact, and one solution serves it.
	moves, first := exchanges[0].MovesFolds, shuffled(f, exchanges)
	if moves {
		first = draws{count: 1, contrasts: first.contrasts}
	}
	found, err := search(ctx, "Searching", f, first, sets)
	if err != nil {
		return r, err
	}
	if r.Scores, r.Correlations = found.scores, signedRoots(found.observed.plain); f.Shuffles == 0 {
		return r, nil
	}
	if moves {
		f = withBlindFolds(*f)
		if exchanges, err = f.Exchanges(f.Shuffles, true); err == nil {
			found, err = search(ctx, "Permuting", f, shuffled(f, exchanges), sets)
		}
	}
	if err == nil {
		err = r.test(ctx, f, exchanges[0], found, sets)
	}
	if err == nil && moves {
		r.Test.Scheme += ", on folds that were dealt without regard to the labels"
	}
	return r, err
}

// heldOutUnits counts the units of a test that the folds hold out.
func heldOutUnits(f *validate.Folds) int {
	var tested []int
	for _, split := range f.Splits {
		tested = append(tested, split.Test...)
	}
	return len(folds.Members(len(tested), data.Pick(f.Nesting.Units(), tested)))
}

// fewUnits reports whether they are too few for flipping them to reach significance.
func fewUnits(f *validate.Folds) bool {
	return len(folds.Members(f.Len(), f.Nesting.Units())) < folds.FewestUnits
}

func shuffled(f *validate.Folds, exchanges shuffle.Exchanges) draws {
	return draws{
		count: exchanges.Count() + 1, studentised: f.Shuffles > 0 && exchanges[0].WithinUnits() && fewUnits(f) && heldOutUnits(f) > 1,
		contrasts: func(b int) *data.Matrix { return exchanges.Target(b).Kind().Contrasts() },
	}
}

// test corrects each set's p by the largest statistic of each labeling (Nichols and Holmes). Where shuffles
// could mistake unlike noise for an effect, it takes a second test, and the larger p.
func (r *Result) test(ctx context.Context, f *validate.Folds, e *shuffle.Exchange, found *findings, sets geometry.FeatureSets) error {
	r.Correlations = signedRoots(found.observed.plain)
	plain := newNull("held-out correlation", found.largest.plain, found.observed.plain)
	second := plain
	switch {
	case found.studentised:
		r.Second, second = "the correlation over its standard error", newNull("studentised "+plain.name, found.largest.studentised, found.observed.studentised)
	case e.NeedsWild() && !fewUnits(f):
		flipped, err := e.Wild()
		if err == nil {
			found, err = search(ctx, "Bootstrapping", f, draws{count: f.Shuffles + 1, contrasts: flipped}, sets)
		}
		if err != nil {
			return err
		}
		r.Second, second = "a wild bootstrap", newNull(plain.name+" in a wild bootstrap", found.largest.plain, found.observed.plain)
	}
	r.P = make([]float64, sets.Len())
	for set := range r.P {
		r.P[set] = max(plain.p(set), second.p(set))
	}
	// Where nothing is significant, the test of the strongest set says why.
	best := slices.MinFunc(data.Indices(len(r.P)), func(a, b int) int {
		return cmp.Or(cmp.Compare(min(r.P[a], 2*validate.Significance), min(r.P[b], 2*validate.Significance)), cmp.Compare(r.Correlations[b], r.Correlations[a]))
	})
	r.Test = new(f.Test(e, plain.statistic(best), second.statistic(best)))
	r.Test.P, r.Test.Count = slices.Min(r.P), e.Count
	return nil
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
