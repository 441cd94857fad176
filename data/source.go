// Package data holds what every layer shares: the block-streaming [Source] of
// values, the [Space] that says what the features are, and the [Sheet] that
// says what the samples are.
package data

import (
	"fmt"
	"slices"

	"example.org/sigspace/internal/numeric/linalg"
)

// Matrix is the row-major float64 matrix that carries small results.
type Matrix = linalg.Matrix

// Float is a type in which a source keeps its values.
type Float interface{ float32 | float64 }

// Span is the half-open range of indices [Lo, Hi).
type Span struct{ Lo, Hi int }

// Len is the number of indices in the span.
func (s Span) Len() int { return s.Hi - s.Lo }

// Share returns part i of [0, n) cut into nearly equal parts.
func Share(i, n, parts int) Span { return Span{Lo: i * n / parts, Hi: (i + 1) * n / parts} }

// Source is a samples × features matrix that is read in blocks, so that no
// reader needs all of it at once. Several goroutines may read at a time.
type Source interface {
	Dims() (samples, features int)
	// Read points block at the given rectangle. The rows may be views of the
	// source's memory: they are read-only, and valid until block is used again.
	// Afterwards the block has one row for each sample, and none from earlier reads.
	Read(block *Block, samples, features Span) error
}

// IsSingle reports whether src, which has a sample, keeps its values as float32.
func IsSingle(src Source) bool {
	var block Block
	return src.Read(&block, Span{0, 1}, Span{0, 1}) == nil && len(block.F32) > 0
}

// Block is a rectangle of a source, one slice per sample. A source always
// fills the same one of the two fields and empties the other. The zero Block
// is ready to use, and reusing one saves allocations.
type Block struct {
	F32 [][]float32
	F64 [][]float64

	scratch []float64
	owner   any // of the rows, if the collector cannot tell
	inner   []*Block
}

// Scratch returns room for n values, for a source that computes its rows. It is
// the same memory from one call to the next, unless n grows.
func (b *Block) Scratch(n int) []float64 {
	if len(b.scratch) < n {
		b.scratch = make([]float64, n)
	}
	return b.scratch[:n]
}

// beneath returns one of the blocks, counted from 0, into which a view reads the source that it is of.
func (b *Block) beneath(k int) *Block {
	if k == len(b.inner) {
		b.inner = append(b.inner, new(Block))
	}
	return b.inner[k]
}

// computed makes the block's rows its own scratch memory, for a view to write.
func (b *Block) computed(samples, features int) [][]float64 {
	b.Reset()
	room := b.Scratch(samples * features)
	for i := range samples {
		b.F64 = append(b.F64, room[i*features:][:features])
	}
	return b.F64
}

// Reset empties the block and keeps its memory.
func (b *Block) Reset() { b.F32, b.F64 = b.F32[:0], b.F64[:0] }

// Row copies sample i of the block into dst.
func (b *Block) Row(dst []float64, i int) {
	if len(b.F32) == 0 {
		copy(dst, b.F64[i])
		return
	}
	for j, v := range b.F32[i] {
		dst[j] = float64(v)
	}
}

// AsSource views the block's rows, until it is used again.
func (b *Block) AsSource() Source {
	if len(b.F32) > 0 {
		return Rows[float32](b.F32)
	}
	return Rows[float64](b.F64)
}

// RowsOf returns the field of block that holds values of type T.
func RowsOf[T Float](block *Block) *[][]T {
	if rows, ok := any(&block.F32).(*[][]T); ok {
		return rows
	}
	return any(&block.F64).(*[][]T)
}

// Rows is a Source held in memory, or mapped: one slice per sample, all of one length.
type Rows[T Float] [][]T

// Dims implements Source.
func (r Rows[T]) Dims() (samples, features int) {
	if len(r) == 0 {
		return 0, 0
	}
	return len(r), len(r[0])
}

// Read implements Source without copying a value.
func (r Rows[T]) Read(block *Block, samples, features Span) error {
	block.Reset()
	rows := RowsOf[T](block)
	for _, row := range r[samples.Lo:samples.Hi] {
		*rows = append(*rows, row[features.Lo:features.Hi])
	}
	return nil
}

// MatrixRows views the rows of m as samples.
func MatrixRows(m *Matrix) Rows[float64] {
	rows := make(Rows[float64], m.Rows)
	for i := range rows {
		rows[i] = m.Row(i)
	}
	return rows
}

// probe reads two corners of a source into one block, to catch a Read that would crash the kernels.
func probe(src Source) error {
	var block Block
	samples, features := src.Dims()
	for _, corner := range [][2]Span{{{0, min(2, samples)}, {0, 1}}, {{samples - 1, samples}, {max(0, features-2), features}}} {
		if err := src.Read(&block, corner[0], corner[1]); err != nil {
			return err
		}
		if !hasShape(block.F32, len(block.F64), corner) && !hasShape(block.F64, len(block.F32), corner) {
			return fmt.Errorf("the source's Read did not give samples %v and features %v; it must reset the block, and append to F32 or F64 a row of just those features for each sample", corner[0], corner[1])
		}
	}
	return nil
}

func hasShape[T Float](rows [][]T, others int, corner [2]Span) bool {
	return others == 0 && len(rows) == corner[0].Len() && !slices.ContainsFunc(rows, func(row []T) bool { return len(row) != corner[1].Len() })
}

// The stated limits. Input past one is refused before memory is spent on it.
const (
	// MaxSamples is the most samples that can be learned from in signal space,
	// whose matrices grow with the square of their number.
	MaxSamples = 20_000
	// MaxFeatures is the most values that one sample can have.
	MaxFeatures = 100_000_000
)
