package gifti

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/xml"
	"io"
	"strings"

	"github.com/klauspost/compress/zlib"
)

type writtenArray struct {
	Intent             string `xml:",attr"`
	DataType           string `xml:",attr"`
	ArrayIndexingOrder string `xml:",attr"`
	Dimensionality     int    `xml:",attr"`
	Dim0               int    `xml:",attr"`
	Encoding           string `xml:",attr"`
	Endian             string `xml:",attr"`
	ExternalFileName   string `xml:",attr"`
	ExternalFileOffset int    `xml:",attr"`
	MetaData           metadata
	Data               string
}

// Write writes named float32 maps. Structure is as CIFTI names it, or empty.
func Write(w io.Writer, structure string, names []string, maps [][]float32) error {
	file := struct {
		XMLName            xml.Name `xml:"GIFTI"`
		Version            string   `xml:",attr"`
		NumberOfDataArrays int      `xml:",attr"`
		MetaData           metadata
		DataArray          []writtenArray
	}{Version: "1.0", NumberOfDataArrays: len(maps)}
	if structure != "" {
		file.MetaData.MD = []entry{{structureEntry, camelCase(structure)}}
	}
	for m, values := range maps {
		var packed bytes.Buffer
		deflater, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed) // fails only for an unknown level
		_ = binary.Write(deflater, binary.LittleEndian, values)     // a buffer takes everything
		_ = deflater.Close()
		file.DataArray = append(file.DataArray, writtenArray{
			Intent: "NIFTI_INTENT_NONE", DataType: "NIFTI_TYPE_FLOAT32", ArrayIndexingOrder: "RowMajorOrder", Dimensionality: 1, Dim0: len(values),
			Encoding: asDeflated, Endian: "LittleEndian", MetaData: metadata{[]entry{{nameEntry, names[m]}}}, Data: base64.StdEncoding.EncodeToString(packed.Bytes()),
		})
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	return encoder.Encode(file)
}

// camelCase turns CORTEX_LEFT into CortexLeft.
func camelCase(name string) (joined string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		joined += word[:1] + strings.ToLower(word[1:])
	}
	return joined
}
