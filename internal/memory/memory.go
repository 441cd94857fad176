// Package memory obtains the room for wide data: large slices, files mapped
// in place, and scratch files for what passes the budget.
package memory

import "example.org/sigspace/internal/numeric/kernel"

func bytesOf[T kernel.Float](n int) int64 { return int64(n) * int64(len(kernel.Bytes(make([]T, 1)))) }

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
