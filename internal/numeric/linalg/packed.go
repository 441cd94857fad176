package linalg

import (
	"context"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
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
	return p.AddLowerProduct(ctx, g, p, depth, workers)
}

// AddLowerProduct is AddGram for the products of p's rows with those of another.
func (p *Packed[T]) AddLowerProduct(ctx context.Context, g *Matrix, other *Packed[T], depth, workers int) error {
	set := p.set
	return eachRegion(ctx, set, g, true, set.Width, workers, func(r region) {
		for k := 0; k < depth; k += set.Depth {
			a, b := p.panels.from(r.i0/set.Lanes, k), other.panels.from(r.j0/set.Lanes, k)
			addRegion(set, g, r, min(set.Depth, depth-k), 1, a, b, nil)
		}
	})
}

// ScaledGram sets g to the Gram matrix of a's rows, with each column times its factor. It
// multiplies in T, and holds no scaled copy of a.
func ScaledGram[T kernel.Float](ctx context.Context, g, a *Matrix, factors []float64) error {
	set := kernel.Best[T]()
	most, groups := min(2*set.Depth, a.Cols), ceilDiv(a.Rows, set.Lanes)
	packed, strips := NewPacked[T](a.Rows, most), make([][]T, parallel.Workers(groups))
	parallel.Each(g.Rows, func(_, i int) { clear(g.Row(i)[:i+1]) })
	for first := 0; first < a.Cols; first += most {
		some := factors[first:min(first+most, a.Cols)]
		parallel.Each(groups, func(worker, group int) {
			if strips[worker] == nil {
				strips[worker] = make([]T, set.Lanes*most)
			}
			count := min(set.Lanes, a.Rows-group*set.Lanes)
			for i := range count {
				from, to := a.Row(group*set.Lanes + i)[first:][:len(some)], strips[worker][i*most:][:len(some)]
				for k, factor := range some {
					to[k] = T(from[k] * factor)
				}
			}
			set.PackRows(packed.Panel(group, 0), strips[worker], most, count, len(some))
		})
		if err := packed.AddGram(ctx, g, len(some), parallel.Workers(groups)); err != nil {
			return err
		}
	}
	g.MirrorLower()
	return nil
}
