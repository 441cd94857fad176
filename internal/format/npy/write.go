package npy

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

// Write streams src as a samples × features array of float64.
func Write(ctx context.Context, w io.Writer, src data.Source) error {
	return write(ctx, w, src, 8, (*data.Block).Row)
}

// WriteAsStored is Write in the source's own precision.
func WriteAsStored(ctx context.Context, w io.Writer, src data.Source) error {
	if !data.IsSingle(src) {
		return Write(ctx, w, src)
	}
	return write(ctx, w, src, 4, func(block *data.Block, dst []float32, i int) { copy(dst, block.F32[i]) })
}

func write[T data.Float](ctx context.Context, w io.Writer, src data.Source, size int, copyRow func(*data.Block, []T, int)) error {
	const chunk = 1 << 16 // values per write
	samples, features := src.Dims()
	if _, err := w.Write(encodeHeader(samples, features, size)); err != nil {
		return err
	}
	width := max(1, min(features, chunk))
	height := chunk / width // several samples only if each is whole
	values := make([]T, height*width)
	var block data.Block
	for i := 0; i < samples; i += height {
		for j := 0; j < features; j += width {
			if err := ctx.Err(); err != nil {
				return err
			}
			rows, columns := data.Span{Lo: i, Hi: min(i+height, samples)}, data.Span{Lo: j, Hi: min(j+width, features)}
			if err := src.Read(&block, rows, columns); err != nil {
				return err
			}
			for r := range rows.Len() {
				copyRow(&block, values[r*columns.Len():], r)
			}
			if _, err := w.Write(kernel.Bytes(values[:rows.Len()*columns.Len()])); err != nil {
				return err
			}
		}
	}
	return nil
}

// encodeHeader pads the header so that the values start on a multiple of 64 bytes.
func encodeHeader(rows, columns, size int) []byte {
	order := '<'
	if kernel.BigEndian {
		order = '>'
	}
	text := fmt.Sprintf("{'descr': '%cf%d', 'fortran_order': False, 'shape': (%d, %d), }", order, size, rows, columns)
	text += strings.Repeat(" ", 63-(len(magic)+4+len(text))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(text))), text...)
}
