package kernel

import "unsafe"

// Aligned returns n zeros that start on a cache line, so that no vector of a
// packed panel straddles two.
func Aligned[T Float](n int) []T {
	const line = 64
	size := unsafe.Sizeof(T(0))
	values := make([]T, n+int(line/size))
	skip := -uintptr(unsafe.Pointer(&values[0])) % line / size
	return values[skip:][:n]
}
