package validate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
)

// exchange says how one target's labels may be traded under the null hypothesis,
// so that all is kept but their link to the features. Groups trade what they have as
// a whole, their mean or their mix of classes, and samples trade within their group.
// Labelings are numbered, and number 0 is the true one.
type exchange struct {
	target targets.Target // one column, or classes
	seed   uint64
	// Slots has one for each group and then, if labels vary within any group, one for
	// each sample, group after group.
	slots  []slot
	groups int
	sets   [][]int // of slots that trade among themselves

	withinStrata, withinFolds, movesFolds, exhaustive bool
	count                                             int // of labelings other than the true one

	flips *flips // in place of shuffles within units; else nil
	hub   []int  // where the walks of classes with confounds start; else nil
}

// slot holds what is traded.
type slot struct {
	samples []int // in the order of their classes
	fold    int   // that holds it out, or the number of folds if none does
	// Value is the number of a mix of classes, or else the slot's part of the amount
	// in units of scale. Slots of equal value gain nothing by trading.
	value, scale float64
	shares       []float64 // of each class
	logOdds      []float64 // of each class, given the confounds
}

// newExchange flips whole units in place of shuffling within them, if it may and can.
func (j Job) newExchange(target targets.Target, count int, mayFlip bool) (*exchange, error) {
	e := &exchange{target: target, seed: j.Seed, count: count}
	e.addSlots(j)
	residuals, err := e.setValues(j)
	if err != nil {
		return nil, err
	}
	e.restrict(j)
	if mayFlip {
		e.flips = newFlips(j, target, residuals)
	}
	total := e.labelings(e.sets)
	if e.flips != nil {
		if e.sets = e.ofGroups(e.sets); target.IsClass() || j.Nesting.ByBlocks() { // which leaves groups nothing to trade
			e.sets, e.withinStrata, e.withinFolds, e.movesFolds = nil, false, false, false
		}
		total = e.flips.labelings(target)
	}
	switch twofold := (e.mixed() || e.flips != nil) && e.groupsTrade(); {
	case target.IsClass() && j.Confounds != nil && e.flips == nil && total > 1:
		e.hub = e.walk(data.Indices(len(e.slots)), e.random(0))
	case total <= float64(count)+1 && !twofold:
		e.exhaustive, e.count = true, int(total)-1
	}
	return e, nil
}

// mixed reports whether labels vary within any group.
func (e *exchange) mixed() bool { return len(e.slots) > e.groups }

func (e *exchange) groupsTrade() bool { return e.labelings(e.ofGroups(e.sets)) > 1 }

// ofGroups returns the sets in which whole groups trade.
func (e *exchange) ofGroups(sets [][]int) [][]int {
	return slices.DeleteFunc(slices.Clone(sets), func(set []int) bool { return set[0] >= e.groups })
}

// addSlots lists the slots in an order that does not depend on that of the samples.
func (e *exchange) addSlots(j Job) {
	labels, foldOf := e.target.Kind().Numbers(), slices.Repeat([]int{len(j.Splits)}, j.Len())
	for fold, split := range j.Splits {
		for _, i := range split.Test {
			foldOf[i] = fold
		}
	}
	groups, mixed := folds.Members(j.Len(), j.Nesting.Groups), false
	for _, members := range groups {
		if ids := j.Set.IDs; ids != nil {
			slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(ids[a], ids[b]) })
		}
		slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(labels[a], labels[b]) })
		e.slots, mixed = append(e.slots, slot{samples: members, fold: foldOf[members[0]]}), mixed || !folds.Uniform(members, labels)
	}
	e.groups, e.sets = len(groups), [][]int{data.Indices(len(groups))}
	for g := 0; mixed && g < len(groups); g++ {
		var set []int
		for _, i := range groups[g] {
			set, e.slots = append(set, len(e.slots)), append(e.slots, slot{samples: []int{i}, fold: foldOf[i]})
		}
		e.sets = append(e.sets, set)
	}
}

// setValues also returns the residuals of amounts.
func (e *exchange) setValues(j Job) (residuals []float64, err error) {
	if !e.target.IsClass() {
		if residuals, err = e.residuals(j); err == nil {
			e.setAmounts(residuals)
		}
		return residuals, err
	}
	if e.setMixes(); j.Confounds == nil {
		return nil, nil
	}
	return nil, cmp.Or(setOdds(e.slots[:e.groups], j.Confounds), setOdds(e.slots[e.groups:], j.Confounds))
}

func (e *exchange) setMixes() {
	var mixes [][]float64
	for s := range e.slots {
		slot := &e.slots[s]
		slot.shares = targets.ClassCounts(data.Pick(e.target.Labels, slot.samples), e.target.Classes)
		for class := range slot.shares {
			slot.shares[class] /= float64(len(slot.samples))
		}
		mixes = append(mixes, slot.shares)
	}
	slices.SortFunc(mixes, slices.Compare)
	mixes = slices.CompactFunc(mixes, slices.Equal)
	for s := range e.slots {
		number, _ := slices.BinarySearchFunc(mixes, e.slots[s].shares, slices.Compare)
		e.slots[s].value = float64(number)
	}
}

// setAmounts parts each amount into its group's mean and the rest. The mean of a
// small group varies more, so means are traded in units of their standard deviation.
func (e *exchange) setAmounts(amounts []float64) {
	means, within, next := make([]float64, e.groups), 0.0, e.groups
	for g, group := range e.slots[:e.groups] {
		if means[g] = amounts[group.samples[0]]; !e.mixed() {
			continue
		}
		means[g] = stat.Mean(data.Pick(amounts, group.samples), nil)
		for _, i := range group.samples {
			rest := amounts[i] - means[g]
			e.slots[next].value, e.slots[next].scale = rest, 1
			within, next = within+rest*rest/float64(len(amounts)-e.groups), next+1
		}
	}
	centre, between := stat.MeanVariance(means, nil)
	for _, group := range e.slots[:e.groups] {
		between -= within / float64(len(group.samples)*e.groups)
	}
	floats.AddConst(-centre, means)
	for g, mean := range means {
		group := &e.slots[g]
		group.scale = cmp.Or(math.Sqrt(max(between, 0)+within/float64(len(group.samples))), 1)
		group.value = math.Round(mean/group.scale*0x1p40) / 0x1p40 // so that means which differ by rounding are equal
	}
}

// kinds sorts a set's slots into those of equal value.
func (e *exchange) kinds(set []int) (kinds [][]int) {
	sorted := slices.Clone(set)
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
func (e *exchange) labelings(sets [][]int) float64 {
	total := 1.0
	for _, set := range sets {
		placed := 0.0
		for _, kind := range e.kinds(set) {
			for n := range kind {
				placed++
				total = math.Round(total * placed / float64(n+1))
			}
		}
	}
	return total
}
