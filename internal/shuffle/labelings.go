package shuffle

import (
	"math/rand/v2"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/targets"
)

func (e *Exchange) random(labeling int) *rand.Rand {
	return rand.New(rand.NewPCG(e.design.Seed, uint64(labeling+1)*0x9e3779b97f4a7c15))
}

// sources returns, for each slot, the slot whose label it takes in a labeling.
func (e *Exchange) sources(labeling int) []int {
	sources, random := data.Indices(len(e.slots)), e.random(labeling)
	switch {
	case labeling == 0:
	case e.hub != nil:
		return e.walk(slices.Clone(e.hub), random)
	case e.Exhaustive:
		for _, set := range e.sets {
			ways := int(e.labelings([][]int{set}))
			e.arrange(sources, set, labeling%ways, ways, random)
			labeling /= ways
		}
	default:
		permute(sources, e.sets, random)
	}
	return sources
}

// arrange gives a set one of its distinct arrangements; rank 0 is the true one.
// Which of several equal labels goes where is left to chance, for the folds that follow them.
func (e *Exchange) arrange(sources, set []int, rank, ways int, random *rand.Rand) {
	ties := e.ties(set)
	places := slices.Concat(ties...)
	for _, tied := range ties {
		random.Shuffle(len(tied), func(a, b int) { tied[a], tied[b] = tied[b], tied[a] })
	}
	for n, place := range places {
		for k, tied := range ties {
			starting := ways * len(tied) / (len(places) - n)
			if rank < starting {
				sources[place], ties[k], ways = tied[0], tied[1:], starting
				break
			}
			rank -= starting
		}
	}
}

// Tests returns the samples that each fold holds out in a labeling, when folds follow the labels.
func (e *Exchange) Tests(labeling int) [][]int {
	tests := make([][]int, len(e.design.Splits)+1)
	for g, source := range e.sources(labeling)[:len(e.groups)] {
		fold := e.fold(source)
		tests[fold] = append(tests[fold], e.groups[g]...)
	}
	for _, test := range tests {
		slices.Sort(test)
	}
	return tests[:len(e.design.Splits)]
}

// Exchanges has an exchange for each column of a target. It is safe for concurrent use.
type Exchanges []*Exchange

// New allows up to count labelings other than the true one. It flips whole units in place
// of shuffling within them, if it may and can.
func New(d Design, count int, mayFlip bool) (all Exchanges, err error) {
	all = make(Exchanges, d.Target.Columns())
	for column := range all {
		if all[column], err = newExchange(d, column, count, mayFlip); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Count is the largest number of labelings other than the true one.
func (all Exchanges) Count() int {
	return slices.MaxFunc(all, func(a, b *Exchange) int { return a.Count - b.Count }).Count
}

// Target returns a labeling of every column. One that has run out starts again.
func (all Exchanges) Target(labeling int) targets.Target {
	target := all[0].design.Target.Pick(data.Indices(len(all[0].foldOf)))
	for column, e := range all {
		own := labeling % (e.Count + 1)
		if target.IsClass() {
			e.dealClasses(target.Labels, e.sources(own))
		} else {
			e.tradeParts(target.Values, column, e.sources(own))
		}
		switch {
		case e.flips == nil || own == 0:
		case e.Exhaustive:
			e.flips.apply(target, column, own, nil)
		default:
			e.flips.apply(target, column, own, e.random(-1-own))
		}
	}
	return target
}
