package geometry

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"example.org/sigspace/data"
)

// largestSizes has each feature's largest size in any of some maps, or 0 if it has no value.
func largestSizes(by *data.Matrix) []float64 {
	size := make([]float64, by.Cols)
	for k := range by.Rows {
		for j, v := range by.Row(k) {
			if data.Finite(v) {
				size[j] = max(size[j], math.Abs(v))
			}
		}
	}
	return size
}

// LargestFeatures lists at most so many features, by their largest size in any of the maps.
func LargestFeatures(by *data.Matrix, most int) []int {
	features, _ := Ranking(by, most, nil)
	return features
}

// Ranking is [LargestFeatures] with any others for which also holds, and with the rank of each
// among all features. One that is 0 in every map has the rank NaN.
func Ranking(by *data.Matrix, most int, also func(feature int) bool) (features []int, ranks []float64) {
	size := largestSizes(by)
	sorted := slices.Sorted(slices.Values(size))
	larger := func(than float64) int {
		return len(sorted) - sort.Search(len(sorted), func(i int) bool { return sorted[i] > than })
	}
	least := sorted[min(max(0, len(size)-most), len(size)-1)]
	ties := most - larger(least) // that there is room for
	for j, own := range size {
		if own == least {
			ties--
		}
		if own > least || own == least && own > 0 && ties >= 0 || also != nil && also(j) {
			features = append(features, j)
		}
	}
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(size[b], size[a]) })
	rank := 0
	for _, j := range features {
		if rank = 1 + max(rank, larger(size[j])); size[j] > 0 {
			ranks = append(ranks, float64(rank))
		} else {
			ranks = append(ranks, math.NaN())
		}
	}
	return features, ranks
}
