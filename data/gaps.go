package data

import (
	"context"
	"math"

	"example.org/sigspace/internal/parallel"
)

// Enough is how many of so many samples must have a value for a feature to be learned
// from: three quarters, or all but one of a few. With fewer, much of the feature would
// be what fills its gaps.
func Enough(samples int) int { return max(1, samples-max(1, samples/4)) }

// Means returns the mean of each feature's finite values in the listed samples, which
// is exact if they are equal. It is NaN, and so leaves the feature out, if there are
// fewer than least.
func Means(ctx context.Context, src Source, samples []int, least int) ([]float64, error) {
	const width = 1 << 10
	_, features := src.Dims()
	means := make([]float64, features)
	return means, parallel.For(ctx, (features+width-1)/width, func(_, b int) error {
		var block Block
		span := Span{b * width, min((b+1)*width, features)}
		first, count := means[span.Lo:span.Hi], make([]int, span.Len())
		values, offsets := make([]float64, span.Len()), make([]float64, span.Len())
		for _, i := range samples {
			if err := src.Read(&block, Span{i, i + 1}, span); err != nil {
				return err
			}
			block.Row(values, 0)
			for j, v := range values {
				if !Finite(v) {
					continue
				}
				if count[j]++; count[j] == 1 {
					first[j] = v
				}
				offsets[j] += v - first[j]
			}
		}
		for j, n := range count {
			if first[j] += offsets[j] / float64(n); n < least {
				first[j] = math.NaN()
			}
		}
		return nil
	})
}

// Filled returns a view of src in which each value that is not finite is its
// feature's fill. A feature whose fill is NaN is NaN throughout.
func Filled(src Source, fill []float64) Source { return filled{src, fill} }

type filled struct {
	Source
	fill []float64
}

func (f filled) Read(block *Block, samples, features Span) error {
	raw := block.beneath(0)
	if err := f.Source.Read(raw, samples, features); err != nil {
		return err
	}
	fill := f.fill[features.Lo:features.Hi]
	for i, row := range block.computed(samples.Len(), features.Len()) {
		raw.Row(row, i)
		for j, v := range row {
			if !Finite(v) || math.IsNaN(fill[j]) {
				row[j] = fill[j]
			}
		}
	}
	return nil
}
