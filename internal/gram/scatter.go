package gram

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

const (
	scatterBlock = 128     // samples multiplied at a time
	scatterPart  = 1 << 17 // the fewest values that repay a sum of their own
	scatterRoom  = 1 << 22 // the most values in the sums of all parts
)

// Scatter returns Σ(x − origin) and Σ(x − origin)(x − origin)ᵀ over the listed
// samples, in float64. A feature whose origin is NaN counts as 0. It is the
// product for tall data, and is fastest if rows ascend.
func Scatter(ctx context.Context, src data.Source, rows []int, origin []float64) (sum []float64, outer *data.Matrix, err error) {
	features := len(origin)
	// The shape alone sets the parts, since they fix the order of summation.
	parts := make([]*scatterer, max(1, min(8, len(rows)*features/scatterPart, scatterRoom/(features*features+1))))
	err = parallel.For(ctx, len(parts), func(_, i int) error {
		own := data.Share(i, len(rows), len(parts))
		parts[i] = newScatterer(src, origin, min(own.Len(), scatterBlock))
		return parts[i].add(ctx, rows[own.Lo:own.Hi])
	})
	if err != nil {
		return nil, nil, err
	}
	sum, outer = parts[0].sum, parts[0].outer
	for _, other := range parts[1:] {
		floats.Add(sum, other.sum)
		floats.Add(outer.Data, other.outer.Data)
	}
	outer.MirrorLower()
	return sum, outer, nil
}

// scatterer sums over some of the samples.
type scatterer struct {
	src         data.Source
	origin, sum []float64
	outer       *data.Matrix // lower triangle
	block       data.Block
	centred     []float64
	stride      int
}

func newScatterer(src data.Source, origin []float64, samples int) *scatterer {
	features := len(origin)
	stride := pieces(features, rowPadding)*rowPadding + rowPadding/2
	return &scatterer{
		src: src, origin: origin, sum: make([]float64, features), outer: linalg.New(features, features),
		centred: kernel.Aligned[float64](samples * stride), stride: stride,
	}
}

func (s *scatterer) add(ctx context.Context, rows []int) error {
	set, features := kernel.Best[float64](), len(s.origin)
	for b := range pieces(len(rows), scatterBlock) {
		if err := ctx.Err(); err != nil {
			return err
		}
		own := piece(b, len(rows), scatterBlock)
		if err := Gather(s.centred, s.stride, s.src, &s.block, rows[own.Lo:own.Hi], s.origin); err != nil {
			return err
		}
		kernel.SubtractRows(s.sum, own.Len(), []float64{-1}, 0, s.centred, s.stride, 1)
		for i := 0; i < features; i += set.Height {
			height := min(set.Height, features-i)
			set.Strip(s.outer.Data[i*features:], features, height, i+height, own.Len(), 1,
				s.centred[i:], 1, s.stride, s.centred, set.Lanes, s.stride)
		}
	}
	return nil
}

// Gather writes the listed samples to out, in rows stride apart, less origin.
// A feature whose origin is NaN becomes 0. Block is scratch memory.
func Gather(out []float64, stride int, src data.Source, block *data.Block, rows []int, origin []float64) error {
	features := data.Span{Hi: len(origin)}
	for done := 0; done < len(rows); {
		run := 1
		for done+run < len(rows) && rows[done+run] == rows[done]+run {
			run++
		}
		if err := src.Read(block, data.Span{Lo: rows[done], Hi: rows[done] + run}, features); err != nil {
			return err
		}
		centreRows(out[done*stride:], stride, block, data.Span{Hi: run}, features, origin)
		done += run
	}
	return nil
}
