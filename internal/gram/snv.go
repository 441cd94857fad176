package gram

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// SNV returns the Gram matrix of view, which is the standard normal variates of the samples in
// src, given that of src. It multiplies them only where deriving it would lose over a digit.
//
// Less its level, sample i is r + cᵢ, where r is the mean of all samples less its level. Its
// variate is that times a gain, and the products of the cᵢ are those in g less the levels'.
func (g *Gram) SNV(ctx context.Context, src, view data.Source) (*Gram, error) {
	const mostLoss = 10
	if g.Single() || g.Gappy != nil {
		return Compute(ctx, view)
	}
	n, count, weights := g.G.Rows, float64(CountUsable(g.Mean)), linalg.New(2, len(g.Mean))
	for j, mean := range g.Mean {
		if !math.IsNaN(mean) {
			weights.Set(0, j, mean)
			weights.Set(1, j, 1/count)
		}
	}
	r := weights.Row(0)
	floats.AddScaled(r, -floats.Sum(r), weights.Row(1))
	products, err := Apply(ctx, src, g.Mean, data.MatrixRows(weights))
	if err != nil {
		return nil, err
	}
	length, withR, levels := floats.Dot(r, r), products.Values.Col(0), products.Values.Col(1)
	gains, before := make([]float64, n), 0.0
	for i, own := range g.G.Diagonal() {
		squares := length + 2*withR[i] + own - count*levels[i]*levels[i]
		if sound := mostLoss*squares > length+own; !sound {
			return Compute(ctx, view)
		}
		gains[i] = math.Sqrt(count / squares)
		before += gains[i] * gains[i] * own
	}
	// Less what all share, variate i is (gainᵢ − typical)·r + gainᵢ·cᵢ.
	derived, typical := linalg.New(n, n), floats.Sum(gains)/float64(n)
	for i, a := range gains {
		for j, b := range gains[:i+1] {
			along := (a-typical)*((b-typical)*length+b*withR[j]) + (b-typical)*a*withR[i]
			derived.Set(i, j, along+a*b*(g.G.At(i, j)-count*levels[i]*levels[j]))
		}
	}
	derived.MirrorLower()
	if recentre(derived); mostLoss*derived.Trace() < before {
		return Compute(ctx, view)
	}
	mean, err := data.Means(ctx, view, data.Indices(n), n)
	return &Gram{G: derived, Mean: mean}, err
}
