// Package mat reads numeric matrices from MATLAB's MAT-files of level 5, which
// save writes with -v6 and -v7.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package mat

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"example.org/sigspace/internal/format/internal/raw"
)

const (
	headerSize = 128
	// maxDepth is how far structs within structs are followed.
	maxDepth = 8
	// maxVariables bounds the list, fields included.
	maxVariables = 100_000
)

// The classes of array. Those from doubleClass to uint64Class are numeric.
const (
	cellClass   = 1
	structClass = 2
	objectClass = 3
	charClass   = 4
	sparseClass = 5
	doubleClass = 6
	uint64Class = 15

	complexFlag = 0x800
)

// Variable is a variable of the file, or a field of a struct or object, named as name.field.
type Variable struct {
	Name       string
	Rows, Cols int
	// Unfit says why the variable cannot be read, and what to do. It is empty for a numeric matrix.
	Unfit string

	element
	start      int64 // of the values, within the element
	kind       raw.Type
	transposed bool
}

// Storage names the type of the values in the file, which may be smaller than their class.
func (v *Variable) Storage() string { return v.kind.String() }

// FitsFloat32 reports whether float32 holds every value that the matrix can have exactly.
func (v *Variable) FitsFloat32() bool { return v.kind.FitsFloat32() }

// Transposed describes the same bytes with rows and columns exchanged.
func (v *Variable) Transposed() *Variable {
	t := *v
	t.Rows, t.Cols, t.transposed = v.Cols, v.Rows, !v.transposed
	return &t
}

// List describes the variables in a file of the given size, each followed by
// its fields, and makes sure that the file can hold what they promise.
func List(ctx context.Context, file io.ReaderAt, size int64) ([]*Variable, error) {
	order, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	var l lister
	for at := int64(headerSize); at+tagSize <= size; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		kind, length := element{order: order, offset: at, size: size - at}.open(file).tag()
		e := element{order, at, tagSize + length, false}
		if at += e.size; kind == compressedType {
			e = element{order, e.offset + tagSize, length, true}
		}
		l.stream = e.open(file)
		if l.array("", 0); l.damaged {
			return nil, errDamaged
		}
		if len(l.found) > maxVariables {
			return nil, fmt.Errorf("the file has more than %d variables and fields; save the matrix alone", maxVariables)
		}
	}
	return l.found, nil
}

func readHeader(file io.ReaderAt) (binary.ByteOrder, error) {
	header := make([]byte, headerSize)
	_, err := file.ReadAt(header, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch string(header[headerSize-4:]) {
	case "\x00\x01IM":
		return binary.LittleEndian, nil
	case "\x01\x00MI":
		return binary.BigEndian, nil
	case "\x00\x02IM", "\x02\x00MI":
		return nil, errors.New("sigspace does not read MAT-files of version 7.3, which are HDF5; load it in MATLAB and save it with save('new.mat', '-v7')")
	}
	return nil, errors.New("this is not a MAT-file of version 5 to 7; load it in MATLAB or Octave and save it with save('new.mat', '-v7')")
}

// lister collects the variables of a stream.
type lister struct {
	*stream
	found []*Variable
}

// array lists the next array, and returns where it ends. Only a field needs to be given its name.
func (l *lister) array(name string, depth int) (end int64) {
	kind, size := l.tag()
	end = l.at + size
	if !l.require(kind == matrixType) || size == 0 {
		return end
	}
	defer func(outer int64) { l.end = outer }(l.end)
	l.end = end
	flags := l.words(2)[0]
	class := flags & 0xff
	var shape []int
	if class <= uint64Class+1 { // past function handles come opaque objects, which have no shape
		shape = l.words(2)
	}
	if own := l.label(); depth == 0 {
		name = string(own)
	}
	if name == "" { // MATLAB's own store for opaque objects
		return end
	}
	v := &Variable{Name: name, element: l.element, Unfit: whyUnfit(flags, shape)}
	l.found = append(l.found, v)
	switch {
	case v.Unfit == "":
		l.values(v, shape)
	case (class == structClass || class == objectClass) && len(shape) == 2 && shape[0] == 1 && shape[1] == 1 && depth < maxDepth:
		if class == objectClass {
			l.label() // the name of its class
		}
		l.fields(name, depth+1)
	}
	return end
}

func (l *lister) values(v *Variable, shape []int) {
	kind, size := l.tag()
	v.Rows, v.Cols, v.kind, v.start = shape[0], shape[1], numberTypes[kind], l.at
	l.require(v.kind != 0 && float64(v.Rows)*float64(v.Cols)*float64(v.kind.Size()) == float64(size))
}

func (l *lister) fields(parent string, depth int) {
	width, names := l.words(1)[0], l.label()
	for ; width > 0 && len(names) >= width && !l.damaged && len(l.found) <= maxVariables; names = names[width:] {
		field, _, _ := bytes.Cut(names[:width], []byte{0})
		if l.require(len(parent)+len(field) < 1024) {
			l.skipTo(l.array(parent+"."+string(field), depth))
		}
	}
}

func whyUnfit(flags int, shape []int) string {
	switch class := flags & 0xff; {
	case class == cellClass:
		return "a cell array; save cell2mat of it"
	case class == structClass, class == objectClass:
		return "a struct or object; name a field as name.field, or save the numbers as one matrix"
	case class == charClass:
		return "text; name a numeric matrix"
	case class == sparseClass:
		return "sparse; save full of it"
	case class < doubleClass, class > uint64Class:
		return "an object that only MATLAB can read; save its numbers as a matrix, with table2array or double"
	case flags&complexFlag != 0:
		return "complex; save real or abs of it"
	case len(shape) > 2:
		return fmt.Sprintf("an array of %d dimensions; save reshape(x, size(x, 1), [])", len(shape))
	case shape[0] == 0, shape[1] == 0:
		return "empty; name a matrix that holds the samples"
	}
	return ""
}
