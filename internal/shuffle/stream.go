package shuffle

import (
	"math/rand/v2"
	"slices"

	"example.org/sigspace/internal/folds"
)

// Stream returns a function that shuffles the labels anew at each call, and whose result is
// valid until the next. Groups with a single label trade it among themselves, and the others
// are shuffled within. Groups may be nil. A draw is linear in the samples, and allocates nothing.
func Stream[T comparable](labels []T, groups []int, seed uint64) func() []T {
	if groups == nil {
		groups = make([]int, len(labels)) // one mixed group shuffles alike, and is quicker to list
	}
	var sets, larger [][]int // larger are the uniform groups of more than one sample
	var firsts []int         // the samples that trade for the uniform groups
	for _, members := range folds.Members(len(labels), groups) {
		if !folds.Uniform(members, labels) {
			sets = append(sets, members)
		} else if firsts = append(firsts, members[0]); len(members) > 1 {
			larger = append(larger, members)
		}
	}
	labels, sets = slices.Clone(labels), append(sets, firsts)
	random := rand.New(rand.NewPCG(seed, 0x5ca77e7))
	return func() []T {
		permute(labels, sets, random)
		for _, members := range larger {
			for _, i := range members[1:] {
				labels[i] = labels[members[0]]
			}
		}
		return labels
	}
}

// permute shuffles the values within each set of places.
func permute[T any](values []T, sets [][]int, random *rand.Rand) {
	for _, set := range sets {
		random.Shuffle(len(set), func(a, b int) { values[set[a]], values[set[b]] = values[set[b]], values[set[a]] })
	}
}
