// Package raw decodes the packed numbers of binary formats.
package raw

import (
	"fmt"
	"math"
	"math/bits"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

// Type is a kind of packed number.
type Type uint8

// The types, after the zero Type, which is none.
const (
	Int8 Type = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float16
	Float32
	Float64
)

var types = [...]struct {
	name string
	size int
}{
	Int8: {"int8", 1}, Int16: {"int16", 2}, Int32: {"int32", 4}, Int64: {"int64", 8},
	Uint8: {"uint8", 1}, Uint16: {"uint16", 2}, Uint32: {"uint32", 4}, Uint64: {"uint64", 8},
	Float16: {"float16", 2}, Float32: {"float32", 4}, Float64: {"float64", 8},
}

func (t Type) String() string { return types[t].name }

// Size is the number of bytes in one value.
func (t Type) Size() int { return types[t].size }

// FitsFloat32 reports whether float32 holds every value of the type exactly.
func (t Type) FitsFloat32() bool { return t.Size() <= 2 || t == Float32 }

// ToNative puts the values in b, which is aligned, into this machine's byte order.
func (t Type) ToNative(b []byte, bigEndian bool) {
	if bigEndian == kernel.BigEndian {
		return
	}
	switch t.Size() {
	case 2:
		values := kernel.Numbers[uint16](b)
		for i, v := range values {
			values[i] = bits.ReverseBytes16(v)
		}
	case 4:
		values := kernel.Numbers[uint32](b)
		for i, v := range values {
			values[i] = bits.ReverseBytes32(v)
		}
	case 8:
		values := kernel.Numbers[uint64](b)
		for i, v := range values {
			values[i] = bits.ReverseBytes64(v)
		}
	}
}

// Run picks Len values: the one at index Start, and onwards at every Step.
type Run struct{ Start, Len, Step int }

// Gather fills dst with the runs of src, one after another. Src is aligned and
// holds values of type t in this machine's byte order.
func Gather[T data.Float](dst []T, src []byte, t Type, runs ...Run) {
	switch t {
	case Int8:
		gather[int8](dst, src, runs)
	case Uint8:
		gather[uint8](dst, src, runs)
	case Int16:
		gather[int16](dst, src, runs)
	case Uint16:
		gather[uint16](dst, src, runs)
	case Int32:
		gather[int32](dst, src, runs)
	case Uint32:
		gather[uint32](dst, src, runs)
	case Int64:
		gather[int64](dst, src, runs)
	case Uint64:
		gather[uint64](dst, src, runs)
	case Float16:
		gather[uint16](dst, src, runs)
		for i, pattern := range dst {
			dst[i] = T(half(uint16(pattern)))
		}
	case Float32:
		gather[float32](dst, src, runs)
	case Float64:
		gather[float64](dst, src, runs)
	}
}

func gather[S kernel.Number, T data.Float](dst []T, packed []byte, runs []Run) {
	src := kernel.Numbers[S](packed)
	alike, same := any(src).([]T)
	for _, run := range runs {
		out := dst[:run.Len]
		dst = dst[run.Len:]
		if same && run.Step == 1 {
			copy(out, alike[run.Start:][:run.Len])
			continue
		}
		at := run.Start
		for i := range out {
			out[i] = T(src[at])
			at += run.Step
		}
	}
}

// half decodes an IEEE 754 binary16 number.
func half(pattern uint16) float32 {
	sign, magnitude := uint32(pattern>>15)<<31, uint32(pattern&0x7fff)<<13
	if pattern&0x7c00 == 0x7c00 { // infinite or NaN
		return math.Float32frombits(sign | 0x7f800000 | magnitude)
	}
	return math.Float32frombits(sign|magnitude) * 0x1p112 // the exponents' biases differ by 112
}

// Matrix describes packed numbers in rows and columns.
type Matrix struct {
	Rows, Cols  int
	Kind        Type
	ColumnMajor bool
}

// Dims returns the numbers of rows and columns.
func (m *Matrix) Dims() (rows, cols int) { return m.Rows, m.Cols }

// Storage names the type of the values in the file.
func (m *Matrix) Storage() string { return m.Kind.String() }

// FitsFloat32 reports whether float32 holds every value that the matrix can have exactly.
func (m *Matrix) FitsFloat32() bool { return m.Kind.FitsFloat32() }

// Reshape makes m describe the same bytes, in the same order, as a matrix of as many values in another shape.
func (m *Matrix) Reshape(rows, cols int) { m.Rows, m.Cols = rows, cols }

// Transpose makes m describe the same bytes with rows and columns exchanged.
func (m *Matrix) Transpose() { m.Rows, m.Cols, m.ColumnMajor = m.Cols, m.Rows, !m.ColumnMajor }

// Damaged reports a file whose content contradicts its format.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%s; the file is damaged, so make or copy it again", fmt.Sprintf(format, args...))
}
