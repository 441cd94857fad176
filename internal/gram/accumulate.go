package gram

import (
	"context"
	"math"
	"runtime"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// samplesPerThread is the fewest that repay another thread within one block.
const samplesPerThread = 100

// threadsPerMultiplier shares out the cores among so many multipliers.
func threadsPerMultiplier(multipliers, samples int) int {
	return min(pieces(runtime.GOMAXPROCS(0), multipliers), pieces(samples, samplesPerThread))
}

// blockFeatures is the number of features that are read at a time.
func blockFeatures(samples int) int {
	if samples <= 256 {
		return 1024
	}
	return 512
}

// partCount is the number of parts into which the features are cut. Each has
// its own sum, so cores need not wait for one another. It is set by the shape
// alone, since it fixes the order of summation.
func partCount(samples, blocks int) int {
	parts := 1
	switch {
	case samples <= 128:
		parts = 16
	case samples <= 256:
		parts = 8
	case samples <= 512:
		parts = 4
	case samples <= 1536:
		parts = 2
	}
	return max(1, min(parts, blocks))
}

// accumulate returns the means and the lower triangle of the Gram matrix, with
// the blockNorm that compute describes. Unless mean is given it finds it, and then
// leaves out the features that any sample lacks.
func accumulate[T data.Float](ctx context.Context, src data.Source, mean []float64) (g *Gram, blockNorm float64, err error) {
	samples, features := src.Dims()
	averages := mean == nil
	if averages {
		mean = make([]float64, features)
	}
	if samples == 0 {
		return &Gram{G: linalg.New(0, 0), Mean: mean}, 0, nil
	}
	width := blockFeatures(samples)
	blocks := pieces(features, width)
	advance := progress.Start(ctx, "Multiplying", blocks)
	parts := make([]part, partCount(samples, blocks))
	multipliers := make([]*multiplier[T], parallel.Workers(len(parts)))
	threads := threadsPerMultiplier(len(multipliers), samples)
	err = parallel.Limit(ctx, len(multipliers), len(parts), func(worker, i int) error {
		if multipliers[worker] == nil {
			multipliers[worker] = newMultiplier[T](src, min(features, width), threads, averages)
		}
		parts[i].sum = linalg.New(samples, samples)
		parts[i].sum.Touch()
		own := data.Share(i, blocks, len(parts))
		for b := own.Lo; b < own.Hi; b++ {
			if err := multipliers[worker].addBlock(ctx, &parts[i], piece(b, features, width), mean); err != nil {
				return err
			}
			advance(1)
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	for _, other := range parts[1:] {
		parts[0].merge(other)
	}
	return &Gram{G: parts[0].sum, Mean: mean}, parts[0].blockNorm, nil
}

// part is the sum over some blocks of features.
type part struct {
	sum              *data.Matrix // lower triangle
	trace, blockNorm float64
}

// endBlock counts what a block has added to the trace.
func (p *part) endBlock() {
	trace := p.sum.Trace()
	p.trace, p.blockNorm = trace, math.Hypot(p.blockNorm, trace-p.trace)
}

func (p *part) merge(other part) {
	for i := range p.sum.Rows {
		floats.Add(p.sum.Row(i)[:i+1], other.sum.Row(i)[:i+1])
	}
	p.blockNorm = math.Hypot(p.blockNorm, other.blockNorm)
}
