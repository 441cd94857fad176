package folds

// Nesting says which samples depend on each other. Shuffles keep that dependence,
// and intervals and tests count each of its units as one piece of evidence.
type Nesting struct {
	// Groups are such as subjects: their labels move whole. Nil makes each sample a group.
	Groups []int
	// Blocks, if not nil, are such as sites: they hold whole groups, and no label leaves one.
	Blocks []int
	// Unit names the column of the blocks, or else of the groups. It is empty for samples.
	Unit string
	// Strata has each sample's level of each categorical confound. Labels stay in
	// their level as far as that leaves enough shuffles.
	Strata [][]int
	// Stratified says that the folds may have been made from the true labels.
	Stratified bool
}

// Units returns each sample's largest unit: its block or else its group.
func (n Nesting) Units() []int {
	if n.Blocks != nil {
		return n.Blocks
	}
	return n.Groups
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
