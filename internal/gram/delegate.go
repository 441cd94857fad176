package gram

import (
	"context"
	"errors"
	"sort"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/progress"
)

// Delegate is a source whose products are worked out elsewhere, such as on a
// cluster. [Compute] and [BackBlocks] ask it before they read it. It answers
// only for the features that every sample has, since each fold fills the others.
type Delegate interface {
	data.Source
	// Gram is that of [Complete].
	Gram() *Gram
	// BackBlocks does the work of [BackBlocks], one block at a time, or else none of it.
	BackBlocks(ctx context.Context, dual *data.Matrix, visit func(features data.Span, block *data.Matrix)) (done bool, err error)
}

// backByDelegate draws the gappy features itself, into the delegate's blocks.
func backByDelegate(ctx context.Context, src Delegate, g *Gram, dual *data.Matrix, visit func(data.Span, *data.Matrix)) (done bool, err error) {
	var failure error
	done, err = src.BackBlocks(ctx, dual, func(features data.Span, block *data.Matrix) {
		gappy := g.Gappy[sort.SearchInts(g.Gappy, features.Lo):sort.SearchInts(g.Gappy, features.Hi)]
		maps, err := Back(progress.With(ctx, nil), data.Columns(src, gappy), &Gram{Mean: data.Pick(g.Mean, gappy)}, dual)
		if err != nil {
			failure = err
			return
		}
		for k := range maps.Rows {
			for n, j := range gappy {
				block.Set(k, j-features.Lo, maps.At(k, n))
			}
		}
		visit(features, block)
	})
	return done, errors.Join(err, failure)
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

// checkSize goes by the trace, which bounds every element; later steps sum whole rows.
func (g *Gram) checkSize() error {
	if !data.Finite(4 * float64(g.G.Rows) * g.G.Trace()) {
		return errOverflow
	}
	return nil
}
