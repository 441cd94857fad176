package subspace

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

// keptValues is the size up to which a sweeper keeps its blocks from one sweep to the next.
const keptValues = 1 << 17

// sweeper visits samples by blocks, in parts that their shape alone sets.
type sweeper struct {
	labelled
	rows  []int // those visited; nil for all
	parts []sweep
	kept  []block // nil if the samples are too many
}

// block is some of the visited samples, side by side.
type block struct {
	first  int       // among those visited
	values []float32 // samples × width
	panels []float32 // the same, packed for the kernels
	sides  []float64 // as [halfspaces.chance] takes them
}

// sweep is the memory of one part. Its tables are halfspaces × the samples of a block.
type sweep struct {
	block   block
	margins []float64 // half of how far each sample is outside
	tanhs   []float64 // of those, so that its chance of being outside is (1 + tanh)/2
	within  []float64 // each sample's chance of being within all
	slopes  []float32
	sums    []float64
}

func newSweeper(l labelled, rows []int, count int) *sweeper {
	const partWork, mostParts = 1 << 17, 8
	s := &sweeper{labelled: l, rows: rows}
	size := min(s.visited(), blockSamples)
	s.parts = make([]sweep, min(mostParts, 1+s.visited()*(l.width+16*count)/partWork))
	for i := range s.parts {
		s.parts[i] = sweep{
			margins: make([]float64, count*size), tanhs: make([]float64, count*size), within: make([]float64, size),
			slopes: make([]float32, count*size), sums: make([]float64, count*(l.width+2)+1),
		}
	}
	if s.visited()*l.width <= keptValues {
		s.kept = make([]block, blockCount(s.visited()))
		for b := range s.kept {
			s.load(&s.kept[b], b)
		}
	}
	return s
}

func (s *sweeper) visited() int {
	if s.rows == nil {
		return s.samples
	}
	return len(s.rows)
}

// load fills a block with the b-th run of the visited samples.
func (s *sweeper) load(to *block, b int) {
	set, own := kernel.Best[float32](), blockAt(b, s.visited())
	if to.panels == nil {
		size := min(s.visited(), blockSamples)
		to.panels, to.sides = make([]float32, (size+set.Lanes)*s.width), make([]float64, size)
	}
	to.first, to.sides = own.Lo, to.sides[:own.Len()]
	if s.rows == nil {
		to.values = s.values[own.Lo*s.width : own.Hi*s.width]
		for i, inside := range s.inside[own.Lo:own.Hi] {
			to.sides[i] = sideOf(inside)
		}
	} else {
		to.values = slices.Grow(to.values[:0], own.Len()*s.width)
		for i, row := range s.rows[own.Lo:own.Hi] {
			to.values, to.sides[i] = append(to.values, s.row(row)...), sideOf(s.inside[row])
		}
	}
	for i := 0; i < own.Len(); i += set.Lanes {
		set.PackRows(to.panels[i*s.width:], to.values[i*s.width:], s.width, min(set.Lanes, own.Len()-i), s.width)
	}
}

// sum calls visit with each block, once the part's tables describe it. It returns the
// total of what visit added to the parts' sums, valid until the next call.
func (s *sweeper) sum(h *halfspaces, visit func(part *sweep, b *block)) []float64 {
	normals, blocks := make([]float32, h.count()*s.width), blockCount(s.visited())
	narrowTo(normals, h.normals.Data)
	parallel.Each(len(s.parts), func(_, i int) {
		part := &s.parts[i]
		clear(part.sums)
		for b := i * blocks / len(s.parts); b < (i+1)*blocks/len(s.parts); b++ {
			own := &part.block
			if s.kept == nil {
				s.load(own, b)
			} else {
				own = &s.kept[b]
			}
			part.soften(own, normals, h.offsets)
			visit(part, own)
		}
	})
	for _, other := range s.parts[1:] {
		floats.Add(s.parts[0].sums, other.sums)
	}
	return s.parts[0].sums
}

// soften sets the margins, the tanhs and within for a block.
func (p *sweep) soften(b *block, normals []float32, offsets []float64) {
	set, k, size := kernel.Best[float32](), len(offsets), len(b.sides)
	width, within := len(normals)/k, p.within[:size]
	for j, offset := range offsets {
		fill(p.margins[j*size:][:size], -offset/2)
	}
	for j := 0; j < k; j += set.Height {
		set.Strip(p.margins[j*size:], size, min(set.Height, k-j), size, width, 0.5, normals[j*width:], width, 1, b.panels, set.Lanes*width, set.Lanes)
	}
	copy(p.tanhs, p.margins[:k*size])
	kernel.Tanh(p.tanhs[:k*size])
	fill(within, 1)
	for j := range k {
		for i, t := range p.tanhs[j*size:][:len(within)] {
			within[i] *= 0.5 - 0.5*t
		}
	}
}

// fill sets all of x, which is not empty, to v.
func fill(x []float64, v float64) {
	x[0] = v
	for done := 1; done < len(x); done *= 2 {
		copy(x[done:], x[:done])
	}
}

// gradient returns the log loss, with its gradients by the normals and the offsets.
func (s *sweeper) gradient(h *halfspaces) (loss float64, byNormals, byOffsets []float64) {
	set, k := kernel.Best[float32](), h.count()
	size := k * s.width
	sums := s.sum(h, func(part *sweep, b *block) {
		samples := len(b.sides)
		slopes := part.within[:samples]
		part.sums[size+k] += h.slopes(slopes, b.sides)
		for j := range k {
			part.sums[size+j] -= outward(part.slopes[j*samples:], slopes, part.tanhs[j*samples:])
		}
		for j := 0; j < k; j += set.Height {
			set.Strip(part.sums[j*s.width:], s.width, min(set.Height, k-j), s.width, samples, 1,
				part.slopes[j*samples:], samples, 1, b.values, set.Lanes, s.width)
		}
	})
	return sums[size+k], sums[:size], sums[size : size+k]
}

// slopes replaces each sample's chance of being within by the slope of its loss, and returns the summed loss.
func (h *halfspaces) slopes(within, sides []float64) (loss float64) {
	likelihood, noisy := logProduct{product: 1}, halfspaces{noise: h.noise}
	for i, side := range sides[:len(within)] {
		p, slope := noisy.chance(within[i], side)
		likelihood.add(p)
		if math.Abs(slope) < 1e-12 { // subnormal numbers are slow
			slope = 0
		}
		within[i] = slope
	}
	return -likelihood.total()
}

// outward sets each sample's slope by its margin on one halfspace, and returns their sum.
func outward(to []float32, slopes, tanhs []float64) (sum float64) {
	to, tanhs = to[:len(slopes)], tanhs[:len(slopes)]
	for i, slope := range slopes {
		slope *= 0.5 + 0.5*tanhs[i]
		to[i] = float32(slope)
		sum += slope
	}
	return sum
}

// survey sets the loss and curvatures of h, and each sample's chance of being within.
// The sweeper must visit all samples.
func (s *sweeper) survey(h *halfspaces, within []float64) {
	k := h.count()
	sums := s.sum(h, func(part *sweep, b *block) {
		samples, likelihood := len(b.sides), logProduct{product: 1}
		fishers := part.within[:samples]
		copy(within[b.first:], fishers)
		for i, side := range b.sides {
			p, slope := h.chance(fishers[i], side)
			likelihood.add(p)
			fishers[i] = slope * slope * p / (1 - p)
		}
		for j := range k {
			information, sharpening, margins := 0.0, 0.0, part.margins[j*samples:][:samples]
			for i, t := range part.tanhs[j*samples:][:samples] {
				weight := fishers[i] * (1 + t) * (1 + t)
				information += weight
				sharpening += weight * margins[i] * margins[i]
			}
			part.sums[j] += information / 4
			part.sums[k+j] += sharpening
		}
		part.sums[2*k] -= likelihood.total()
	})
	h.loss = sums[2*k] + h.penalty()
	h.information, h.sharpening = append(h.information[:0], sums[:k]...), append(h.sharpening[:0], sums[k:2*k]...)
}
