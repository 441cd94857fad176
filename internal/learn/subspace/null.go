package subspace

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// mostShuffles gives each of the three statistics a chance of 1 in 120 at
	// most to beat them all by luck, whatever the samples' distribution.
	mostShuffles = 119
	// beyondLuck is the chance, by Student's t, below which a statistic needs no
	// more shuffles. It is far below edgeChance, since their tails are not normal.
	beyondLuck = 1e-5
	edgeChance = 0.005
)

// nullEdges returns what the statistics must exceed to be more than luck. It draws those of
// shuffled labels, at least fewest times, until it is settled whether any of the seen ones does.
func nullEdges(seen []float64, fewest int, draw func() ([]float64, error)) ([]float64, error) {
	nulls := make([][]float64, len(seen))
	for count := 1; count <= mostShuffles; count++ {
		drawn, err := draw()
		if err != nil {
			return nil, err
		}
		for i := range nulls {
			nulls[i] = append(nulls[i], drawn[i])
		}
		if count >= fewest && settled(seen, nulls) {
			break
		}
	}
	edges := make([]float64, len(seen))
	for i := range edges {
		edges[i] = upperBound(nulls[i], edgeChance)
	}
	return edges, nil
}

// settled reports whether shuffles have matched every statistic, or one is far beyond them.
func settled(seen []float64, nulls [][]float64) bool {
	matched := true
	for i, value := range seen {
		if value > floats.Max(nulls[i]) {
			if value > upperBound(nulls[i], beyondLuck) {
				return true
			}
			matched = false
		}
	}
	return matched
}

// upperBound is a positive value above all draws, which a further normal one would
// pass with the given chance. Its margin keeps rounding from breaking a tie.
func upperBound(draws []float64, chance float64) float64 {
	const margin = 1e-3
	n := float64(len(draws))
	mean, spread := stat.MeanStdDev(draws, nil)
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1 - chance)
	return max(floats.Max(draws), mean+t*spread*math.Sqrt(1+1/n), 0)*(1+margin) + margin
}
