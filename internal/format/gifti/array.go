package gifti

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/markup"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/kernel"
)

// The intents that matter, without NIFTI_INTENT_.
const (
	pointSet  = "POINTSET"
	triangles = "TRIANGLE"
	nodeIndex = "NODE_INDEX"
	label     = "LABEL"
)

// The encodings.
const (
	asText     = "ASCII"
	asBase64   = "Base64Binary"
	asDeflated = "GZipBase64Binary"
	asExternal = "ExternalFileBinary"
)

// The specification has uint8, int32 and float32; programs write NIfTI's other types too.
var types = map[string]raw.Type{
	"INT8": raw.Int8, "INT16": raw.Int16, "INT32": raw.Int32, "INT64": raw.Int64, "FLOAT32": raw.Float32,
	"UINT8": raw.Uint8, "UINT16": raw.Uint16, "UINT32": raw.Uint32, "UINT64": raw.Uint64, "FLOAT64": raw.Float64,
}

// array is a DataArray, with a row for each vertex.
type array struct {
	raw.Matrix
	intent     string
	attributes map[string]string
	folder     string // of the file
	content    struct {
		MetaData metadata
		Data     markup.Text
	}
}

func newArray(attributes []xml.Attr, folder string) (*array, error) {
	a := &array{attributes: map[string]string{}, folder: folder}
	for _, attribute := range attributes {
		a.attributes[attribute.Name.Local] = strings.TrimSpace(attribute.Value)
	}
	a.intent, a.ColumnMajor = strings.TrimPrefix(a.attributes["Intent"], "NIFTI_INTENT_"), a.attributes["ArrayIndexingOrder"] == "ColumnMajorOrder"
	if a.Kind = types[strings.TrimPrefix(a.attributes["DataType"], "NIFTI_TYPE_")]; a.Kind == 0 {
		return nil, fmt.Errorf("its values are of type %s, which sigspace does not read; save them as float32", data.Quote(a.attributes["DataType"]))
	}
	for name, known := range map[string][]string{"Endian": {"", "LittleEndian", "BigEndian"}, "ArrayIndexingOrder": {"", "RowMajorOrder", "ColumnMajorOrder"}} {
		if !slices.Contains(known, a.attributes[name]) {
			return nil, raw.Damaged("its byte order and array order are %s and %s", data.Quote(a.attributes["Endian"]), data.Quote(a.attributes["ArrayIndexingOrder"]))
		}
	}
	return a, a.parseShape()
}

// parseShape overlooks the axes of length 1 in an array of maps, so that 1 × n is one map.
func (a *array) parseShape() error {
	axes, err := strconv.Atoi(a.attributes["Dimensionality"])
	if err != nil || axes < 1 || axes > 6 {
		return raw.Damaged("it gives %s dimensions", data.Quote(a.attributes["Dimensionality"]))
	}
	var lengths []int
	for axis := range axes {
		stated := a.attributes["Dim"+strconv.Itoa(axis)]
		length, err := strconv.Atoi(stated)
		if err != nil || length < 1 {
			return raw.Damaged("dimension %d has length %s", axis, data.Quote(stated))
		}
		if length > 1 || axis == 0 && !a.holdsMaps() {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) > 2 {
		return fmt.Errorf("it has %d dimensions; save one array for each map", len(lengths))
	}
	lengths = append(lengths, 1, 1)
	if a.Rows, a.Cols = lengths[0], lengths[1]; float64(a.Rows)*float64(a.Cols) > data.MaxFeatures {
		return fmt.Errorf("its %d × %d values are past the limit of %d; save one array for each map", a.Rows, a.Cols, data.MaxFeatures)
	}
	return nil
}

func (a *array) holdsMaps() bool {
	return !slices.Contains([]string{pointSet, triangles, nodeIndex, "VECTOR", "RGB_VECTOR", "RGBA_VECTOR", "GENMATRIX"}, a.intent)
}

func (a *array) size() int { return a.Rows * a.Cols * a.Kind.Size() }

// runs finds some rows of a column among the values. Nil rows stand for all.
func (a *array) runs(column int, rows []int32) (runs []raw.Run) {
	start, step := column, a.Cols
	if a.ColumnMajor {
		start, step = column*a.Rows, 1
	}
	if rows == nil {
		return []raw.Run{{Start: start, Len: a.Rows, Step: step}}
	}
	for i, row := range rows {
		if i == 0 || row != rows[i-1]+1 {
			runs = append(runs, raw.Run{Start: start + int(row)*step, Step: step})
		}
		runs[len(runs)-1].Len++
	}
	return runs
}

func triples[T int32 | float32](r *Reader, a *array) ([][3]T, error) {
	if a.Cols != 3 {
		return nil, raw.Damaged("its points or triangles have %d numbers each", a.Cols)
	}
	values, err := all(r, a)
	if err != nil {
		return nil, err
	}
	rows := make([][3]T, a.Rows)
	for i, value := range values {
		rows[i%a.Rows][i/a.Rows] = T(value)
	}
	return rows, nil
}

// all returns an array's values, column after column.
func all(r *Reader, a *array) ([]float64, error) {
	packed, err := r.decode(a)
	if err != nil {
		return nil, err
	}
	values := make([]float64, a.Rows*a.Cols)
	for column := range a.Cols {
		raw.Gather(values[column*a.Rows:], packed, a.Kind, a.runs(column, nil)...)
	}
	return values, nil
}

// decode returns the values in this machine's byte order. They last until the next call.
func (r *Reader) decode(a *array) (values []byte, err error) {
	switch encoding := a.attributes["Encoding"]; encoding {
	case asText:
		return a.parseText()
	case asBase64, asDeflated:
		values, err = r.unpack(a, encoding == asDeflated)
	case asExternal:
		values, err = r.readExternal(a)
	default:
		err = raw.Damaged("its encoding is %s", data.Quote(encoding))
	}
	a.Kind.ToNative(values, a.attributes["Endian"] == "BigEndian")
	return values, err
}

func (r *Reader) room(size int) []byte {
	if cap(r.values) < size {
		r.values = memory.Bytes(size)
	}
	return r.values[:size]
}

// parseText restates the array as one of float64.
func (a *array) parseText() ([]byte, error) {
	var values []float64
	bits := 64
	if a.Kind == raw.Float32 {
		bits = 32
	}
	for word := range bytes.FieldsSeq(a.content.Data) {
		value, err := strconv.ParseFloat(string(word), bits)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return nil, raw.Damaged("its value %s is not a number", data.Quote(string(word)))
		}
		if values = append(values, value); len(values) > a.Rows*a.Cols {
			break
		}
	}
	if len(values) != a.Rows*a.Cols {
		return nil, a.errCount()
	}
	// nibabel writes and reads a line for each row, whichever order it states.
	a.Kind, a.ColumnMajor = raw.Float64, a.ColumnMajor && bytes.Count(bytes.TrimSpace(a.content.Data), []byte("\n"))+1 != a.Rows
	return kernel.Bytes(values), nil
}

func (a *array) errCount() error {
	return raw.Damaged("its values are not the %d × %d that it promises", a.Rows, a.Cols)
}

func (r *Reader) unpack(a *array, deflated bool) (values []byte, err error) {
	const bestRatio = 1032 // no deflate stream inflates by more
	text := a.content.Data
	if bytes.IndexByte(text, ' ') >= 0 || bytes.IndexByte(text, '\t') >= 0 { // the decoder skips only line ends
		text = slices.DeleteFunc(text, func(c byte) bool { return c <= ' ' })
	}
	if r.packed, err = base64.RawStdEncoding.AppendDecode(r.packed[:0], bytes.TrimRight(text, "=\r\n")); err != nil {
		return nil, raw.Damaged("%v", err)
	}
	if !deflated && len(r.packed) != a.size() || bestRatio*len(r.packed) < a.size() {
		return nil, a.errCount()
	}
	if values = r.room(a.size()); !deflated {
		copy(values, r.packed)
		return values, nil
	}
	inflated, err := r.inflate()
	if err == nil {
		_, err = io.ReadFull(inflated, values)
	}
	if err != nil {
		return nil, raw.Damaged("its compressed values: %v", err)
	}
	if extra, err := io.CopyN(io.Discard, inflated, 1); extra > 0 || !errors.Is(err, io.EOF) { // the checksum comes last
		return nil, raw.Damaged("its compressed values are too many, or fail their checksum")
	}
	return values, nil
}

// inflate takes zlib, which the specification means, and gzip, which its name for the encoding leads some to write.
func (r *Reader) inflate() (_ io.Reader, err error) {
	packed := bytes.NewReader(r.packed)
	if bytes.HasPrefix(r.packed, []byte{0x1f, 0x8b}) {
		return gzip.NewReader(packed)
	}
	if used, ok := r.inflater.(zlib.Resetter); ok {
		return r.inflater, used.Reset(packed, nil)
	}
	r.inflater, err = zlib.NewReader(packed)
	return r.inflater, err
}

// readExternal reads only from beside the file, as the specification has it, so that no file can draw others into a result.
func (r *Reader) readExternal(a *array) ([]byte, error) {
	name := strings.TrimPrefix(a.attributes["ExternalFileName"], "./")
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return nil, fmt.Errorf("its values are in %s, and are read only from beside it; put them there, and leave the folder out of ExternalFileName", data.Quote(name))
	}
	offset, err := strconv.ParseInt(cmp.Or(a.attributes["ExternalFileOffset"], "0"), 10, 64)
	if err != nil || offset < 0 {
		return nil, raw.Damaged("its values are said to start at byte %s", data.Quote(a.attributes["ExternalFileOffset"]))
	}
	path := filepath.Join(a.folder, name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("its values are in %s, which is missing or is no plain file; copy that beside it", data.Quote(name))
	}
	if info.Size()-offset < int64(a.size()) {
		return nil, fmt.Errorf("%s ends before the last of its values; it was cut short, so make or copy it again", data.Quote(name))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	values := r.room(a.size())
	_, err = file.ReadAt(values, offset)
	return values, err
}
