package gram

import (
	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

const (
	// rowPadding keeps the rows of a buffer out of each other's cache sets.
	rowPadding = 16
	// rowsAhead is how far ahead rows are asked from memory.
	rowsAhead = 2
)

// pieces is the number of pieces of the given size that cover n.
func pieces(n, size int) int { return (n + size - 1) / size }

// piece returns piece i of [0, n).
func piece(i, n, size int) data.Span { return data.Span{Lo: i * size, Hi: min((i+1)*size, n)} }

// centreRows writes a rectangle of block to out, in rows stride apart, less
// the mean. Features whose mean is NaN become 0. Mean spans the block.
func centreRows[T data.Float](out []T, stride int, block *data.Block, samples, features data.Span, mean []float64) {
	if len(block.F32) > 0 {
		centreFrom(out, stride, block.F32, samples, features, mean)
	} else {
		centreFrom(out, stride, block.F64, samples, features, mean)
	}
}

func centreFrom[T, S data.Float](out []T, stride int, rows [][]S, samples, features data.Span, mean []float64) {
	set := kernel.Best[T]()
	for i := samples.Lo; i < samples.Hi; i++ {
		row, ahead := rows[i], rows[min(i+rowsAhead, len(rows)-1)]
		kernel.Centre(set, out[(i-samples.Lo)*stride:], row[features.Lo:features.Hi], ahead[features.Lo:], mean[features.Lo:])
	}
}

// centredReader reads rectangles of sources as centred float64 matrices, in memory that it reuses.
type centredReader struct {
	block  data.Block
	values []float64
}

// read returns a matrix that is valid until the next call. Mean spans the source.
func (c *centredReader) read(src data.Source, samples, features data.Span, mean []float64) (*data.Matrix, error) {
	if err := src.Read(&c.block, samples, features); err != nil {
		return nil, err
	}
	stride := (pieces(features.Len(), rowPadding) + 1) * rowPadding
	if size := samples.Len() * stride; len(c.values) < size {
		c.values = kernel.Aligned[float64](size)
	}
	centreRows(c.values, stride, &c.block, data.Span{Hi: samples.Len()}, data.Span{Hi: features.Len()}, mean[features.Lo:])
	return &data.Matrix{Rows: samples.Len(), Cols: features.Len(), Stride: stride, Data: c.values}, nil
}
