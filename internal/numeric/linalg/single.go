package linalg

import (
	"context"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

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

// AddSmallProductOfSingles adds a·b to c in float32. It rounds a into the memory of scratch.
func AddSmallProductOfSingles(c *Matrix, scratch *Single, a *Matrix, b *Single) {
	set := kernel.Best[float32]()
	scratch.resize(a.Rows, a.Cols)
	for i := range a.Rows {
		to := scratch.values[i*a.Cols:][:a.Cols]
		for k, v := range a.Row(i) {
			to[k] = float32(v)
		}
	}
	width := 2 * kernel.TileVectors * set.Lanes // stays in the first-level cache
	for j := 0; j < c.Cols; j += width {
		for i := 0; i < c.Rows; i += set.Height {
			set.Strip(c.Data[i*c.Stride+j:], c.Stride, min(set.Height, c.Rows-i), min(width, c.Cols-j), a.Cols,
				1, scratch.values[i*a.Cols:], a.Cols, 1, b.values[j*b.depth:], set.Lanes*b.depth, set.Lanes)
		}
	}
}
