package validate

import (
	"math/rand/v2"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

func (e *exchange) random(labeling int) *rand.Rand {
	return rand.New(rand.NewPCG(e.seed, uint64(labeling+1)*0x9e3779b97f4a7c15))
}

// sources returns, for each slot, the slot whose label it takes in a labeling.
func (e *exchange) sources(labeling int) []int {
	sources, random := data.Indices(len(e.slots)), e.random(labeling)
	switch {
	case labeling == 0:
	case e.hub != nil:
		return e.walk(slices.Clone(e.hub), random)
	case e.exhaustive:
		for _, set := range e.sets {
			ways := int(e.labelings([][]int{set}))
			e.arrange(sources, set, labeling%ways, ways, random)
			labeling /= ways
		}
	default:
		for _, set := range e.sets {
			for n := len(set) - 1; n > 0; n-- {
				a, b := set[n], set[random.IntN(n+1)]
				sources[a], sources[b] = sources[b], sources[a]
			}
		}
	}
	return sources
}

// arrange gives a set one of its distinct arrangements; rank 0 is the true one.
// Which of several equal labels goes where is left to chance, for the folds that follow them.
func (e *exchange) arrange(sources, set []int, rank, ways int, random *rand.Rand) {
	kinds := e.kinds(set)
	places := slices.Concat(kinds...)
	for _, kind := range kinds {
		random.Shuffle(len(kind), func(a, b int) { kind[a], kind[b] = kind[b], kind[a] })
	}
	for n, place := range places {
		for k, kind := range kinds {
			starting := ways * len(kind) / (len(places) - n)
			if rank < starting {
				sources[place], kinds[k], ways = kind[0], kind[1:], starting
				break
			}
			rank -= starting
		}
	}
}

// relabel writes a labeling into the labels of a target, or one of its columns.
func (e *exchange) relabel(target targets.Target, column int, sources []int) {
	if target.IsClass() {
		e.dealClasses(target.Labels, sources)
		return
	}
	for i := range target.Values.Rows {
		target.Values.Set(i, column, e.target.Values.At(i, 0))
	}
	for s, source := range sources {
		own := &e.slots[s]
		for _, i := range own.samples {
			target.Values.Row(i)[column] += (e.slots[source].value - own.value) * own.scale
		}
	}
}

// dealClasses gives each group the sorted labels of its source, stretched to its own
// size, and each sample the one at the place of its source.
func (e *exchange) dealClasses(labels, sources []int) {
	first := e.groups // of the group's samples among the slots
	for g, source := range sources[:e.groups] {
		own, taken := e.slots[g].samples, e.slots[source].samples
		for place, i := range own {
			if e.mixed() {
				place = sources[first+place] - first
			}
			labels[i] = e.target.Labels[taken[(2*place+1)*len(taken)/(2*len(own))]]
		}
		first += len(own)
	}
}

// tests returns the samples that each of so many folds holds out, when folds follow the labels.
func (e *exchange) tests(splits int, sources []int) [][]int {
	tests := make([][]int, splits+1)
	for s, source := range sources[:e.groups] {
		fold := e.slots[source].fold
		tests[fold] = append(tests[fold], e.slots[s].samples...)
	}
	for _, test := range tests {
		slices.Sort(test)
	}
	return tests[:splits]
}

// exchanges has an exchange for each column of a target.
type exchanges []*exchange

func (j Job) exchanges(count int, mayFlip bool) (all exchanges, err error) {
	all = make(exchanges, 1)
	if !j.Target.IsClass() {
		all = make(exchanges, j.Target.Outputs())
	}
	for t := range all {
		if all[t], err = j.newExchange(j.Target.Column(t), count, mayFlip); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// count is the largest number of labelings other than the true one.
func (all exchanges) count() int {
	return slices.MaxFunc(all, func(a, b *exchange) int { return a.count - b.count }).count
}

// target returns a labeling of every column. One that has run out starts again.
func (all exchanges) target(labeling int) (target targets.Target) {
	if own := all[0].target; own.IsClass() {
		target = targets.Target{Labels: make([]int, len(own.Labels)), Classes: own.Classes}
	} else {
		target.Values = linalg.New(own.Values.Rows, len(all))
	}
	for t, e := range all {
		own := labeling % (e.count + 1)
		switch e.relabel(target, t, e.sources(own)); {
		case e.flips == nil || own == 0:
		case e.exhaustive:
			e.flips.apply(target, t, own, nil)
		default:
			e.flips.apply(target, t, own, e.random(-1-own))
		}
	}
	return target
}
