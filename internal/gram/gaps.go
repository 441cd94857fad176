package gram

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/progress"
)

// WithGaps adds to the Gram matrix of the complete features those that some samples lack.
func WithGaps(ctx context.Context, src data.Source, complete *Gram) (*Gram, error) {
	var incomplete []int
	for j, mean := range complete.Mean {
		if math.IsNaN(mean) {
			incomplete = append(incomplete, j)
		}
	}
	extent, err := data.Survey(ctx, data.Columns(src, incomplete))
	if err != nil || extent.Gappy() == nil {
		return complete, err
	}
	g, samples := *complete, complete.G.Rows
	g.Gappy, g.complete = data.Pick(incomplete, extent.Gappy()), complete.G
	filled, err := g.Fill(ctx, src, data.Indices(samples), data.Enough(samples))
	if err != nil {
		return nil, err
	}
	recentre(filled.G)
	return filled, nil
}

// Fill returns the Gram matrix of src, which g is of, as a fold must see it: a gappy
// feature is centred on the mean of the training samples, which fills its gaps, or
// is left out if fewer than least of them have it. Its rows need not sum to 0. It
// costs samples² operations for each gappy feature, and returns g if there is none.
func (g *Gram) Fill(ctx context.Context, src data.Source, train []int, least int) (*Gram, error) {
	if g.Gappy == nil {
		return g, nil
	}
	gappy := data.Columns(src, g.Gappy)
	means, err := data.Means(ctx, gappy, train, least)
	if err != nil {
		return nil, err
	}
	own, _, err := accumulate[float64](progress.With(ctx, nil), data.Filled(gappy, means), means)
	if err != nil {
		return nil, err
	}
	own.G.MirrorLower()
	floats.Add(own.G.Data, g.complete.Data)
	filled := *g
	filled.G, filled.Mean = own.G, slices.Clone(g.Mean)
	for k, j := range g.Gappy {
		filled.Mean[j] = means[k]
	}
	return &filled, filled.checkSize()
}
