package mat

import (
	"bytes"
	"encoding/binary"
	"io"

	"example.org/sigspace/internal/format/internal/raw"
)

// level4Header comes before each matrix in a file of level 4, which has no header of its own.
type level4Header struct {
	// Type has four decimal digits: the byte order, 0, the type of number, and the class.
	Type, Rows, Cols, Complex, NameLength uint32
}

var (
	level4Types   = []raw.Type{raw.Float64, raw.Float32, raw.Int32, raw.Int16, raw.Uint16, raw.Uint8}
	level4Classes = []int{doubleClass, charClass, sparseClass}
)

// level4Variable describes the matrix at an offset, or returns nil if there is no sound one.
func level4Variable(file io.ReaderAt, at, size int64) *Variable {
	for machine, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		var h level4Header
		s := element{order: order, offset: at, size: size - at}.open(file)
		err := binary.Read(s.reader, order, &h)
		number, class := int(h.Type/10%100), int(h.Type%10)
		if err != nil || int(h.Type/1000) != machine || number >= len(level4Types) || class >= len(level4Classes) ||
			h.Complex > 1 || h.NameLength < 2 || h.NameLength > 1024 {
			continue
		}
		name := make([]byte, h.NameLength)
		s.fill(name)
		v := &Variable{
			Name: string(bytes.TrimRight(name, "\x00")), element: s.element, start: int64(binary.Size(h) + len(name)),
			Matrix: raw.Matrix{Rows: int(h.Rows), Cols: int(h.Cols), Kind: level4Types[number], ColumnMajor: true},
		}
		shape := []int{v.Rows, v.Cols}
		if v.Unfit = whyUnfit(level4Classes[class]|int(h.Complex)*complexFlag, shape); v.Unfit == "" {
			v.Shape = shape
		}
		length := float64(v.Rows) * float64(v.Cols) * float64(v.Kind.Size()<<h.Complex)
		if s.require(length <= float64(v.size-v.start)) {
			v.size = v.start + int64(length)
			return v
		}
	}
	return nil
}

func listLevel4(file io.ReaderAt, size int64) (found []*Variable, err error) {
	for at := int64(0); at < size; {
		v := level4Variable(file, at, size)
		if v == nil {
			return nil, errDamaged
		}
		if found, at = append(found, v), at+v.size; len(found) > maxVariables {
			return nil, errManyVariables
		}
	}
	return found, nil
}
