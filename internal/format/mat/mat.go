// Package mat reads numeric matrices from MATLAB's MAT-files of levels 4 and 5,
// which save writes with -v4, -v6 and -v7.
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

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/memory"
)

const (
	headerSize = 128
	// maxDepth is how far structs within structs are followed.
	maxDepth = 8
	// maxVariables bounds the list, fields included.
	maxVariables = 100_000
)

var errManyVariables = fmt.Errorf("the file has more than %d variables and fields; save the matrix alone", maxVariables)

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
	raw.Matrix // whose Kind may be smaller than the variable's class
	// Unfit says why the variable cannot be read, and what to do. It is empty for a numeric matrix.
	Unfit string
	// Shape is nil unless the values can be read. Those of three dimensions can, though
	// they are Unfit: they have a row for each place along the first.
	Shape []int

	element
	start int64 // of the values, within the element
}

// List describes the variables in a file of the given size, each followed by
// its fields, and makes sure that the file can hold what they promise.
func List(ctx context.Context, file io.ReaderAt, size int64) ([]*Variable, error) {
	if level4Variable(file, 0, size) != nil {
		return listLevel4(file, size)
	}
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
			return nil, errManyVariables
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
	return nil, errors.New("this is not a whole MAT-file of version 4 to 7; load it in MATLAB or Octave and save it with save('new.mat', '-v7')")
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
	case v.Unfit == "", len(shape) == 3 && whyUnfit(flags, shape[:2]) == "" && shape[2] > 0:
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
	v.Matrix, v.start = raw.Matrix{Rows: shape[0], Cols: shape[1], Kind: numberTypes[kind], ColumnMajor: true}, l.at
	layers := 1
	if v.Shape = shape; len(shape) == 3 {
		layers = shape[2]
	}
	l.require(v.Kind != 0 && float64(v.Rows)*float64(v.Cols)*float64(layers)*float64(v.Kind.Size()) == float64(size))
	v.Cols *= layers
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

// chunkBytes of whole columns stay in the cache while they are turned into rows.
const chunkBytes = 512 << 10

// Read returns the listed rows of a variable that has a Shape.
func Read[T data.Float](ctx context.Context, file io.ReaderAt, v *Variable, rows []int) (data.Rows[T], error) {
	if v.Cols > data.MaxFeatures {
		return nil, fmt.Errorf("a sample has %d features, more than the limit of %d; save fewer", v.Cols, data.MaxFeatures)
	}
	values, err := memory.Rows[T](ctx, len(rows), v.Cols)
	if err != nil {
		return nil, err
	}
	if !v.ColumnMajor {
		return values, v.eachChunk(ctx, file, v.Cols, v.Rows, func(packed []byte, first, n int) {
			for i, row := range rows {
				if row >= first && row < first+n {
					raw.Gather(values[i], packed, v.Kind, raw.Run{Start: (row - first) * v.Cols, Len: v.Cols, Step: 1})
				}
			}
		})
	}
	return values, v.eachChunk(ctx, file, v.Rows, v.Cols, func(packed []byte, first, n int) {
		for i, row := range rows {
			raw.Gather(values[i][first:first+n], packed, v.Kind, raw.Run{Start: row, Len: n, Step: v.Rows})
		}
	})
}

// eachChunk visits the columns as they are stored, n at a time, in this machine's byte order.
func (v *Variable) eachChunk(ctx context.Context, file io.ReaderAt, height, columns int, visit func(packed []byte, first, n int)) error {
	s, size := v.open(file), height*v.Kind.Size()
	if v.compressed {
		_, length := s.tag()
		s.end = s.at + length
	}
	s.skipTo(v.start)
	width := min(columns, max(8, chunkBytes/size))
	chunk := memory.Bytes(width * size)
	for first := 0; first < columns && !s.damaged; first += width {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := min(width, columns-first)
		packed := chunk[:n*size]
		s.fill(packed)
		v.Kind.ToNative(packed, v.order == binary.BigEndian)
		visit(packed, first, n)
	}
	if s.finish(); s.damaged {
		return errDamaged
	}
	return nil
}
