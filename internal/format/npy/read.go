package npy

import (
	"context"
	"os"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/parallel"
)

// chunkBytes is how much is read and converted at a time. A smaller array is not worth mapping.
const chunkBytes = 1 << 20

// Read returns the listed rows of the array that h describes. Rows that the
// file already holds as T are mapped, not copied: they are read-only, and last
// until release is called.
func Read[T data.Float](ctx context.Context, file *os.File, h *Header, rows []int) (values data.Rows[T], release func() error, err error) {
	if size := h.Rows * h.Cols * h.Kind.Size(); size >= chunkBytes && storedAs[T](h) {
		content, release, err := memory.Map(file, int(h.offset)+size)
		if err != nil {
			return nil, nil, err
		}
		all := kernel.Numbers[T](content[h.offset:])
		values = make(data.Rows[T], len(rows))
		for i, row := range rows {
			values[i] = all[row*h.Cols:][:h.Cols:h.Cols]
		}
		return values, release, nil
	}
	if values, err = memory.Rows[T](ctx, len(rows), h.Cols); err != nil {
		return nil, nil, err
	}
	convert := convertRows[T]
	if h.ColumnMajor {
		convert = convertColumns[T]
	}
	return values, func() error { return nil }, convert(ctx, file, h, rows, values)
}

func storedAs[T data.Float](h *Header) bool {
	kind := raw.Float64
	if _, single := any(T(0)).(float32); single {
		kind = raw.Float32
	}
	return h.Kind == kind && h.bigEndian == kernel.BigEndian && !h.ColumnMajor && h.offset%int64(kind.Size()) == 0
}

func convertRows[T data.Float](ctx context.Context, file *os.File, h *Header, rows []int, values data.Rows[T]) error {
	width := chunkBytes / h.Kind.Size()
	chunks := make([]memory.Buffer, parallel.Workers(len(rows)))
	return parallel.For(ctx, len(rows), func(worker, i int) error {
		for col := 0; col < h.Cols; col += width {
			n := min(width, h.Cols-col)
			packed, err := h.readValues(file, &chunks[worker], rows[i]*h.Cols+col, n)
			if err != nil {
				return err
			}
			raw.Gather(values[i][col:col+n], packed, h.Kind, raw.Run{Len: n, Step: 1})
		}
		return nil
	})
}

// convertColumns transposes a few whole columns at a time, which stay in the cache.
func convertColumns[T data.Float](ctx context.Context, file *os.File, h *Header, rows []int, values data.Rows[T]) error {
	width := max(1, chunkBytes/(h.Rows*h.Kind.Size()))
	jobs := (h.Cols + width - 1) / width
	chunks := make([]memory.Buffer, parallel.Workers(jobs))
	return parallel.For(ctx, jobs, func(worker, job int) error {
		col := job * width
		n := min(width, h.Cols-col)
		packed, err := h.readValues(file, &chunks[worker], col*h.Rows, n*h.Rows)
		if err != nil {
			return err
		}
		for i, row := range rows {
			raw.Gather(values[i][col:col+n], packed, h.Kind, raw.Run{Start: row, Len: n, Step: h.Rows})
		}
		return nil
	})
}

// readValues returns n stored values from the given one on, in this machine's byte order.
func (h *Header) readValues(file *os.File, buffer *memory.Buffer, first, n int) ([]byte, error) {
	size := h.Kind.Size()
	packed := buffer.Resize(n * size)
	if _, err := file.ReadAt(packed, h.offset+int64(first*size)); err != nil {
		return nil, err
	}
	h.Kind.ToNative(packed, h.bigEndian)
	return packed, nil
}
