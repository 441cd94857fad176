package shuffle

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// Labels are kept within their stratum or fold only if that leaves this many labelings.
// Otherwise the folds move with the labels. That takes many more decompositions, so
// large studies do it only to bring 0.05 within reach.
const (
	enoughLabelings = 200
	barelyEnough    = 60
	largeStudy      = 500 // samples
)

// fewestNeighbours is the least size of a set of like confounds. Shuffles in a set of
// m keep 1/m of a true effect, which the test then cannot see.
const fewestNeighbours = 4

// restrict keeps the labels within their blocks, and within their strata and folds where it can.
func (e *Exchange) restrict() {
	d := e.design
	if d.Nesting.Blocks != nil {
		e.sets = e.divide(e.levelOf(d.Nesting.Blocks))
	}
	stratify := func(within [][]int) {
		if len(within) > len(e.sets) && e.labelings(within) >= min(enoughLabelings, e.labelings(e.sets)) {
			e.sets, e.withinStrata = within, true
		}
	}
	for _, stratum := range d.Nesting.Strata {
		stratify(e.divide(e.levelOf(stratum)))
	}
	var near [][]int
	for _, set := range e.sets {
		near = append(near, e.neighbours(set, d.Nesting.Numbers)...)
	}
	stratify(near)
	// Folds of one group each would come out the same from any labels.
	if !d.Nesting.Stratified || len(e.groups) == len(d.Splits) {
		return
	}
	enough, within := float64(enoughLabelings), e.divide(e.fold)
	if len(e.foldOf) > largeStudy {
		enough = barelyEnough
	}
	few, all := e.labelings(within), e.labelings(e.sets)
	if folds.MostlyUniform(e.groups, e.target.Kind().Numbers()) {
		// Shuffles within groups then change little.
		few, all = e.labelings(e.ofGroups(within)), e.labelings(e.ofGroups(e.sets))
	}
	// Several columns have to share their folds, which therefore cannot move.
	if few < enough && few < all && d.Target.Columns() == 1 {
		e.MovesFolds = true
	} else if len(within) > len(e.sets) {
		e.sets, e.withinFolds = within, true
	}
}

func (e *Exchange) fold(slot int) int { return e.foldOf[e.slots[slot][0]] }

// levelOf gives the level that a slot's samples share, or −1.
func (e *Exchange) levelOf(levels []int) func(slot int) int {
	return func(slot int) int {
		if members := e.slots[slot]; folds.Uniform(members, levels) {
			return levels[members[0]]
		}
		return -1
	}
}

// divide returns the sets, each cut into the slots that have one key.
func (e *Exchange) divide(key func(slot int) int) (sets [][]int) {
	for _, set := range e.sets {
		keys := make([]int, len(set))
		for n, s := range set {
			keys[n] = key(s)
		}
		for _, part := range folds.Members(len(set), keys) {
			sets = append(sets, data.Pick(set, part))
		}
	}
	return sets
}

// neighbours halves a set by each numeric confound in turn, down to a few slots. What
// the splines miss of a confound's effect, such as a step, is much the same among those,
// and so stays in the shuffles.
func (e *Exchange) neighbours(set []int, confounds [][]float64) [][]int {
	for k := 0; len(set) >= 2*fewestNeighbours && k < len(confounds); k++ {
		value := func(s int) float64 { return stat.Mean(data.Pick(confounds[k], e.slots[s]), nil) }
		sorted := slices.SortedStableFunc(slices.Values(set), func(a, b int) int { return cmp.Compare(value(a), value(b)) })
		if middle := len(set) / 2; value(sorted[0]) < value(sorted[len(set)-1]) {
			next := slices.Concat(confounds[k+1:], confounds[:k+1])
			return append(e.neighbours(sorted[:middle], next), e.neighbours(sorted[middle:], next)...)
		}
	}
	return [][]int{set}
}
