package gram

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

// findMeans sets mean for the features of rows from first on. Origin is scratch
// space, as long as mean. It averages offsets from the first sample, which makes
// the mean of a constant feature exact.
func findMeans[S data.Float](mean, origin []float64, rows [][]S, first int) error {
	clear(mean)
	kernel.Centre(kernel.Best[float64](), origin, rows[0][first:][:len(mean)], rows[0][first:], mean)
	kernel.Best[S]().SumOffsets(mean, rows[1:], first, origin)
	floats.AddScaledTo(mean, origin, 1/float64(len(rows)), mean)
	if data.Finite(floats.Sum(mean)) {
		return nil
	}
	return markLeftOut(mean, rows, first)
}

// markLeftOut sets the means that are not finite to NaN, unless overflow is the cause.
func markLeftOut[S data.Float](mean []float64, rows [][]S, first int) error {
	for j, m := range mean {
		if data.Finite(m) {
			continue
		}
		if !slices.ContainsFunc(rows, func(row []S) bool { return !data.Finite(float64(row[first+j])) }) {
			return errOverflow
		}
		mean[j] = math.NaN()
	}
	return nil
}
