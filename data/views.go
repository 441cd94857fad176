package data

import (
	"context"

	"example.org/sigspace/internal/parallel"
)

// Slice returns a view of some consecutive samples of src.
func Slice(src Source, samples Span) Source { return Choose(src, samples.indices()) }

// Concat returns a view of the samples of a, then those of b. It keeps float32
// values only if both do.
func Concat(a, b Source) Source { return concatenation{[2]Source{a, b}, IsSingle(a) && IsSingle(b)} }

type concatenation struct {
	parts  [2]Source
	single bool
}

func (c concatenation) Dims() (samples, features int) {
	first, features := c.parts[0].Dims()
	second, _ := c.parts[1].Dims()
	return first + second, features
}

func (c concatenation) Read(block *Block, samples, features Span) error {
	block.Reset()
	for _, src := range c.parts {
		count, _ := src.Dims()
		if own := (Span{max(samples.Lo, 0), min(samples.Hi, count)}); own.Len() > 0 {
			var part Block
			if err := src.Read(&part, own, features); err != nil {
				return err
			}
			if !c.single {
				part.widen()
			}
			block.F32, block.F64 = append(block.F32, part.F32...), append(block.F64, part.F64...)
		}
		samples = Span{samples.Lo - count, samples.Hi - count}
	}
	return nil
}

// widen replaces float32 rows by float64 copies.
func (b *Block) widen() {
	for i, row := range b.F32 {
		wide := make([]float64, len(row))
		b.Row(wide, i)
		b.F64 = append(b.F64, wide)
	}
	b.F32 = nil
}

// Choose returns a view of the listed samples of src.
func Choose(src Source, samples []int) Source { return choice{src, samples} }

type choice struct {
	src     Source
	samples []int
}

func (c choice) Dims() (samples, features int) {
	_, features = c.src.Dims()
	return len(c.samples), features
}

// Read gives each run of consecutive samples a block of its own, since a source may reuse a block's rows.
func (c choice) Read(block *Block, samples, features Span) error {
	block.Reset()
	listed := c.samples[samples.Lo:samples.Hi]
	for run := 0; len(listed) > 0; run++ {
		length := 1
		for length < len(listed) && listed[length] == listed[0]+length {
			length++
		}
		part := block.beneath(run)
		if err := c.src.Read(part, Span{listed[0], listed[0] + length}, features); err != nil {
			return err
		}
		block.F32, block.F64, listed = append(block.F32, part.F32...), append(block.F64, part.F64...), listed[length:]
	}
	return nil
}

// IsHeld reports whether src, which has a sample, reads as views of memory that it holds anyway.
func IsHeld(src Source) bool {
	var a, b Block
	if src.Read(&a, Span{0, 1}, Span{0, 1}) != nil || src.Read(&b, Span{0, 1}, Span{0, 1}) != nil {
		return false
	}
	return len(a.F32) > 0 && &a.F32[0][0] == &b.F32[0][0] || len(a.F64) > 0 && &a.F64[0][0] == &b.F64[0][0]
}

// Hold reads the listed samples of src, and returns them as a source that is in memory.
// It copies none that src holds there itself.
func Hold(ctx context.Context, src Source, samples []int) (Source, error) {
	const run = 64 // samples that share a block
	if len(samples) == 0 {
		return Choose(src, nil), nil
	}
	_, features := src.Dims()
	blocks := make([]Block, (len(samples)+run-1)/run)
	err := parallel.For(ctx, len(blocks), func(_, b int) error {
		return Choose(src, samples).Read(&blocks[b], Span{b * run, min((b+1)*run, len(samples))}, Span{0, features})
	})
	var all Block
	for _, block := range blocks {
		all.F32, all.F64 = append(all.F32, block.F32...), append(all.F64, block.F64...)
	}
	return Owned(all.AsSource(), src), err
}

// Owned returns a view of src that keeps owner reachable, for values that lie
// outside the heap and last only as long as it does.
func Owned(src Source, owner any) Source { return owned{src, owner} }

type owned struct {
	Source
	owner any
}

func (o owned) Read(block *Block, samples, features Span) error {
	block.owner = o.owner
	return o.Source.Read(block, samples, features)
}
