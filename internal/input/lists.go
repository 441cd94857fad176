package input

import "strconv"

// distinct returns the first of each value, in order.
func distinct(values []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}

// firstRepeat finds the first value j that has the key of an earlier one, i.
func firstRepeat[V any, K comparable](values []V, key func(V) K) (i, j int, found bool) {
	seen := make(map[K]int, len(values))
	for j, value := range values {
		k := key(value)
		if i, found := seen[k]; found {
			return i, j, true
		}
		seen[k] = j
	}
	return 0, 0, false
}

// repeatAt returns the index of the first value that equals an earlier one.
func repeatAt[T comparable](values []T) (at int, repeats bool) {
	_, at, repeats = firstRepeat(values, func(value T) T { return value })
	return at, repeats
}

func countFunc[T any](values []T, holds func(T) bool) (n int) {
	for _, value := range values {
		n += count(holds(value))
	}
	return n
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// numbered returns prefix+"1", prefix+"2", … for the given indices.
func numbered(prefix string, indices []int) []string {
	names := make([]string, len(indices))
	for i, index := range indices {
		names[i] = prefix + strconv.Itoa(index+1)
	}
	return names
}

// allOffsets returns 0, 1, …, n−1, as a space lists its voxels.
func allOffsets(n int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = int32(i)
	}
	return offsets
}
