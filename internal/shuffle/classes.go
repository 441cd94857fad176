package shuffle

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

const (
	walkSweeps = 10  // proposed trades for each slot
	oddsSteps  = 300 // of gradient ascent, which also keeps the odds of separable classes finite
)

// setMixes numbers the slots' mixes of classes.
func (e *Exchange) setMixes() {
	for s := range e.slots {
		shares := targets.ClassCounts(data.Pick(e.target.Labels, e.slots[s]), e.target.Classes)
		for class := range shares {
			shares[class] /= float64(len(e.slots[s]))
		}
		e.shares = append(e.shares, shares)
	}
	mixes := slices.CompactFunc(slices.SortedFunc(slices.Values(e.shares), slices.Compare), slices.Equal)
	for _, shares := range e.shares {
		number, _ := slices.BinarySearchFunc(mixes, shares, slices.Compare)
		e.values = append(e.values, float64(number))
	}
}

// dealClasses gives each group the sorted labels of its source, stretched to its own
// size, and each sample the one at the place of its source.
func (e *Exchange) dealClasses(labels, sources []int) {
	first := len(e.groups) // of the group's samples among the slots
	for g, own := range e.groups {
		taken := e.groups[sources[g]]
		for place, i := range own {
			if e.mixed() {
				place = sources[first+place] - first
			}
			labels[i] = e.target.Labels[taken[(2*place+1)*len(taken)/(2*len(own))]]
		}
		first += len(own)
	}
}

// addOdds lets classes trade in proportion to their odds given the confounds (Berrett et al.'s
// conditional permutation test). It fits a logistic regression to the next slots, on an intercept
// and a centred, orthonormal basis of the confounds, for which a step of 2 is safe.
func (e *Exchange) addOdds(slots []int) error {
	if len(slots) == 0 {
		return nil
	}
	means := linalg.New(len(slots), e.design.Confounds.Cols)
	for n, s := range slots {
		copy(means.Row(n), e.design.Confounds.PickRows(e.slots[s]).ColMeans())
	}
	confounding, err := gram.NewConfounding(means)
	if err != nil {
		return err
	}
	basis, logOdds := confounding.Basis, linalg.New(len(slots), e.target.Classes)
	gaps := logOdds.Clone()
	for step := 0; step < oddsSteps && basis.Cols > 0; step++ {
		for n, s := range slots {
			copy(gaps.Row(n), logOdds.Row(n))
			linalg.Softmax(gaps.Row(n))
			floats.Sub(gaps.Row(n), e.shares[s])
		}
		linalg.AddProduct(logOdds, -2, basis, linalg.AsIs, linalg.TMul(basis, gaps), linalg.AsIs)
		logOdds.AddToRows(-2, gaps.ColMeans())
	}
	for n := range slots {
		e.logOdds = append(e.logOdds, logOdds.Row(n))
	}
	return nil
}

// walk trades labels between random pairs, in place. The walk is reversible, so
// the true labels and others that are each one walk from a common hub are
// exchangeable, however short it is (Besag and Clifford).
func (e *Exchange) walk(sources []int, random *rand.Rand) []int {
	for _, set := range e.sets {
		for range walkSweeps * len(set) {
			a, b := set[random.IntN(len(set))], set[random.IntN(len(set))]
			ofA, ofB, logRatio := e.shares[sources[a]], e.shares[sources[b]], 0.0
			for class, odds := range e.logOdds[a] {
				logRatio += (ofB[class] - ofA[class]) * (odds - e.logOdds[b][class])
			}
			if logRatio >= 0 || random.ExpFloat64() > -logRatio {
				sources[a], sources[b] = sources[b], sources[a]
			}
		}
	}
	return sources
}
