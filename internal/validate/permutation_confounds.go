package validate

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
)

const (
	walkSweeps = 10  // proposed trades for each slot
	oddsSteps  = 300 // of gradient ascent, which also keeps the odds of separable classes finite
)

// residuals returns what amounts trade: the part that the confounds and the blocks do
// not explain (Freedman and Lane). An amount that belongs to whole groups can only
// follow their mean confounds.
func (e *exchange) residuals(j Job) ([]float64, error) {
	confounds := j.Confounds
	if confounds != nil && !e.mixed() {
		confounds = confounds.Clone()
		for _, group := range e.slots {
			mean := confounds.PickRows(group.samples).ColMeans()
			for _, i := range group.samples {
				copy(confounds.Row(i), mean)
			}
		}
	}
	nuisance, err := NewNuisance(j.Len(), confounds, j.Nesting.Blocks)
	if err != nil {
		return nil, err
	}
	return nuisance.Residual(e.target.Values.Transposed()).Row(0), nil
}

// setOdds lets classes trade in proportion to their odds given the confounds (Berrett
// et al.'s conditional permutation test). It fits a logistic regression on an intercept
// and a centred, orthonormal basis of the confounds, for which a step of 2 is safe.
func setOdds(slots []slot, confounds *data.Matrix) error {
	if len(slots) == 0 {
		return nil
	}
	means := linalg.New(len(slots), confounds.Cols)
	for s, slot := range slots {
		copy(means.Row(s), confounds.PickRows(slot.samples).ColMeans())
	}
	confounding, err := gram.NewConfounding(means)
	if err != nil {
		return err
	}
	basis, logOdds := confounding.Basis, linalg.New(len(slots), len(slots[0].shares))
	gaps := logOdds.Clone()
	for step := 0; step < oddsSteps && basis.Cols > 0; step++ {
		for s, slot := range slots {
			copy(gaps.Row(s), logOdds.Row(s))
			linalg.Softmax(gaps.Row(s))
			floats.Sub(gaps.Row(s), slot.shares)
		}
		linalg.AddProduct(logOdds, -2, basis, linalg.AsIs, linalg.TMul(basis, gaps), linalg.AsIs)
		mean := gaps.ColMeans()
		for s := range slots {
			floats.AddScaled(logOdds.Row(s), -2, mean)
		}
	}
	for s := range slots {
		slots[s].logOdds = logOdds.Row(s)
	}
	return nil
}

// walk trades labels between random pairs, in place. The walk is reversible, so
// the true labels and others that are each one walk from a common hub are
// exchangeable, however short it is (Besag and Clifford).
func (e *exchange) walk(sources []int, random *rand.Rand) []int {
	for _, set := range e.sets {
		for range walkSweeps * len(set) {
			a, b := set[random.IntN(len(set))], set[random.IntN(len(set))]
			ofA, ofB, logRatio := e.slots[sources[a]].shares, e.slots[sources[b]].shares, 0.0
			for class, odds := range e.slots[a].logOdds {
				logRatio += (ofB[class] - ofA[class]) * (odds - e.slots[b].logOdds[class])
			}
			if logRatio >= 0 || random.ExpFloat64() > -logRatio {
				sources[a], sources[b] = sources[b], sources[a]
			}
		}
	}
	return sources
}
