package targets

import (
	"math"
	"slices"
	"sort"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// areaUnderCurve is the share of pairs within a fold, one sample of the class
// and one not, in which the first has the higher odds of the class. Ties count
// half. It is NaN if there is no such pair.
func areaUnderCurve(outputs *data.Matrix, labels []int, class int, byFold [][]int) float64 {
	odds, allWins, allPairs := classOdds(outputs, class), 0.0, 0.0
	for _, fold := range byFold {
		wins, pairs := comparePairs(odds, labels, class, fold, nil)
		allWins, allPairs = allWins+wins, allPairs+pairs
	}
	return allWins / allPairs
}

// classOdds returns each sample's log odds of a class against the rest.
func classOdds(outputs *data.Matrix, class int) []float64 {
	odds := make([]float64, outputs.Rows)
	var rest []float64
	for i := range odds {
		row := outputs.Row(i)
		rest = append(append(rest[:0], row[:class]...), row[class+1:]...)
		odds[i] = row[class] - linalg.Softmax(rest)
	}
	return odds
}

// comparePairs counts the pairs among some samples, one of the class and one not,
// and those that the first wins. Visit, if not nil, is told each sample's own counts.
func comparePairs(odds []float64, labels []int, class int, samples []int, visit func(i int, wins, pairs float64)) (wins, pairs float64) {
	var inside, outside []float64
	for _, i := range samples {
		if labels[i] == class {
			inside = append(inside, odds[i])
		} else {
			outside = append(outside, odds[i])
		}
	}
	slices.Sort(inside)
	slices.Sort(outside)
	for _, own := range inside {
		wins += countBelow(outside, own)
	}
	if visit != nil {
		for _, i := range samples {
			if labels[i] == class {
				visit(i, countBelow(outside, odds[i]), float64(len(outside)))
			} else {
				visit(i, float64(len(inside))-countBelow(inside, odds[i]), float64(len(inside)))
			}
		}
	}
	return wins, float64(len(inside) * len(outside))
}

// countBelow counts the sorted values below v, and half of those equal to it.
func countBelow(sorted []float64, v float64) float64 {
	return float64(sort.SearchFloat64s(sorted, v)+sort.SearchFloat64s(sorted, math.Nextafter(v, math.Inf(1)))) / 2
}
