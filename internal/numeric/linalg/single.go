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

// Single is the columns of a matrix, rounded to float32 and packed for the kernels. The zero one is empty.
type Single struct {
	values []float32
	depth  int
}

// Set makes s the columns of m, and returns it.
func (s *Single) Set(m *Matrix) *Single {
	const together = 16 // rows, so that each written cache line is filled at once
	lanes := s.resize(m.Cols, m.Rows)
	parallel.Each(ceilDiv(m.Rows, together), func(_, part int) {
		for first := 0; first < m.Cols; first += lanes {
			count := min(lanes, m.Cols-first)
			for k := part * together; k < min(part*together+together, m.Rows); k++ {
				to := s.values[first*m.Rows+k*lanes:][:count]
				for j, v := range m.Data[k*m.Stride+first:][:count] {
					to[j] = float32(v)
				}
			}
		}
	})
	return s
}

// SetRows is Set for the transpose of some rows of m.
func (s *Single) SetRows(m *Matrix, rows []int) *Single {
	lanes := s.resize(len(rows), m.Cols)
	parallel.Each(ceilDiv(len(rows), lanes), func(_, group int) {
		for lane, i := range rows[group*lanes : min((group+1)*lanes, len(rows))] {
			to := s.values[group*lanes*m.Cols+lane:]
			for k, v := range m.Row(i) {
				to[k*lanes] = float32(v)
			}
		}
	})
	return s
}

// resize makes room for so many columns, and returns how many are packed together.
func (s *Single) resize(columns, depth int) (lanes int) {
	lanes, s.depth = kernel.Best[float32]().Lanes, depth
	if size := ceilDiv(columns, lanes) * lanes * depth; len(s.values) < size {
		s.values = kernel.Aligned[float32](size)
	}
	return lanes
}

// AddProductOfSingles adds alpha·aᵀ·b to c, in half the time of [AddProduct].
func AddProductOfSingles(c *Matrix, alpha float64, a, b *Single) {
	set := kernel.Best[float32]()
	left, right := panels(set, a.values, a.depth), panels(set, b.values, b.depth)
	_ = eachRegion(context.Background(), set, c, false, set.Width, parallel.Workers(1+c.Rows*c.Cols*a.depth/(4*threadedWork)), func(r region) {
		for k := 0; k < a.depth; k += set.Depth {
			addRegion(set, c, r, min(set.Depth, a.depth-k), alpha, left.from(r.i0/set.Lanes, k), right.from(r.j0/set.Lanes, k), nil)
		}
	})
}
