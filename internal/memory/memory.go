// Package memory obtains the room for wide data: large slices, and files
// mapped in place.
package memory

import "example.org/sigspace/internal/kernel"

// hugePage is the size of a huge page, and so the least that can gain from one.
const hugePage = 2 << 20

// Floats returns n zeros. Large slices ask for huge pages, because faulting in
// small ones can take longer than computing what goes into them.
func Floats[T float32 | float64](n int) []T {
	values := make([]T, n)
	if b := kernel.Bytes(values); len(b) >= 2*hugePage {
		preferHugePages(b)
	}
	return values
}
