package data

import (
	"context"
	"math"

	"example.org/sigspace/internal/parallel"
)

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Extent is what one pass over a source shows of its values.
type Extent struct {
	Min, Max float64 // of the finite values
	Present  []int   // each feature's number of samples in which it is finite
	Gaps     []int   // each sample's number of values that are not finite
}

// Survey returns the extent of src.
func Survey(ctx context.Context, src Source) (*Extent, error) {
	const width = 1 << 12
	samples, features := src.Dims()
	blocks, present := (features+width-1)/width, make([]int, features)
	parts := make([]Extent, parallel.Workers(blocks))
	for i := range parts {
		parts[i] = Extent{Min: math.Inf(1), Max: math.Inf(-1), Present: present, Gaps: make([]int, samples)}
	}
	err := parallel.For(ctx, blocks, func(worker, b int) error {
		return parts[worker].add(src, Span{b * width, min((b+1)*width, features)})
	})
	all := &parts[0]
	for _, part := range parts[1:] {
		all.Min, all.Max = min(all.Min, part.Min), max(all.Max, part.Max)
		for i, count := range part.Gaps {
			all.Gaps[i] += count
		}
	}
	return all, err
}

func (e *Extent) add(src Source, features Span) error {
	var block Block
	values, present := make([]float64, features.Len()), e.Present[features.Lo:features.Hi]
	for j := range present {
		present[j] = len(e.Gaps)
	}
	lowest, highest := e.Min, e.Max
	for i := range e.Gaps {
		if err := src.Read(&block, Span{i, i + 1}, features); err != nil {
			return err
		}
		block.Row(values, 0)
		for j, v := range values {
			switch {
			case v >= lowest && v <= highest:
			case !Finite(v):
				e.Gaps[i]++
				present[j]--
			default:
				lowest, highest = min(lowest, v), max(highest, v)
			}
		}
	}
	e.Min, e.Max = lowest, highest
	return nil
}

// Gappy lists the features that some samples have and others lack.
func (e *Extent) Gappy() (features []int) {
	for j, present := range e.Present {
		if present > 0 && present < len(e.Gaps) {
			features = append(features, j)
		}
	}
	return features
}
