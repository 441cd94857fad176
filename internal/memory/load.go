package memory

import (
	"os"

	"example.org/sigspace/internal/numeric/kernel"
)

// Bytes returns n zero bytes that are aligned for any number.
func Bytes(n int) []byte { return kernel.Bytes(Floats[float64]((n + 7) / 8))[:n] }

// load is Map by copying.
func load(f *os.File, size int) (content []byte, release func() error, err error) {
	content = Bytes(size)
	if _, err := f.ReadAt(content, 0); err != nil {
		return nil, nil, err
	}
	return content, func() error { return nil }, nil
}
