package mat

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/memory"
)

// chunkBytes of whole columns stay in the cache while they are turned into rows.
const chunkBytes = 512 << 10

// Read returns the listed rows of a variable that is not Unfit.
func Read[T data.Float](ctx context.Context, file io.ReaderAt, v *Variable, rows []int) (data.Rows[T], error) {
	if v.Cols > data.MaxFeatures {
		return nil, fmt.Errorf("a sample has %d features, more than the limit of %d; save fewer", v.Cols, data.MaxFeatures)
	}
	values, err := memory.Rows[T](ctx, len(rows), v.Cols)
	if err != nil {
		return nil, err
	}
	if v.transposed {
		return values, v.eachChunk(ctx, file, v.Cols, v.Rows, func(packed []byte, first, n int) {
			for i, row := range rows {
				if row >= first && row < first+n {
					raw.Gather(values[i], packed, v.kind, raw.Run{Start: (row - first) * v.Cols, Len: v.Cols, Step: 1})
				}
			}
		})
	}
	return values, v.eachChunk(ctx, file, v.Rows, v.Cols, func(packed []byte, first, n int) {
		for i, row := range rows {
			raw.Gather(values[i][first:first+n], packed, v.kind, raw.Run{Start: row, Len: n, Step: v.Rows})
		}
	})
}

// eachChunk visits the columns as they are stored, n at a time, in this machine's byte order.
func (v *Variable) eachChunk(ctx context.Context, file io.ReaderAt, height, columns int, visit func(packed []byte, first, n int)) error {
	s, size := v.open(file), height*v.kind.Size()
	s.skipTo(v.start)
	width := min(columns, max(8, chunkBytes/size))
	chunk := memory.Bytes(width * size)
	for first := 0; first < columns && !s.damaged; first += width {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := min(width, columns-first)
		packed := chunk[:n*size]
		s.fill(packed)
		v.kind.ToNative(packed, v.order == binary.BigEndian)
		visit(packed, first, n)
	}
	if s.finish(); s.damaged {
		return errDamaged
	}
	return nil
}
