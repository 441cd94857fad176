package linalg

import (
	"context"
	"sync"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

const (
	threadedWork   = 1 << 23 // multiplications that repay waking other cores
	tasksPerWorker = 4
	minTaskRows    = 128     // enough to repay packing the right factor for each task
	inPlaceRows    = 16      // so few rows read the right factor too seldom to repay packing it
	flippedRows    = 32      // up to so many rows, the transposed product can be faster
	cachedValues   = 1 << 13 // a factor no larger is read as fast in place as packed
)

var (
	doubleKernels = kernel.Best[float64]()
	// packSpace holds room for a block of the right factor and a panel of the left.
	packSpace = sync.Pool{New: func() any {
		space := kernel.Aligned[float64]((doubleKernels.Width + doubleKernels.Lanes) * doubleKernels.Depth)
		return &space
	}}
)

// factor is the rows of a left factor or the columns of a right one. In groups
// of one vector's lanes, value k of line i is at group·(i/lanes) + line·(i%lanes) + step·k.
type factor[T kernel.Float] struct {
	data              []T
	group, line, step int
}

func rowsOf(m *Matrix, op Op) factor[float64] {
	if op == Transpose {
		return factor[float64]{m.Data, doubleKernels.Lanes, 1, m.Stride}
	}
	return factor[float64]{m.Data, doubleKernels.Lanes * m.Stride, m.Stride, 1}
}

// panels describes lines that are packed in data, each with depth values.
func panels[T kernel.Float](set *kernel.Set[T], data []T, depth int) factor[T] {
	return factor[T]{data, set.Lanes * depth, 1, set.Lanes}
}

// from drops the first lines, which are whole groups, and the first k values.
func (f factor[T]) from(groups, k int) factor[T] {
	f.data = f.data[groups*f.group+k*f.step:]
	return f
}

// packed copies the first lines of f into panels in space.
func (f factor[T]) packed(set *kernel.Set[T], space []T, lines, depth int) factor[T] {
	to := panels(set, space, depth)
	for g := 0; lines > 0; g, lines = g+1, lines-set.Lanes {
		panel, from, count := space[g*to.group:], f.data[g*f.group:], min(lines, set.Lanes)
		if f.line == 1 {
			set.PackColumns(panel, from, f.step, count, depth)
		} else {
			set.PackRows(panel, from, f.line, count, depth)
		}
	}
	return to
}

// region is rows [i0, i1) and columns [j0, j1) of a result. Both ranges start
// on a whole group. If lower is set, what is above the diagonal may be skipped.
type region struct {
	i0, i1, j0, j1 int
	lower          bool
}

func newRegion(i0, i1, j0, j1 int, lower bool) region {
	if lower {
		i0 = max(i0, j0)
	}
	return region{i0, i1, j0, j1, lower}
}

// addRegion adds alpha·a·b to a region of c, at whose corner the factors start.
// If aSpace is not nil, each group of a is packed there first.
func addRegion[T kernel.Float](set *kernel.Set[T], c *Matrix, r region, depth int, alpha float64, a, b factor[T], aSpace []T) {
	for g, top := 0, r.i0; top < r.i1; g, top = g+1, top+set.Lanes {
		rows, bottom := a.from(g, 0), min(top+set.Lanes, r.i1)
		if aSpace != nil {
			rows = rows.packed(set, aSpace, bottom-top, depth)
		}
		for i := top; i < bottom; i += set.Height {
			height, end := min(set.Height, bottom-i), r.j1
			if r.lower {
				end = min(end, bottom) // whole vectors, which need no mask
			}
			for k := 0; k < depth; k += set.Depth {
				set.Strip(c.Data[i*c.Stride+r.j0:], c.Stride, height, end-r.j0, min(set.Depth, depth-k), alpha,
					rows.data[(i-top)*rows.line+k*rows.step:], rows.line, rows.step, b.data[k*b.step:], b.group, b.step)
			}
		}
	}
}

// eachRegion cuts a result into regions of some width, and visits them on some workers.
func eachRegion[T kernel.Float](ctx context.Context, set *kernel.Set[T], c *Matrix, lower bool, width, workers int, visit func(region)) error {
	rows, cols, across := c.Rows, c.Cols, ceilDiv(c.Cols, width)
	height := max(minTaskRows, ceilDiv(rows, ceilDiv(workers*tasksPerWorker, across)))
	height = ceilDiv(height, set.Lanes) * set.Lanes
	down := ceilDiv(rows, height)
	return parallel.Limit(ctx, min(workers, across*down), across*down, func(_, task int) error {
		i, j := task%down*height, task/down*width
		if !lower || j < i+height {
			visit(newRegion(i, min(i+height, rows), j, min(j+width, cols), lower))
		}
		return nil
	})
}

func ceilDiv(n, unit int) int { return (n + unit - 1) / unit }

// blockedProduct adds alpha·a·b to c. Only the depth is cut in a way that
// touches rounding, and always at the same places.
type blockedProduct struct {
	c     Matrix
	alpha float64
	depth int
	a, b  factor[float64]
	lower bool
}

func (p *blockedProduct) run() {
	rows, cols, set := p.c.Rows, p.c.Cols, doubleKernels
	if rows == 0 || cols == 0 || p.depth == 0 {
		return
	}
	// A shallow product fills the cache with more columns, and so writes longer runs of c.
	width := set.Width * max(1, set.Depth/p.depth)
	if max(rows, set.Height)*max(cols, set.Lanes)*p.depth >= threadedWork {
		shared := *p // so that only large products move to the heap
		_ = eachRegion(context.Background(), set, &shared.c, p.lower, width, parallel.Workers(rows*cols), shared.add)
		return
	}
	for j := 0; j < cols; j += width {
		p.add(newRegion(0, rows, j, min(j+width, cols), p.lower))
	}
}

// repaysFlipping reports whether a large right factor would be transposed for the sake
// of a few rows. As the left factor of the transposed product, it is read in place.
func (p *blockedProduct) repaysFlipping() bool {
	rows, cols := p.c.Rows, p.c.Cols
	return p.b.line != 1 && rows <= flippedRows && cols > 2*rows && p.depth >= doubleKernels.Depth && cols*p.depth > 4*cachedValues
}

// runFlipped is run by way of the transposed product, which has the same bits.
func (p *blockedProduct) runFlipped() {
	flipped := blockedProduct{c: *New(p.c.Cols, p.c.Rows), alpha: p.alpha, depth: p.depth, a: p.b, b: p.a}
	transpose(&flipped.c, &p.c)
	flipped.run()
	transpose(&p.c, &flipped.c)
}

// add computes a region whose columns of b fit the cache. It packs a factor
// only if the tiles cannot read it in place, or would do so often and slowly.
func (p *blockedProduct) add(r region) {
	set := doubleKernels
	rows, cols := r.i1-r.i0, r.j1-r.j0
	packA := p.a.step > 1 && cols > kernel.TileVectors*set.Lanes && p.a.step*p.depth > cachedValues
	packB := p.b.line != 1 || rows > inPlaceRows && p.b.step*p.depth > cachedValues
	var aSpace, bSpace []float64
	if packA || packB {
		space := packSpace.Get().(*[]float64)
		defer packSpace.Put(space)
		bSpace = (*space)[set.Lanes*set.Depth:]
		if packA {
			aSpace = *space
		}
	}
	// A narrow one fills it with more depth, and so reads longer runs of a.
	span := set.Depth
	if p.a.step == 1 && rows > cols {
		span *= max(1, set.Width/wholeBands(cols))
	}
	for k := 0; k < p.depth; k += span {
		depth := min(span, p.depth-k)
		b := p.b.from(r.j0/set.Lanes, k)
		if packB {
			b = b.packed(set, bSpace, cols, depth)
		}
		addRegion(set, &p.c, r, depth, p.alpha, p.a.from(r.i0/set.Lanes, k), b, aSpace)
	}
}
