package gram

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// Delegate is a source whose products are worked out elsewhere, such as on a
// cluster. [Compute] and [BackBlocks] ask it before they read it.
type Delegate interface {
	data.Source
	// Gram is from float64 kernels.
	Gram() *Gram
	// BackBlocks does the work of [BackBlocks], or else none of it.
	BackBlocks(ctx context.Context, dual *data.Matrix, visit func(features data.Span, block *data.Matrix)) (done bool, err error)
}

// Join adds the features that follow g's, of the same samples. Both matrices are
// from float64 kernels, but the zero Gram may start a sum, and then takes over next's.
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
