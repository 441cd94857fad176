// Package memory obtains the room for wide data: large slices, files mapped
// in place, and scratch files for what passes the budget.
package memory

import (
	"os"

	"example.org/sigspace/internal/numeric/kernel"
)

// hugePage is the size of a huge page, and so the least that can gain from one.
const hugePage = 2 << 20

// Floats returns n zeros. Large slices ask for huge pages, because faulting in
// small ones can take longer than computing what goes into them.
func Floats[T kernel.Float](n int) []T {
	values := make([]T, n)
	if b := kernel.Bytes(values); len(b) >= 2*hugePage {
		preferHugePages(b)
	}
	return values
}

// Bytes returns n zero bytes that are aligned for any number.
func Bytes(n int) []byte { return kernel.Bytes(Floats[float64]((n + 7) / 8))[:n] }

// Buffer is memory from [Bytes] that is used again and again.
type Buffer []byte

// Resize gives b so many bytes, of arbitrary value, and returns them.
func (b *Buffer) Resize(n int) []byte {
	if cap(*b) < n {
		*b = Bytes(n)
	}
	*b = (*b)[:n]
	return *b
}

// load is Map by copying.
func load(f *os.File, size int) (content []byte, release func() error, err error) {
	content = Bytes(size)
	if _, err := f.ReadAt(content, 0); err != nil {
		return nil, nil, err
	}
	return content, func() error { return nil }, nil
}
