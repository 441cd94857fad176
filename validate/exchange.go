package validate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/learn"
)

// With fewer labelings than this within folds, the folds move with the labels. That
// takes many more decompositions, so large jobs do it only to bring 0.05 within reach.
const (
	enoughLabelings = 200
	barelyEnough    = 60
	largeJob        = 500 // samples
)

// exchange says how one target's labels may be traded under the null hypothesis.
// Labelings are numbered, and number 0 is the true one.
type exchange struct {
	target learn.Target // one column, or classes
	seed   uint64
	slots  []slot
	blocks [][]int // of slots that trade among themselves

	withinFolds, movesFolds, exhaustive bool
	count                               int // of labelings other than the true one

	hub []int // where the walks of classes with confounds start; else nil
}

// slot holds one label: it is a group that has only one, or a sample of another group.
type slot struct {
	samples []int
	whole   bool
	group   int
	fold    int       // that holds it out, or the number of folds if none does
	value   float64   // what is traded: the class, or the amount less its fit to the confounds
	odds    []float64 // of each class, given the confounds
}

func (j Job) newExchange(target learn.Target, count int, stratified bool) (*exchange, error) {
	e := &exchange{target: target, seed: j.Seed, slots: j.slots(target), count: count}
	if j.Confounds != nil {
		if err := e.allowFor(j.Confounds); err != nil {
			return nil, err
		}
	}
	e.blocks = e.partition(false)
	// A column of folds may have been stratified too, and what follows is valid either way.
	if stratified || target.IsClass() || e.foldsAreEven(len(j.Splits)) {
		enough, within := float64(enoughLabelings), e.partition(true)
		if j.Len() > largeJob {
			enough = barelyEnough
		}
		// Several amounts have to share their folds, which therefore cannot move.
		if few := e.labelings(within); few < enough && few < e.labelings(e.blocks) && (target.IsClass() || j.Target.Outputs() == 1) {
			e.movesFolds = len(e.slots) != len(j.Splits) // folds of one group each would come out the same
		} else if len(within) > len(e.blocks) {
			e.blocks, e.withinFolds = within, true
		}
	}
	if total := e.labelings(e.blocks); target.IsClass() && j.Confounds != nil && total > 1 {
		e.hub = e.walk(data.Indices(len(e.slots)), e.random(0))
	} else if total <= float64(count)+1 {
		e.exhaustive, e.count = true, int(total)-1
	}
	return e, nil
}

// slots lists the slots in an order that does not depend on that of the samples.
func (j Job) slots(target learn.Target) (slots []slot) {
	values, foldOf := make([]float64, j.Len()), slices.Repeat([]int{len(j.Splits)}, j.Len())
	for i := range values {
		if target.IsClass() {
			values[i] = float64(target.Labels[i])
		} else {
			values[i] = target.Values.At(i, 0)
		}
	}
	for fold, split := range j.Splits {
		for _, i := range split.Test {
			foldOf[i] = fold
		}
	}
	for group, members := range folds.Members(j.Len(), j.Groups) {
		if own := data.Pick(values, members); slices.Min(own) == slices.Max(own) {
			slots = append(slots, slot{samples: members, whole: true, group: group, fold: foldOf[members[0]], value: own[0]})
			continue
		}
		if ids := j.Set.IDs; ids != nil {
			slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(ids[a], ids[b]) })
		}
		for _, i := range members {
			slots = append(slots, slot{samples: []int{i}, group: group, fold: foldOf[i], value: values[i]})
		}
	}
	return slots
}

// partition puts whole groups together, perhaps fold by fold, and each other group apart.
func (e *exchange) partition(byFold bool) [][]int {
	keys := make([]int, len(e.slots))
	for s, slot := range e.slots {
		if !slot.whole {
			keys[s] = -1 - slot.group
		} else if byFold {
			keys[s] = slot.fold
		}
	}
	return folds.Members(len(keys), keys)
}

// foldsAreEven reports whether the folds' mean amounts agree better than chance
// would have them, as when samples were sorted by the target and dealt out.
func (e *exchange) foldsAreEven(splits int) bool {
	byFold, all := make([][]float64, splits+1), []float64(nil)
	for _, slot := range e.slots {
		if slot.whole {
			byFold[slot.fold], all = append(byFold[slot.fold], slot.value), append(all, slot.value)
		}
	}
	byFold = slices.DeleteFunc(byFold, func(values []float64) bool { return values == nil })
	if len(byFold) < 2 || len(all) == len(byFold) {
		return false
	}
	mean, variance := stat.PopMeanVariance(all, nil)
	between := 0.0
	for _, values := range byFold {
		gap := stat.Mean(values, nil) - mean
		between += gap * gap * float64(len(values)) / float64(len(all))
	}
	share := distuv.Beta{Alpha: float64(len(byFold)-1) / 2, Beta: float64(len(all)-len(byFold)) / 2}
	return variance > 0 && share.CDF(between/variance) < 0.05
}

// kinds sorts a block's slots into those of equal value.
func (e *exchange) kinds(block []int) (kinds [][]int) {
	sorted := slices.Clone(block)
	slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(e.slots[a].value, e.slots[b].value) })
	for n, s := range sorted {
		if n == 0 || e.slots[s].value != e.slots[sorted[n-1]].value {
			kinds = append(kinds, nil)
		}
		kinds[len(kinds)-1] = append(kinds[len(kinds)-1], s)
	}
	return kinds
}

// labelings counts the distinct ones, the true one included. It may be infinite.
func (e *exchange) labelings(blocks [][]int) float64 {
	total := 1.0
	for _, block := range blocks {
		placed := 0.0
		for _, kind := range e.kinds(block) {
			for n := range kind {
				placed++
				total = math.Round(total * placed / float64(n+1))
			}
		}
	}
	return total
}
