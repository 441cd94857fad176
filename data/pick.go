package data

// Pick returns the listed elements of all, or nil if all is nil.
func Pick[T any](all []T, indices []int) []T {
	if all == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = all[index]
	}
	return picked
}

// Indices returns 0, 1, …, n−1.
func Indices(n int) []int { return Span{Hi: n}.indices() }

func (s Span) indices() []int {
	indices := make([]int, s.Len())
	for i := range indices {
		indices[i] = s.Lo + i
	}
	return indices
}

// SpreadOut returns at most so many of n positions, evenly spaced.
func SpreadOut(n, most int) []int {
	positions := make([]int, min(n, most))
	for i := range positions {
		positions[i] = i * n / len(positions)
	}
	return positions
}

// Count returns how many of flags are set.
func Count(flags []bool) (count int) {
	for _, flag := range flags {
		if flag {
			count++
		}
	}
	return count
}
