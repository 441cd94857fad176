// Package npy reads and writes NumPy's .npy arrays.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/numeric/kernel"
)

const (
	magic         = "\x93NUMPY"
	longestHeader = 1 << 16
)

// Header describes an array as a matrix. A 1-D array is one row, and one of more
// than two dimensions has a row for each place along the first.
type Header struct {
	raw.Matrix
	Shape     []int
	bigEndian bool
	offset    int64
}

var (
	errNotArray = errors.New("this is not a .npy array; save it with numpy.save")
	errHeader   = errors.New("the header is damaged; save or copy the file again")

	descrEntry = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)([^'"]*)['"]|\[)`)
	orderEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)

	dtypes = map[string]raw.Type{
		"b1": raw.Uint8, "u1": raw.Uint8, "u2": raw.Uint16, "u4": raw.Uint32, "u8": raw.Uint64,
		"i1": raw.Int8, "i2": raw.Int16, "i4": raw.Int32, "i8": raw.Int64,
		"f2": raw.Float16, "f4": raw.Float32, "f8": raw.Float64,
	}
)

// ReadHeader is [ReadAnyHeader] for an array of samples × features.
func ReadHeader(file io.ReaderAt, size int64) (*Header, error) {
	h, err := ReadAnyHeader(file, size)
	if err == nil && len(h.Shape) > 2 {
		return nil, fmt.Errorf("the array has %d dimensions; save it as samples × features, such as x.reshape(len(x), -1)", len(h.Shape))
	}
	return h, err
}

// ReadAnyHeader reads the header of a file of the given size, and makes sure that
// the file holds what the header promises.
func ReadAnyHeader(file io.ReaderAt, size int64) (*Header, error) {
	text, offset, err := headerText(file, size)
	if err != nil {
		return nil, err
	}
	descr, order, shape := descrEntry.FindStringSubmatch(text), orderEntry.FindStringSubmatch(text), shapeEntry.FindStringSubmatch(text)
	if descr == nil || order == nil || shape == nil {
		return nil, errHeader
	}
	h := &Header{
		Matrix:    raw.Matrix{Kind: dtypes[descr[2]], ColumnMajor: order[1] == "True"},
		bigEndian: descr[1] == ">" || descr[1] != "<" && kernel.BigEndian,
		offset:    offset,
	}
	if h.Kind == 0 {
		return nil, errors.New("the array holds objects, text, records or other values that are not plain real numbers; save x.astype(float)")
	}
	if err := h.parseShape(shape[1]); err != nil {
		return nil, err
	}
	if room := (size - offset) / int64(h.Kind.Size()); int64(h.Rows) > room/int64(h.Cols) {
		return nil, fmt.Errorf("the header promises %d × %d values, but the file holds %d; it was cut short, so save or copy it again", h.Rows, h.Cols, room)
	}
	return h, nil
}

// headerText returns the Python dictionary that describes the array, and where it ends.
func headerText(file io.ReaderAt, size int64) (text string, end int64, err error) {
	var lead [12]byte
	if size < int64(len(lead)) {
		return "", 0, errNotArray
	}
	if _, err := file.ReadAt(lead[:], 0); err != nil {
		return "", 0, err
	}
	if string(lead[:len(magic)]) != magic {
		return "", 0, errNotArray
	}
	var start, length int64
	switch version := lead[6]; version {
	case 1:
		start, length = 10, int64(binary.LittleEndian.Uint16(lead[8:]))
	case 2, 3:
		start, length = 12, int64(binary.LittleEndian.Uint32(lead[8:]))
	default:
		return "", 0, fmt.Errorf("version %d of the .npy format is unknown; save the array again with numpy.save", version)
	}
	if length == 0 || length > longestHeader || start+length > size {
		return "", 0, errHeader
	}
	b := make([]byte, length)
	_, err = file.ReadAt(b, start)
	return string(b), start + length, err
}

func (h *Header) parseShape(tuple string) error {
	for _, field := range strings.Fields(strings.ReplaceAll(tuple, ",", " ")) {
		n, err := strconv.Atoi(strings.TrimSuffix(field, "L")) // Python 2 wrote 3L
		if err != nil || n < 0 {
			return errHeader
		}
		h.Shape = append(h.Shape, n)
	}
	switch {
	case len(h.Shape) == 0:
		return errors.New("the array has 0 dimensions; save it as samples × features")
	case slices.Contains(h.Shape, 0):
		return errors.New("the array is empty; save it as samples × features")
	case slices.Max(h.Shape) > data.MaxFeatures:
		return fmt.Errorf("the array's shape %v is past the limit of %d features; check the file, or keep fewer", h.Shape, data.MaxFeatures)
	case len(h.Shape) == 1:
		h.Rows, h.Cols = 1, h.Shape[0]
		return nil
	}
	h.Rows, h.Cols = h.Shape[0], 1
	for _, length := range h.Shape[1:] {
		if h.Cols > math.MaxInt/length {
			return errHeader
		}
		h.Cols *= length
	}
	return nil
}
