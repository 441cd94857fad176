package gram

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// sliceFeatures is the number of a block's features that are averaged, packed and
// multiplied at a time: as many as stay in the second-level cache, while any do.
func sliceFeatures(samples int) int {
	if samples > 64 && samples <= 256 {
		return 256
	}
	return blockFeatures(samples)
}

// multiplier adds blocks of features to a sum, on a team of threads.
type multiplier[T data.Float] struct {
	src      data.Source
	averages bool // whether it finds the means, or is given them
	block    data.Block
	origin   []float64
	packers  []*kernel.Centrer[T] // one per thread
	packed   *linalg.Packed[T]
}

func newMultiplier[T data.Float](src data.Source, width, threads int, averages bool) *multiplier[T] {
	samples, _ := src.Dims()
	slice := min(width, sliceFeatures(samples))
	m := &multiplier[T]{
		src: src, averages: averages, origin: kernel.Aligned[float64](width), packed: linalg.NewPacked[T](samples, slice),
	}
	for range threads {
		m.packers = append(m.packers, kernel.NewCentrer(kernel.Best[T](), slice))
	}
	return m
}

// addBlock adds the products of some features, about their mean, to p.
func (m *multiplier[T]) addBlock(ctx context.Context, p *part, features data.Span, mean []float64) (err error) {
	if err := m.src.Read(&m.block, data.Span{Hi: p.sum.Rows}, features); err != nil {
		return err
	}
	mean = mean[features.Lo:features.Hi]
	width := sliceFeatures(p.sum.Rows)
	for i := range pieces(len(mean), width) {
		if slice := piece(i, len(mean), width); len(m.block.F32) > 0 {
			err = addSlice(ctx, m, p.sum, m.block.F32, slice, mean)
		} else {
			err = addSlice(ctx, m, p.sum, m.block.F64, slice, mean)
		}
		if err != nil {
			return err
		}
	}
	p.endBlock()
	return nil
}

// addSlice is addBlock for some features of the block, which mean spans.
func addSlice[T, S data.Float](ctx context.Context, m *multiplier[T], sum *data.Matrix, rows [][]S, slice data.Span, mean []float64) error {
	threads, lanes := len(m.packers), kernel.Best[T]().Lanes
	err := parallel.Limit(ctx, threads, threads, func(thread, i int) error {
		// Shares are whole units, so that the kernels treat a feature alike in any of them.
		own := data.Share(i, pieces(slice.Len(), kernel.FusedUnit), threads)
		lo, hi := slice.Lo+own.Lo*kernel.FusedUnit, min(slice.Lo+own.Hi*kernel.FusedUnit, slice.Hi)
		if lo >= hi {
			return nil
		}
		if m.averages {
			if err := findMeans(mean[lo:hi], m.origin[lo:hi], rows, lo); err != nil {
				return err
			}
		}
		m.packers[thread].SetMean(mean[lo:hi])
		for group := range pieces(len(rows), lanes) {
			members := piece(group, len(rows), lanes)
			kernel.PackCentred(m.packers[thread], m.packed.Panel(group, lo-slice.Lo), rows[members.Lo:members.Hi], lo)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return m.packed.AddGram(ctx, sum, slice.Len(), threads)
}

// findMeans sets mean for the features of rows from first on. Origin is scratch
// space, as long as mean. It averages offsets from the first sample, which makes
// the mean of a constant feature exact.
func findMeans[S data.Float](mean, origin []float64, rows [][]S, first int) error {
	clear(mean)
	kernel.Centre(kernel.Best[float64](), origin, rows[0][first:][:len(mean)], rows[0][first:], mean)
	kernel.Best[S]().SumOffsets(mean, rows[1:], first, origin)
	floats.AddScaledTo(mean, origin, 1/float64(len(rows)), mean)
	if data.Finite(floats.Sum(mean)) {
		return nil
	}
	return markLeftOut(mean, rows, first)
}

// markLeftOut sets the means that are not finite to NaN, unless overflow is the cause.
func markLeftOut[S data.Float](mean []float64, rows [][]S, first int) error {
	for j, m := range mean {
		if data.Finite(m) {
			continue
		}
		if !slices.ContainsFunc(rows, func(row []S) bool { return !data.Finite(float64(row[first+j])) }) {
			return errOverflow
		}
		mean[j] = math.NaN()
	}
	return nil
}
