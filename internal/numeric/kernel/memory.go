package kernel

import (
	"encoding/binary"
	"unsafe"
)

// Number is a type whose values are plain bytes in memory.
type Number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// BigEndian says whether this machine keeps the high byte of a number first.
var BigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// Bytes views values as bytes, in this machine's order, without copying.
func Bytes[T Number](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(zero)))
}

// Numbers views bytes as numbers, in this machine's order, without copying.
// It panics unless b starts at an address that is aligned for T.
func Numbers[T Number](b []byte) []T {
	var zero T
	start := unsafe.Pointer(unsafe.SliceData(b))
	if len(b) == 0 {
		return nil
	}
	if uintptr(start)%unsafe.Alignof(zero) != 0 {
		panic("kernel: bytes are not aligned for their number type")
	}
	return unsafe.Slice((*T)(start), len(b)/int(unsafe.Sizeof(zero)))
}

// Aligned returns n zeros that start on a cache line, so that no vector of a
// packed panel straddles two.
func Aligned[T Float](n int) []T {
	const line = 64
	size := unsafe.Sizeof(T(0))
	values := make([]T, n+int(line/size))
	skip := -uintptr(unsafe.Pointer(&values[0])) % line / size
	return values[skip:][:n]
}
