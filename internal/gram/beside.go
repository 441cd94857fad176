package gram

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/linalg"
)

// Beside returns the Gram matrix of several blocks of features of the same samples, each block times its factor.
func Beside(blocks []*Gram, factors []float64) *Gram {
	samples := blocks[0].G.Rows
	all := &Gram{G: linalg.New(samples, samples)}
	for b, g := range blocks {
		first, square := len(all.Mean), factors[b]*factors[b]
		for i := range samples {
			floats.AddScaled(all.G.Row(i), square, g.G.Row(i))
		}
		for _, j := range g.Gappy {
			all.Gappy = append(all.Gappy, first+j)
		}
		all.Mean, all.Rounding = append(all.Mean, g.Mean...), all.Rounding+square*g.Rounding
		floats.Scale(factors[b], all.Mean[first:])
	}
	return all
}

// OfBlocks returns the Gram matrix that stands for blocks which are yet to be weighed. Each counts
// alike in G, whatever its unit, and keeps its own Mean.
func OfBlocks(blocks []*Gram) *Gram {
	factors := make([]float64, len(blocks))
	for b, g := range blocks {
		factors[b] = 1 / math.Sqrt(Scale(g.G))
	}
	all := Beside(blocks, factors)
	all.Blocks, all.Mean = blocks, all.Mean[:0]
	for _, g := range blocks {
		all.Mean = append(all.Mean, g.Mean...)
	}
	return all
}
