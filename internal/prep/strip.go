package prep

import (
	"context"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// strip is a few features of all samples of a source, centred.
type strip struct {
	features data.Span
	values   *data.Matrix // less the mean; 0 for an unusable feature and in the gaps
	gaps     [][2]int     // sample and column, by column
	moments

	block  data.Block
	memory []float64
}

// moments describe the finite values of each of some features.
type moments struct {
	mean    []float64 // NaN for an unusable feature, or one without values
	squares []float64 // about the mean
	count   []float64
}

const widestStrip = 512

// strips cuts the features into spans whose values stay in the cache.
type strips struct{ width, features int }

func stripsOf(src data.Source) strips {
	const cached, least = 1 << 16, 256
	samples, features := src.Dims()
	return strips{min(widestStrip, max(least, cached/samples/least*least)), features}
}

func (s strips) count() int { return (s.features + s.width - 1) / s.width }

func (s strips) span(k int) data.Span {
	return data.Span{Lo: k * s.width, Hi: min((k+1)*s.width, s.features)}
}

// eachStrip visits all features. Each worker meets its strips in ascending order.
func (w *work) eachStrip(ctx context.Context, visit func(worker int, s *strip)) error {
	return w.eachStripOf(ctx, 1, func(int) data.Source { return w.Source }, w.leastPresent, func(worker, _ int, s *strip) { visit(worker, s) })
}

// eachStripOf is eachStrip for each of so many parts of the samples.
func (w *work) eachStripOf(ctx context.Context, parts int, source func(part int) data.Source, least int, visit func(worker, part int, s *strip)) error {
	cut := stripsOf(w.Source)
	jobs := parts * cut.count()
	own, advance := make([]strip, parallel.Workers(jobs)), progress.Start(ctx, stage, jobs)
	return parallel.For(ctx, jobs, func(worker, job int) error {
		defer advance(1)
		part := job / cut.count()
		err := own[worker].read(source(part), cut.span(job%cut.count()), w.usable, least)
		if err == nil {
			visit(worker, part, &own[worker])
		}
		return err
	})
}

// read takes a feature for unusable too if it has gaps, and fewer than least values.
func (s *strip) read(src data.Source, features data.Span, usable []bool, least int) error {
	if err := s.centre(src, features, usable, least); err != nil {
		return err
	}
	squares := s.squares
	clear(squares)
	for i := range s.values.Rows {
		for j, v := range s.values.Row(i)[:len(squares)] {
			squares[j] += v * v
		}
	}
	return s.check()
}

// centre is read without the squares.
func (s *strip) centre(src data.Source, features data.Span, usable []bool, least int) error {
	samples, _ := src.Dims()
	if err := src.Read(&s.block, data.Span{Hi: samples}, features); err != nil {
		return err
	}
	width := features.Len()
	if size := (samples + 3) * width; len(s.memory) < size {
		s.memory = kernel.Aligned[float64](size)
	}
	all := linalg.Wrap(samples+3, width, s.memory[:(samples+3)*width])
	s.features, s.values, s.gaps = features, all.RowRange(0, samples), s.gaps[:0]
	s.mean, s.squares, s.count = all.Row(samples), all.Row(samples+1), all.Row(samples+2)
	if usable != nil {
		usable = usable[features.Lo:features.Hi]
	}
	if len(s.block.F32) > 0 {
		centreStrip(s, s.block.F32, usable, least)
	} else {
		centreStrip(s, s.block.F64, usable, least)
	}
	return nil
}

func (m *moments) check() error {
	for j, mean := range m.mean {
		if err := checkSquares(mean, m.squares[j]); err != nil {
			return err
		}
	}
	return nil
}

func centreStrip[T data.Float](s *strip, rows [][]T, usable []bool, least int) {
	const ahead = 4
	// Summing offsets from the first sample makes the mean of a constant exact.
	sums := s.count
	clear(sums)
	s.block.Row(s.mean, 0)
	for i, row := range rows {
		kernel.Best[T]().AddOffsets(sums, row, rows[min(i+ahead, len(rows)-1)], s.mean)
	}
	for j := range s.mean {
		s.mean[j] += sums[j] / float64(len(rows))
		s.count[j] = float64(len(rows))
		if usable != nil && !usable[j] {
			s.mean[j] = math.NaN()
		} else if !data.Finite(s.mean[j]) {
			if skipGaps(s, rows, j); s.count[j] < float64(least) {
				s.mean[j] = math.NaN()
			}
		}
	}
	for i, row := range rows {
		kernel.Centre(kernel.Best[float64](), s.values.Row(i), row, row, s.mean)
	}
	for _, gap := range s.gaps {
		s.values.Set(gap[0], gap[1], 0)
	}
}

// skipGaps finds the gaps of a column, and the mean of the rest.
func skipGaps[T data.Float](s *strip, rows [][]T, j int) {
	column := make([]float64, len(rows))
	for i, row := range rows {
		if column[i] = float64(row[j]); !data.Finite(column[i]) {
			s.gaps = append(s.gaps, [2]int{i, j})
		}
	}
	s.mean[j], s.count[j] = meanOf(column)
}

// factor is one over the deviation of a column, or 0 if it is constant.
func (m *moments) factor(j int) float64 {
	if !varies(m.mean[j], m.squares[j], m.count[j]) {
		return 0
	}
	return math.Sqrt(m.count[j] / m.squares[j])
}

// times returns left × the strip's values, in room.
func (s *strip) times(left *data.Matrix, room []float64) *data.Matrix {
	product := linalg.Wrap(left.Rows, len(s.mean), room)
	clear(product.Data)
	linalg.AddProduct(product, 1, left, linalg.AsIs, s.values, linalg.AsIs)
	return product
}
