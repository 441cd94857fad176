package subspace

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

const (
	// decay weighs the squared normals against the summed log loss.
	decay = 0.005
	// saturated is the margin beyond which a sigmoid counts as 1.
	saturated = 16
)

// halfspaces is a soft intersection in the coordinates of some cloud.
type halfspaces struct {
	normals *data.Matrix
	offsets []float64
	noise   float64
	loss    float64 // log loss and decay, when last surveyed
	// information is, for each halfspace, the loss's curvature as its boundary shifts
	// or tilts; sharpening is that as its normal and offset grow by a common factor.
	information, sharpening []float64
}

func (h *halfspaces) count() int { return len(h.offsets) }

// pick returns a copy with the listed halfspaces only.
func (h *halfspaces) pick(rows []int) *halfspaces {
	return &halfspaces{normals: h.normals.PickRows(rows), offsets: data.Pick(h.offsets, rows), noise: h.noise}
}

// mapped returns a copy whose normals are multiplied by m.
func (h *halfspaces) mapped(m *data.Matrix) *halfspaces {
	moved := h.pick(data.Indices(h.count()))
	moved.normals = linalg.Mul(h.normals, m)
	return moved
}

func (h *halfspaces) penalty() float64 {
	return decay * floats.Dot(h.normals.Data, h.normals.Data)
}

// soften replaces a sample's products with the normals by its chances of being
// outside each halfspace, and returns its chance of being within all.
func (h *halfspaces) soften(products []float64) (within float64) {
	within = 1
	for j, offset := range h.offsets {
		excess := products[j] - offset
		products[j] = 0
		if excess > -saturated {
			odds := math.Exp(min(excess, 4*saturated))
			in := 1 / (1 + odds)
			products[j], within = odds*in, within*in
		}
	}
	return within
}

// chance returns the probability of a label, and the slope of its log loss by −log within.
func (h *halfspaces) chance(within float64, inside bool) (p, slope float64) {
	signal := (1 - 2*h.noise) * within
	if inside {
		p = h.noise + signal
		return p, signal / p
	}
	p = 1 - h.noise - signal
	return p, -signal / p
}

// logProduct sums logarithms of probabilities, taking few of them.
type logProduct struct{ sum, product float64 }

func (l *logProduct) add(p float64) {
	if l.product *= p; l.product < 1e-200 {
		l.sum, l.product = l.total(), 1
	}
}

func (l *logProduct) total() float64 { return l.sum + math.Log(l.product) }

// labelled is a cloud with the class that lies inside the intersection.
type labelled struct {
	*cloud
	inside []bool
}

// sweeper visits samples by blocks, in parts that their shape alone sets.
type sweeper struct {
	labelled
	rows  []int // those visited; nil for all
	parts []sweep
}

// sweep is the memory of one part.
type sweep struct {
	gathered labelled
	products []float64 // block × halfspaces
	slopes   []float32
	sums     []float64
}

func newSweeper(l labelled, rows []int, count int) *sweeper {
	const partWork, mostParts = 1 << 17, 8
	s := &sweeper{labelled: l, rows: rows}
	size := min(s.visited(), blockSamples)
	s.parts = make([]sweep, min(mostParts, 1+s.visited()*(l.width+16*count)/partWork))
	for i := range s.parts {
		s.parts[i] = sweep{products: make([]float64, size*count), slopes: make([]float32, size*count), sums: make([]float64, count*(l.width+2)+1)}
		if rows != nil {
			s.parts[i].gathered = labelled{newCloud(size, l.width), make([]bool, size)}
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

// block returns where some of the visited samples lie side by side.
func (s *sweeper) block(part *sweep, b int) (labelled, data.Span) {
	own := blockAt(b, s.visited())
	if s.rows == nil {
		return s.labelled, own
	}
	for i, row := range s.rows[own.Lo:own.Hi] {
		copy(part.gathered.row(i), s.row(row))
		part.gathered.inside[i] = s.inside[row]
	}
	return part.gathered, data.Span{Hi: own.Len()}
}

// sum calls visit with each block's products with the normals, and returns the
// total of what it added to the parts' sums, valid until the next call.
func (s *sweeper) sum(h *halfspaces, visit func(part *sweep, l labelled, block data.Span)) []float64 {
	factor, blocks := transposed32(h.normals), blockCount(s.visited())
	parallel.Each(len(s.parts), func(_, i int) {
		part := &s.parts[i]
		clear(part.sums)
		for b := i * blocks / len(s.parts); b < (i+1)*blocks/len(s.parts); b++ {
			l, block := s.block(part, b)
			l.multiply(part.products, block, factor, h.count())
			visit(part, l, block)
		}
	})
	for _, other := range s.parts[1:] {
		floats.Add(s.parts[0].sums, other.sums)
	}
	return s.parts[0].sums
}

// gradient returns the log loss, with its gradients by the normals and the offsets.
func (s *sweeper) gradient(h *halfspaces) (loss float64, byNormals, byOffsets []float64) {
	set, k := kernel.Best[float32](), h.count()
	size := k * s.width
	sums := s.sum(h, func(part *sweep, l labelled, block data.Span) {
		likelihood, byOffsets := logProduct{product: 1}, part.sums[size:size+k]
		for i, inside := range l.inside[block.Lo:block.Hi] {
			outside := part.products[i*k:][:k]
			p, slope := h.chance(h.soften(outside), inside)
			likelihood.add(p)
			if math.Abs(slope) < 1e-20 { // subnormal numbers are slow
				slope = 0
			}
			for j, out := range outside {
				part.slopes[i*k+j] = float32(slope * out)
				byOffsets[j] -= slope * out
			}
		}
		part.sums[size+k] -= likelihood.total()
		for j := 0; j < k; j += set.Height {
			set.Strip(part.sums[j*s.width:], s.width, min(set.Height, k-j), s.width, block.Len(), 1,
				part.slopes[j:], 1, k, l.values[block.Lo*s.width:], set.Lanes, s.width)
		}
	})
	return sums[size+k], sums[:size], sums[size : size+k]
}

// survey sets the loss and curvatures of h, and each sample's chance of being within.
// The sweeper must visit all samples.
func (s *sweeper) survey(h *halfspaces, within []float64) {
	k := h.count()
	sums := s.sum(h, func(part *sweep, l labelled, block data.Span) {
		likelihood, outside := logProduct{product: 1}, make([]float64, k)
		for i, inside := range l.inside[block.Lo:block.Hi] {
			products := part.products[i*k:][:k]
			copy(outside, products)
			q := h.soften(outside)
			p, slope := h.chance(q, inside)
			likelihood.add(p)
			within[block.Lo+i] = q
			fisher := slope * slope * p / (1 - p)
			for j, out := range outside {
				weight, margin := fisher*out*out, products[j]-h.offsets[j]
				part.sums[j] += weight
				part.sums[k+j] += weight * margin * margin
			}
		}
		part.sums[2*k] -= likelihood.total()
	})
	h.loss = sums[2*k] + h.penalty()
	h.information, h.sharpening = append(h.information[:0], sums[:k]...), append(h.sharpening[:0], sums[k:2*k]...)
}
