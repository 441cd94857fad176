// Package shuffle relabels a target as the null hypothesis allows, in keeping with a study's
// groups, blocks, confounds and folds. It knows nothing of features or learners.
package shuffle

import (
	"cmp"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// Design is what a relabeling has to respect. Only the Target is required.
type Design struct {
	Target    targets.Target
	Nesting   folds.Nesting
	Confounds *data.Matrix  // samples × confounds
	Splits    []folds.Split // no two may hold out the same sample
	IDs       []string      // of the samples, so that their order does not matter
	Seed      uint64
}

// Exchange says how one column's labels may be traded under the null hypothesis,
// so that all is kept but their link to the features. Groups trade what they have as
// a whole, their mean or their mix of classes, and samples trade within their group.
// Labelings are numbered, and number 0 is the true one.
type Exchange struct {
	Count      int  // of labelings other than the true one
	Exhaustive bool // the design allows no more
	MovesFolds bool // each labeling has its own, which [Exchange.Tests] gives

	design Design
	target targets.Target // the one column
	foldOf []int          // of each sample; the number of folds if none holds it out

	// Slots lists the samples of what is traded: each group's and then, if labels vary within
	// any group, each sample by itself, group after group. Members are in the order of their
	// labels.
	slots, groups [][]int
	sets          [][]int // of slots that trade among themselves
	// Values has, for each slot, the number of its mix of classes, or else its part of a
	// continuous target in units of its scale. Slots of equal value gain nothing by trading.
	values, scales  []float64
	shares, logOdds [][]float64 // of each class in each slot; the odds are given the confounds

	withinStrata, withinFolds bool

	flips *flips // in place of shuffles within units; else nil
	hub   []int  // where the walks of classes with confounds start; else nil
}

func newExchange(d Design, column, count int, mayFlip bool) (e *Exchange, err error) {
	e = &Exchange{Count: count, design: d, target: d.Target.Column(column)}
	e.addSlots()
	var residuals []float64
	if e.target.IsClass() {
		e.setMixes()
	} else if residuals, err = e.setResiduals(); err != nil {
		return nil, err
	}
	if mayFlip {
		e.flips = newFlips(d, e.target, residuals)
	}
	var total float64
	switch {
	case e.flips == nil:
		e.restrict()
		total = e.labelings(e.sets)
	case e.target.IsClass() || d.Nesting.ByBlocks(): // flips leave groups nothing to trade
		e.sets, total = nil, e.flips.labelings(e.target)
	default:
		e.restrict()
		e.sets, total = e.ofGroups(e.sets), e.flips.labelings(e.target)
	}
	switch twofold := (e.mixed() || e.flips != nil) && e.groupsTrade(); {
	case e.target.IsClass() && d.Confounds != nil && e.flips == nil && total > 1:
		all := data.Indices(len(e.slots))
		if err = cmp.Or(e.addOdds(all[:len(e.groups)]), e.addOdds(all[len(e.groups):])); err == nil {
			e.hub = e.walk(all, e.random(0))
		}
	case total <= float64(count)+1 && !twofold:
		e.Exhaustive, e.Count = true, int(total)-1
	}
	return e, err
}

// addSlots lists the slots in an order that does not depend on that of the samples.
func (e *Exchange) addSlots() {
	d, labels := e.design, e.target.Kind().Numbers()
	e.foldOf = slices.Repeat([]int{len(d.Splits)}, len(labels))
	for fold, split := range d.Splits {
		for _, i := range split.Test {
			e.foldOf[i] = fold
		}
	}
	e.groups = folds.Members(len(labels), d.Nesting.Groups)
	for _, members := range e.groups {
		if d.IDs != nil {
			slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(d.IDs[a], d.IDs[b]) })
		}
		slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(labels[a], labels[b]) })
	}
	e.slots, e.sets = slices.Clip(e.groups), [][]int{data.Indices(len(e.groups))}
	if !slices.ContainsFunc(e.groups, func(members []int) bool { return !folds.Uniform(members, labels) }) {
		return
	}
	for _, members := range e.groups {
		var set []int
		for _, i := range members {
			set, e.slots = append(set, len(e.slots)), append(e.slots, []int{i})
		}
		e.sets = append(e.sets, set)
	}
}

// mixed reports whether labels vary within any group.
func (e *Exchange) mixed() bool { return len(e.slots) > len(e.groups) }

// WithinUnits reports whether labels are shuffled within the units of a test.
func (e *Exchange) WithinUnits() bool {
	return e.flips == nil && (e.mixed() || e.design.Nesting.ByBlocks())
}

// FewLevels reports whether labels stay within groups or blocks that are too few to speak for
// new ones.
func (e *Exchange) FewLevels() bool {
	return len(e.groups) < folds.FewestUnits && e.mixed() || e.design.Nesting.Blocks != nil && !e.design.Nesting.ByBlocks()
}

func (e *Exchange) groupsTrade() bool { return e.labelings(e.ofGroups(e.sets)) > 1 }

// ofGroups returns the sets in which whole groups trade.
func (e *Exchange) ofGroups(sets [][]int) [][]int {
	return slices.DeleteFunc(slices.Clone(sets), func(set []int) bool { return set[0] >= len(e.groups) })
}

// ties sorts a set's slots into those of equal value.
func (e *Exchange) ties(set []int) (ties [][]int) {
	sorted := slices.Clone(set)
	slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(e.values[a], e.values[b]) })
	for n, s := range sorted {
		if n == 0 || e.values[s] != e.values[sorted[n-1]] {
			ties = append(ties, nil)
		}
		ties[len(ties)-1] = append(ties[len(ties)-1], s)
	}
	return ties
}

// labelings counts the distinct ones, the true one included. It may be infinite.
func (e *Exchange) labelings(sets [][]int) float64 {
	total := 1.0
	for _, set := range sets {
		placed := 0.0
		for _, tied := range e.ties(set) {
			for n := range tied {
				placed++
				total = math.Round(total * placed / float64(n+1))
			}
		}
	}
	return total
}

// Scheme says in words how the labels are traded.
func (e *Exchange) Scheme() string {
	scheme, nesting := "labels", e.design.Nesting
	if e.design.Confounds != nil && !e.target.IsClass() {
		scheme = "residuals from the confounds"
	}
	if e.flips != nil {
		scheme += words.If(e.target.IsClass(), " renamed", " mirrored about their mean")
		scheme += " in each " + words.If(nesting.ByBlocks(), nesting.Block, "group") + " as a whole"
		if !e.groupsTrade() {
			return scheme
		}
		scheme += ", and the means"
	}
	switch {
	case e.flips != nil:
		scheme += " permuted among groups"
	case e.mixed() && !e.groupsTrade():
		scheme += " permuted within groups"
	case e.mixed():
		scheme += " permuted within groups and among whole groups"
	case len(e.foldOf) > len(e.groups):
		scheme += " permuted among whole groups"
	default:
		scheme += " permuted among samples"
	}
	if e.withinStrata && e.design.Confounds != nil { // else the strata are the conditions of cross-decoding
		scheme += " with like confounds"
	}
	if nesting.Blocks != nil {
		scheme += " within each " + nesting.Block
	}
	if e.withinFolds && (!e.mixed() || e.groupsTrade()) {
		scheme += " within each fold"
	}
	if e.MovesFolds {
		scheme += ", with the folds made again for each labeling"
	}
	if e.hub != nil {
		scheme += ", in keeping with their odds given the confounds"
	}
	return scheme
}
