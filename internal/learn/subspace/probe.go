package subspace

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/numeric/minimize"
)

const (
	probeDecay = 0.15
	probeSteps = 25
	spareUnits = 4   // beyond one for each direction
	unitMean   = 1.4 // about; taking it off parts the units from the constant
)

// probe is a small network that sees white samples x only through z = directions·x. Its outputs are
// linear in 1, z and the units √(1 + u²), where u is linear in 1 and z. It is fitted by
// likelihood, directions included, and so assumes nothing of how the samples are distributed.
type probe struct {
	directions *data.Matrix // dimension × width
	hidden     *data.Matrix // units × (1 + dimension)
	head       *data.Matrix // outputs × (1 + dimension + units)
}

// newProbe starts from some directions, and predicts every class alike.
func newProbe(directions *data.Matrix, classes int, seed uint64) probe {
	d, outputs := directions.Rows, classes
	if classes == 2 {
		outputs = 1
	}
	units := spareUnits + d
	p := probe{directions.Clone().Orthonormalise(), linalg.New(units, 1+d), linalg.New(outputs, 1+d+units)}
	random := rand.New(rand.NewPCG(seed, 0x9706e))
	for u := range units {
		for k := range 1 + d {
			p.hidden.Set(u, k, random.NormFloat64()/2)
		}
		p.hidden.Row(u)[1+u%d]++
	}
	return p
}

// parameters returns a copy of them all.
func (p probe) parameters() []float64 {
	return slices.Concat(p.directions.Data, p.hidden.Data, p.head.Data)
}

// over returns a probe of the same shape whose parameters are values.
func (p probe) over(values []float64) probe {
	next := func(like *data.Matrix) *data.Matrix {
		own := linalg.Wrap(like.Rows, like.Cols, values[:like.Rows*like.Cols])
		values = values[like.Rows*like.Cols:]
		return own
	}
	return probe{next(p.directions), next(p.hidden), next(p.head)}
}

// fitted returns the probe after a descent on the samples.
func (p probe) fitted(ctx context.Context, s probeSamples) (probe, error) {
	x, pass := p.parameters(), newProbePass(p, s)
	objective := func(x, gradient []float64) float64 {
		floats.ScaleTo(gradient, probeDecay, x)
		return pass.addGradient(p.over(x), p.over(gradient), nil) + probeDecay*floats.Dot(x, x)/2
	}
	curvature := slices.Repeat([]float64{float64(len(s.rows)) / 10}, len(x))
	_, err := minimize.LBFGS(ctx, objective, x, minimize.Settings{Curvature: curvature, Tolerance: 1e-4, MaxSteps: probeSteps})
	return p.over(x), err
}

// narrowed keeps so many orthogonal directions: those along which the samples' losses change most.
func (p probe) narrowed(s probeSamples, dimension int) (probe, error) {
	d := p.directions.Rows
	slopes, frame := linalg.New(d, d), p.directions.Clone().Orthonormalise()
	newProbePass(p, s).addGradient(p, p.over(p.parameters()), slopes)
	fromFrame := linalg.MulT(p.directions, frame)
	_, leading, err := linalg.EigenTop(linalg.TMul(fromFrame, linalg.Mul(slopes, fromFrame)), dimension)
	if err != nil {
		return p, err
	}
	fromLeading := linalg.MulT(fromFrame, leading)
	restate := func(m *data.Matrix) *data.Matrix {
		out, within := linalg.New(m.Rows, m.Cols-d+dimension), linalg.Mul(m.View(0, m.Rows, 1, 1+d), fromLeading)
		for i := range m.Rows {
			copy(out.Row(i), slices.Concat(m.Row(i)[:1], within.Row(i), m.Row(i)[1+d:]))
		}
		return out
	}
	narrow := probe{linalg.Mul(leading, frame), restate(p.hidden), restate(p.head)}
	narrow.balance()
	return narrow, nil
}

// balance makes each unit direction as long as the weights on it, which changes no output and costs the least decay.
func (p probe) balance() {
	for k := range p.directions.Rows {
		length := math.Sqrt(floats.Norm(append(p.hidden.Col(1+k), p.head.Col(1+k)...), 2)) + 1e-6
		floats.Scale(length, p.directions.Row(k))
		for _, weights := range []*data.Matrix{p.hidden, p.head} {
			for i := range weights.Rows {
				weights.Row(i)[1+k] /= length
			}
		}
	}
}

// outputs returns samples × classes: the log probabilities plus a constant.
func (p probe) outputs(s probeSamples) *data.Matrix {
	pass, all := newProbePass(p, s), linalg.New(len(s.rows), max(2, p.head.Rows))
	for b := range pass.losses {
		_, _, outputs := pass.forward(p, b)
		for i := range outputs.Cols {
			copy(all.Row(b*blockSamples + i)[all.Cols-outputs.Rows:], outputs.Col(i))
		}
	}
	return all
}

// probeSamples is some rows of a cloud, with the labels of all.
type probeSamples struct {
	*cloud
	labels, rows []int
}

// probePass takes samples through probes of one shape, block by block. Its tables have a column for each sample.
type probePass struct {
	probeSamples
	losses                                 []learn.ClassLoss // of each block
	block                                  *cloud
	terms, sums, outputs, slopes, products []float64
	narrow                                 []float32
}

func newProbePass(p probe, s probeSamples) *probePass {
	table := func(rows int) []float64 { return make([]float64, rows*blockSamples) }
	pass := &probePass{
		probeSamples: s, block: &cloud{blockSamples, s.width, make([]float32, blockSamples*s.width)},
		terms: table(p.head.Cols), sums: table(p.hidden.Rows), outputs: table(p.head.Rows), slopes: table(p.head.Cols),
		products: table(p.directions.Rows), narrow: make([]float32, p.directions.Rows*blockSamples),
	}
	for rows := range slices.Chunk(s.rows, blockSamples) {
		pass.losses = append(pass.losses, learn.NewClassLoss(data.Pick(s.labels, rows)))
	}
	return pass
}

func zeroed(rows, cols int, room []float64) *data.Matrix {
	clear(room[:rows*cols])
	return linalg.Wrap(rows, cols, room[:rows*cols])
}

// forward returns, for block b, the terms that the head weighs, the units' u, and the outputs.
func (s *probePass) forward(p probe, b int) (terms, sums, outputs *data.Matrix) {
	own, d := blockAt(b, len(s.rows)), p.directions.Rows
	size := own.Len()
	for i, row := range s.rows[own.Lo:own.Hi] {
		copy(s.block.row(i), s.row(row))
	}
	s.block.multiply(s.products, data.Span{Hi: size}, transposed32(p.directions), d)
	terms, sums, outputs = zeroed(p.head.Cols, size, s.terms), zeroed(p.hidden.Rows, size, s.sums), zeroed(p.head.Rows, size, s.outputs)
	fill(terms.Row(0), 1)
	for k := range d {
		z := terms.Row(1 + k)
		for i := range z {
			z[i] = s.products[i*d+k]
		}
	}
	linalg.AddProduct(sums, 1, p.hidden, linalg.AsIs, terms.RowRange(0, 1+d), linalg.AsIs)
	units := terms.Data[(1+d)*size:]
	for i, u := range sums.Data {
		units[i] = math.Sqrt(1+u*u) - unitMean
	}
	linalg.AddProduct(outputs, 1, p.head, linalg.AsIs, terms, linalg.AsIs)
	return terms, sums, outputs
}

// addGradient returns the log loss, and adds its derivatives to gradient. To outer, unless
// it is nil, it adds the outer products of each sample's derivatives by z.
func (s *probePass) addGradient(p, gradient probe, outer *data.Matrix) (total float64) {
	set, d := kernel.Best[float32](), p.directions.Rows
	for b := range s.losses {
		terms, sums, misses := s.forward(p, b)
		size := terms.Cols
		total += s.losses[b].Of(misses) // which turns the outputs into those
		linalg.AddProduct(gradient.head, 1, misses, linalg.AsIs, terms, linalg.Transpose)
		slopes := zeroed(terms.Rows, size, s.slopes)
		linalg.AddProduct(slopes, 1, p.head, linalg.Transpose, misses, linalg.AsIs)
		byUnits, units := slopes.Data[(1+d)*size:], terms.Data[(1+d)*size:]
		for i, u := range sums.Data {
			sums.Data[i] = byUnits[i] * u / (units[i] + unitMean)
		}
		linalg.AddProduct(gradient.hidden, 1, sums, linalg.AsIs, terms.RowRange(0, 1+d), linalg.Transpose)
		linalg.AddProduct(slopes.RowRange(0, 1+d), 1, p.hidden, linalg.Transpose, sums, linalg.AsIs)
		byZ := slopes.RowRange(1, 1+d)
		if outer != nil {
			linalg.AddProduct(outer, 1, byZ, linalg.AsIs, byZ, linalg.Transpose)
		}
		for i, slope := range byZ.Data[:d*size] {
			if s.narrow[i] = float32(slope); math.Abs(slope) < 1e-12 { // subnormal numbers are slow
				s.narrow[i] = 0
			}
		}
		for k := 0; k < d; k += set.Height {
			set.Strip(gradient.directions.Data[k*s.width:], s.width, min(set.Height, d-k), s.width, size, 1,
				s.narrow[k*size:], size, 1, s.block.values, set.Lanes, s.width)
		}
	}
	return total
}
