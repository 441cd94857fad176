package gram

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Extend returns the Gram matrix of all, whose leading samples are those of old,
// which has filled no gap, by computing only the products of the further samples. It
// starts afresh where one of those lacks a feature, or where old's float32 kernels
// no longer suffice.
func Extend(ctx context.Context, old *Gram, all data.Source) (*Gram, error) {
	known := old.G.Rows
	samples, _ := all.Dims()
	fresh := data.Slice(all, data.Span{Lo: known, Hi: samples})
	extent, err := data.Survey(ctx, fresh)
	if err != nil {
		return nil, err
	}
	for j, mean := range old.Mean {
		if data.Finite(mean) && extent.Present[j] < samples-known {
			return Compute(ctx, all)
		}
	}
	products, err := Cross(ctx, fresh, all, old.Mean)
	if err != nil {
		return nil, err
	}

	// Until it is centred again, all is about the old mean.
	g := &Gram{G: linalg.Stack(linalg.New(known, samples), products.Values), Mean: slices.Clone(old.Mean), Rounding: old.Rounding}
	for i := range known {
		copy(g.G.Row(i), old.G.Row(i))
	}
	g.G.MirrorLower()
	recentre(g.G)
	if g.Single() && !g.singleWasHarmless() {
		return ComputeDouble(ctx, all)
	}
	shift, err := Back(ctx, fresh, old.Mean, linalg.Wrap(1, samples-known, slices.Repeat([]float64{1 / float64(samples)}, samples-known)))
	if err != nil {
		return nil, err
	}
	floats.Add(g.Mean, shift.Data)
	return WithGaps(ctx, all, g)
}

// Join adds the features that follow g's, of the same samples. Both matrices are
// from [Complete], but the zero Gram may start a sum, and then takes over next's.
func (g *Gram) Join(next *Gram) error {
	if g.G == nil {
		*g = *next
		return nil
	}
	for i := range g.G.Rows {
		floats.Add(g.G.Row(i), next.G.Row(i))
	}
	g.Mean = append(g.Mean, next.Mean...)
	return g.checkSize()
}
