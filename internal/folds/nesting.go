package folds

import "example.org/sigspace/data"

// FewestUnits is the least number of units that can show an effect of their population at
// 0.05: the chance that all of five agree in sign is 1 in 16.
const FewestUnits = 6

// Nesting says which samples depend on each other. Shuffles keep that dependence,
// and intervals and tests count each of its units as one piece of evidence.
type Nesting struct {
	// Groups are such as subjects: their labels move whole. Nil makes each sample a group.
	Groups []int
	// Blocks, if not nil, are such as sites: they hold whole groups, and no label leaves one.
	Blocks []int
	// The names of their columns. Group is empty if each sample is one.
	Group, Block string
	// Strata has each sample's level of each categorical confound, and Numbers its value of each
	// numeric one. Labels stay among like samples, as far as that leaves enough shuffles.
	Strata  [][]int
	Numbers [][]float64
	// Stratified says that the folds may have been made from the true labels.
	Stratified bool
}

// Pick returns the nesting of the listed samples.
func (n Nesting) Pick(samples []int) Nesting {
	n.Groups, n.Blocks = data.Pick(n.Groups, samples), data.Pick(n.Blocks, samples)
	n.Strata, n.Numbers = pickEach(n.Strata, samples), pickEach(n.Numbers, samples)
	return n
}

func pickEach[T any](columns [][]T, samples []int) (picked [][]T) {
	for _, column := range columns {
		picked = append(picked, data.Pick(column, samples))
	}
	return picked
}

// ByBlocks reports whether the blocks are enough to be the units of a test. With fewer,
// a test counts groups, and speaks only for the blocks at hand.
func (n Nesting) ByBlocks() bool { return len(Members(len(n.Blocks), n.Blocks)) >= FewestUnits }

// Units returns each sample's unit in a test: its block or its group.
func (n Nesting) Units() []int {
	if n.ByBlocks() {
		return n.Blocks
	}
	return n.Groups
}

// Unit names the column of Units.
func (n Nesting) Unit() string {
	if n.ByBlocks() {
		return n.Block
	}
	return n.Group
}

// MostlyUniform reports whether more than half of some groups, listed by their
// members, have a single value.
func MostlyUniform[T comparable](members [][]int, values []T) bool {
	uniform := 0
	for _, group := range members {
		if Uniform(group, values) {
			uniform++
		}
	}
	return 2*uniform > len(members)
}

// Uniform reports whether some samples have a single value.
func Uniform[T comparable](samples []int, values []T) bool {
	for _, i := range samples {
		if values[i] != values[samples[0]] {
			return false
		}
	}
	return true
}
