package linalg

import (
	"context"

	"example.org/sigspace/internal/numeric/kernel"
)

// Packed holds rows in the order in which the kernels read them. One copy
// serves as both factors of their Gram matrix.
type Packed[T kernel.Float] struct {
	set    *kernel.Set[T]
	panels factor[T]
}

// NewPacked returns room for rows of up to depth values.
func NewPacked[T kernel.Float](rows, depth int) *Packed[T] {
	set := kernel.Best[T]()
	return &Packed[T]{set, panels(set, kernel.Aligned[T](ceilDiv(rows, set.Lanes)*set.Lanes*depth), depth)}
}

// Panel returns the room for a group of rows, from column k on. A group has as
// many rows as the best kernels have lanes.
func (p *Packed[T]) Panel(group, k int) []T { return p.panels.from(group, k).data }

// AddGram adds the products of the rows' first depth values to the lower
// triangle of g. Sums join g in float64 at intervals of the kernels' Depth.
func (p *Packed[T]) AddGram(ctx context.Context, g *Matrix, depth, workers int) error {
	set := p.set
	return eachRegion(ctx, set, g, true, workers, func(r region) {
		for k := 0; k < depth; k += set.Depth {
			a, b := p.panels.from(r.i0/set.Lanes, k), p.panels.from(r.j0/set.Lanes, k)
			addRegion(set, g, r, min(set.Depth, depth-k), 1, a, b, nil)
		}
	})
}
