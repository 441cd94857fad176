package gram

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/kernel"
)

// findMeans sets mean for some features of block.
// Origin is scratch space. Both span the block.
func findMeans(mean, origin []float64, block *data.Block, features data.Span) error {
	mean, origin = mean[features.Lo:features.Hi], origin[features.Lo:features.Hi]
	if len(block.F32) > 0 {
		return meansOf(mean, origin, block.F32, features.Lo)
	}
	return meansOf(mean, origin, block.F64, features.Lo)
}

// meansOf averages offsets from the first sample, which makes the mean of a
// constant feature exact.
func meansOf[S data.Float](mean, origin []float64, rows [][]S, first int) error {
	clear(mean)
	kernel.Centre(kernel.Best[float64](), origin, rows[0][first:][:len(mean)], nil, mean)
	set := kernel.Best[S]()
	for i := 1; i < len(rows); i++ {
		set.AddOffsets(mean, rows[i][first:][:len(mean)], rows[min(i+rowsAhead, len(rows)-1)][first:], origin)
	}
	floats.AddScaledTo(mean, origin, 1/float64(len(rows)), mean)
	if finite(floats.Sum(mean)) {
		return nil
	}
	return markLeftOut(mean, rows, first)
}

// markLeftOut sets the means that are not finite to NaN, unless overflow is the cause.
func markLeftOut[S data.Float](mean []float64, rows [][]S, first int) error {
	for j, m := range mean {
		if finite(m) {
			continue
		}
		if !slices.ContainsFunc(rows, func(row []S) bool { return !finite(float64(row[first+j])) }) {
			return errOverflow
		}
		mean[j] = math.NaN()
	}
	return nil
}
