package validate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/learn"
)

const (
	walkSweeps = 10  // proposed trades for each slot
	oddsSteps  = 300 // of gradient ascent, which also keeps the odds of separable classes finite
)

// allowFor makes labelings keep the target's relation to the confounds. Amounts
// trade only their residuals (Freedman and Lane). Classes trade in proportion to
// their odds given the confounds (Berrett et al.'s conditional permutation test).
func (e *exchange) allowFor(confounds *data.Matrix) error {
	means := linalg.New(len(e.slots), confounds.Cols)
	for s, slot := range e.slots {
		copy(means.Row(s), confounds.PickRows(slot.samples).ColMeans())
	}
	confounding, err := gram.NewConfounding(means)
	if err != nil || confounding.Basis.Cols == 0 {
		e.setOdds(linalg.New(len(e.slots), 1))
		return err
	}
	if e.target.IsClass() {
		e.setOdds(confounding.Basis)
		return nil
	}
	values := linalg.New(1, len(e.slots))
	for s, slot := range e.slots {
		values.Data[s] = slot.value
	}
	for s, residual := range confounding.Residual(values).Row(0) {
		e.slots[s].value = residual
	}
	return nil
}

// setOdds fits a logistic regression of the classes on an intercept and the
// centred, orthonormal columns of basis, for which a step of 2 is safe.
func (e *exchange) setOdds(basis *data.Matrix) {
	if !e.target.IsClass() {
		return
	}
	logOdds, gaps := linalg.New(basis.Rows, e.target.Classes), linalg.New(basis.Rows, e.target.Classes)
	for range oddsSteps {
		for s, slot := range e.slots {
			copy(gaps.Row(s), logOdds.Row(s))
			learn.Softmax(gaps.Row(s))
			gaps.Row(s)[int(slot.value)]--
		}
		linalg.AddProduct(logOdds, -2, basis, linalg.AsIs, linalg.TMul(basis, gaps), linalg.AsIs)
		mean := gaps.ColMeans()
		for s := range e.slots {
			floats.AddScaled(logOdds.Row(s), -2, mean)
		}
	}
	for s := range e.slots {
		odds := logOdds.Row(s)
		learn.Softmax(odds)
		floats.AddConst(math.SmallestNonzeroFloat32, odds)
		e.slots[s].odds = odds
	}
}

// walk trades labels between random pairs, in place. The walk is reversible, so
// the true labels and others that are each one walk from a common hub are
// exchangeable, however short it is (Besag and Clifford).
func (e *exchange) walk(sources []int, random *rand.Rand) []int {
	for _, block := range e.blocks {
		for range walkSweeps * len(block) {
			a, b := block[random.IntN(len(block))], block[random.IntN(len(block))]
			ofA, ofB := int(e.slots[sources[a]].value), int(e.slots[sources[b]].value)
			kept, traded := e.slots[a].odds[ofA]*e.slots[b].odds[ofB], e.slots[a].odds[ofB]*e.slots[b].odds[ofA]
			if traded >= kept || random.Float64()*kept < traded {
				sources[a], sources[b] = sources[b], sources[a]
			}
		}
	}
	return sources
}
