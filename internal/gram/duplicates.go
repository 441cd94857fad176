package gram

import "example.org/sigspace/data"

// Duplicates lists the sets of samples that are the same up to rounding: no
// farther apart than a millionth of their distance from the mean.
func Duplicates(g *data.Matrix) [][]int {
	norms, taken := g.Diagonal(), make([]bool, g.Rows)
	var sets [][]int
	for i := range g.Rows {
		if taken[i] {
			continue
		}
		copies, row := []int{i}, g.Row(i)
		for j := i + 1; j < g.Rows; j++ {
			if !taken[j] && norms[i]+norms[j]-2*row[j] <= 1e-12*norms[i] {
				copies, taken[j] = append(copies, j), true
			}
		}
		if len(copies) > 1 {
			sets = append(sets, copies)
		}
	}
	return sets
}

// Swamping returns a sample so far out that g has lost the differences between
// most of the others to rounding, or -1 if there is none.
func Swamping(g *data.Matrix) int {
	nearest, farthest := 0, 0
	for i := range g.Rows {
		if g.At(i, i) < g.At(nearest, nearest) {
			nearest = i
		}
		if g.At(i, i) > g.At(farthest, farthest) {
			farthest = i
		}
	}
	lost := 0
	for i := range g.Rows {
		if gap := g.At(nearest, nearest) + g.At(i, i) - 2*g.At(nearest, i); i != nearest && gap < 1e-10*g.At(farthest, farthest) {
			lost++
		}
	}
	if 2*lost < g.Rows {
		return -1
	}
	return farthest
}
