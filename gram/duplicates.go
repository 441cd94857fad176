package gram

import "example.org/sigspace/data"

// Duplicates lists the sets of samples that are the same up to rounding: no
// farther apart than a millionth of their distance from the mean.
func Duplicates(g *data.Matrix) [][]int {
	norms, taken := make([]float64, g.Rows), make([]bool, g.Rows)
	for i := range norms {
		norms[i] = g.At(i, i)
	}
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
