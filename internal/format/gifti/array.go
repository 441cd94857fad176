package gifti

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/markup"
	"example.org/sigspace/internal/format/internal/raw"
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
