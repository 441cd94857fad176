package gifti

import (
	"bytes"
	"cmp"
	"encoding/base64"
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
	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/numeric/kernel"
)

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
	text := a.content.Data
	if bytes.IndexByte(text, ' ') >= 0 || bytes.IndexByte(text, '\t') >= 0 { // the decoder skips only line ends
		text = slices.DeleteFunc(text, func(c byte) bool { return c <= ' ' })
	}
	if r.packed, err = base64.RawStdEncoding.AppendDecode(r.packed[:0], bytes.TrimRight(text, "=\r\n")); err != nil {
		return nil, raw.Damaged("%v", err)
	}
	if !deflated && len(r.packed) != a.size() || gunzip.BestRatio*len(r.packed) < a.size() {
		return nil, a.errCount()
	}
	if values = r.values.Resize(a.size()); !deflated {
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
	if gunzip.IsPacked(r.packed) {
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
	values := r.values.Resize(a.size())
	_, err = file.ReadAt(values, offset)
	return values, err
}
