package linalg

import (
	"context"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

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
