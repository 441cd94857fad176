package learn

import "example.org/sigspace/internal/folds"

// UnitGains returns by how much the samples' errors are below a baseline's, summed within each of [folds.Units].
func UnitGains(errors, baseline []float64, groups []int) []float64 {
	units := folds.Units(len(errors), groups)
	gains := make([]float64, len(units))
	for u, members := range units {
		for _, i := range members {
			gains[u] += baseline[i] - errors[i]
		}
	}
	return gains
}
