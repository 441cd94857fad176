package gifti

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func document(parts ...string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE GIFTI SYSTEM "gifti.dtd"><GIFTI Version="1.0">` + strings.Join(parts, "\n") + `</GIFTI>`
}

// dataArray has three float32 values as text, but for the attributes that are given.
func dataArray(attributes, content string) string {
	for _, usual := range []string{`Intent="NIFTI_INTENT_NONE"`, `DataType="NIFTI_TYPE_FLOAT32"`, `Dimensionality="1"`, `Dim0="3"`, `Encoding="ASCII"`} {
		if name, _, _ := strings.Cut(usual, "="); !strings.Contains(attributes, name+"=") {
			attributes += " " + usual
		}
	}
	return "<DataArray " + attributes + "><MetaData/><Data>" + content + "</Data></DataArray>"
}

func packed[W io.WriteCloser](newWriter func(io.Writer) W, content []byte) []byte {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = w.Write(content)
	w.Close()
	return out.Bytes()
}

func save(t testing.TB, path, content string) string {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// readAll reads the first few maps of content, as a file in a folder.
func readAll(t testing.TB, folder, content string) (*File, [][]float64, error) {
	var r Reader
	path := save(t, filepath.Join(folder, "a.gii"), content)
	f, err := r.Describe(t.Context(), path)
	if err != nil || f.Maps == 0 {
		return f, nil, err
	}
	rows := make([][]float64, min(f.Maps, 4))
	for i := range rows {
		rows[i] = make([]float64, min(f.Vertices, 100))
	}
	_, err = Read(t.Context(), &r, path, rows, data.Indices(len(rows)), data.WholeSurface("", "", len(rows[0])).Structures[0].Indices)
	return f, rows, err
}

var encode = base64.StdEncoding.EncodeToString

func TestEveryEncodingAndOrder(t *testing.T) {
	folder, want := t.TempDir(), [][]float64{{1, 2, 3}, {40, 50, 60}}
	for order, stored := range map[string][]uint8{"RowMajorOrder": {1, 40, 2, 50, 3, 60}, "ColumnMajorOrder": {1, 2, 3, 40, 50, 60}} {
		floats, integers := make([]float32, 6), make([]int32, 6)
		for i, v := range stored {
			floats[i], integers[i] = float32(v), int32(v)
		}
		for kind, values := range map[string]any{"UINT8": stored, "INT32": integers, "FLOAT32": floats} {
			for endian, byteOrder := range map[string]binary.ByteOrder{"LittleEndian": binary.LittleEndian, "BigEndian": binary.BigEndian} {
				plain, _ := binary.Append(nil, byteOrder, values)
				save(t, filepath.Join(folder, "a.dat"), "12345"+string(plain))
				for _, c := range [][2]string{
					{asText, strings.Trim(fmt.Sprint(floats), "[]")},
					{asBase64, encode(plain)},
					{asBase64, "\n  " + encode(plain)[:4] + "&#13;\n\t" + encode(plain)[4:] + "\n  "},
					{asDeflated, encode(packed(zlib.NewWriter, plain))},
					{asDeflated, "<![CDATA[" + encode(packed(gzip.NewWriter, plain)) + "]]>"},
					{asExternal, ""},
				} {
					array := dataArray(fmt.Sprintf(`DataType="NIFTI_TYPE_%s" Dimensionality="2" Dim0="3" Dim1="2" ArrayIndexingOrder=%q Endian=%q Encoding=%q ExternalFileName="a.dat" ExternalFileOffset="5"`, kind, order, endian, c[0]), c[1])
					if f, got, err := readAll(t, folder, document(array)); err != nil || !reflect.DeepEqual(got, want) || f.FitsFloat32() != (kind != "INT32") {
						t.Errorf("%s: got %v, %v", array, got, err)
					}
				}
			}
		}
	}
}

func TestFilesAsProgramsWriteThem(t *testing.T) {
	usual := dataArray("", "1 2 3")
	for name, content := range map[string]string{
		"gzipped":             string(packed(gzip.NewWriter, []byte(document(usual)))),
		"a byte order mark":   "\ufeff" + document(usual),
		"Latin-1":             strings.Replace(document("<MetaData><MD><Name>User</Name><Value>Ren\xe9</Value></MD></MetaData>", usual), "UTF-8", "ISO-8859-1", 1),
		"in one row":          document(dataArray(`Dimensionality="2" Dim0="1" Dim1="3"`, "1 2 3")),
		"all nodes listed":    document(dataArray(`Intent="NIFTI_INTENT_NODE_INDEX"`, "0 1 2"), usual),
		"beside its mesh":     document(mesh, usual),
		"a line for each row": document(dataArray(`Dimensionality="2" Dim1="2" ArrayIndexingOrder="ColumnMajorOrder"`, "\n1 9\n2 9\n3 9\n")),
	} {
		if _, got, err := readAll(t, t.TempDir(), content); err != nil || !slices.Equal(got[0], []float64{1, 2, 3}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

var mesh = dataArray(`Intent="NIFTI_INTENT_POINTSET" Dimensionality="2" Dim1="3" ArrayIndexingOrder="ColumnMajorOrder"`, "1 4 7 2 5 8 3 6 9") +
	dataArray(`Intent="NIFTI_INTENT_TRIANGLE" DataType="NIFTI_TYPE_INT32" Dimensionality="2" Dim0="1" Dim1="3"`, "2 0 1")

func TestMeshAndLabels(t *testing.T) {
	got, _, err := ReadMesh(t.Context(), save(t, filepath.Join(t.TempDir(), "a.gii"), document(mesh)))
	if want := (&data.Mesh{Points: [][3]float32{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, Triangles: [][3]int32{{2, 0, 1}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	f, _, err := readAll(t, t.TempDir(), document(dataArray(`Intent="NIFTI_INTENT_LABEL"`, "0 7 2"),
		`<LabelTable><Label Key="7"><![CDATA[V1]]></Label><Label Index="2">A &amp; B</Label></LabelTable>`))
	if err != nil || !reflect.DeepEqual(f.Labels, map[int]string{7: "V1", 2: "A & B"}) {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestWrittenMapsComeBack(t *testing.T) {
	var out strings.Builder
	names := []string{"]]></Value>&", "b"}
	if err := Write(&out, data.RightCortex, names, [][]float32{{1, 2, 3}, {-4, 0.5, 6}}); err != nil {
		t.Fatal(err)
	}
	f, got, err := readAll(t, t.TempDir(), out.String())
	if err != nil || !reflect.DeepEqual(got, [][]float64{{1, 2, 3}, {-4, 0.5, 6}}) || !slices.Equal(f.Names, names) || f.Structure != data.RightCortex || !strings.Contains(out.String(), "CortexRight") {
		t.Errorf("got %+v, %v, %v", f, got, err)
	}
}

func badFiles() map[string]string {
	const deflated, external = `Encoding="GZipBase64Binary"`, `Encoding="ExternalFileBinary" ExternalFileName=`
	whole, spoiled := document(dataArray("", "1 2 3")), packed(zlib.NewWriter, make([]byte, 12))
	spoiled[len(spoiled)-1]++
	return map[string]string{
		"not a GIFTI":            "<html/>",
		"unexpected EOF":         whole[:len(whole)-5],
		"not the 3 × 1":          document(dataArray("", "1 2")),
		`"x" is not a number`:    document(dataArray("", "1 2 x")),
		"not the 9000000 × 1":    document(dataArray(deflated+` Dim0="9000000"`, encode(spoiled))),
		"fail their checksum":    document(dataArray(deflated, encode(packed(zlib.NewWriter, make([]byte, 13))))),
		"checksum":               document(dataArray(deflated, encode(spoiled))),
		"illegal base64":         document(dataArray(deflated, "a*bc")),
		"past the limit of 1000": document(dataArray(`Dim0="2000000000"`, "")),
		`has length "-1"`:        document(dataArray(`Dim0="-1"`, "")),
		"save them as float32":   document(dataArray(`DataType="NIFTI_TYPE_COMPLEX64"`, "")),
		"byte order":             document(dataArray(`Endian="Middle"`, "")),
		"array 1: it has 2":      document(dataArray("", "1 2 3"), dataArray(`Dim0="2"`, "1 2")),
		"pad_to_node":            document(dataArray(`Intent="NIFTI_INTENT_NODE_INDEX"`, "0 1 5")),
		"only from beside it":    document(dataArray(external+`"../a.dat"`, "")),
		"is missing":             document(dataArray(external+`"gone.dat"`, "")),
		"cut short":              document(dataArray(external+`"a.gii" ExternalFileOffset="9999"`, "")),
		"nested":                 document(strings.Repeat("<a>", 99)),
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	files := badFiles()
	files["longer than"] = string(packed(gzip.NewWriter, []byte(document(dataArray("", strings.Repeat(" ", longestMarkup+1<<16))))))
	for want, content := range files {
		if _, _, err := readAll(t, t.TempDir(), content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestExternalValuesAreNotReadThroughALink(t *testing.T) {
	folder := t.TempDir()
	if os.Symlink(save(t, filepath.Join(t.TempDir(), "elsewhere"), "123456789012"), filepath.Join(folder, "a.dat")) != nil {
		t.Skip("there are no links")
	}
	if _, _, err := readAll(t, folder, document(dataArray(`Encoding="ExternalFileBinary" ExternalFileName="a.dat"`, ""))); err == nil || !strings.Contains(err.Error(), "no plain file") {
		t.Errorf("got %v", err)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(document(mesh, dataArray(`Encoding="GZipBase64Binary"`, encode(packed(zlib.NewWriter, make([]byte, 12))))))
	for _, content := range badFiles() {
		f.Add(content)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		file, _, err := readAll(t, folder, content)
		if err == nil && (len(file.Names) != file.Maps || file.Maps > 0 && (file.Vertices < 1 || file.Vertices > data.MaxVertices)) {
			t.Errorf("accepted %+v", file)
		}
		if mesh, _, err := ReadMesh(t.Context(), filepath.Join(folder, "a.gii")); err == nil && len(mesh.Points) == 0 {
			t.Error("accepted a mesh without points")
		}
	})
}

func BenchmarkRead(b *testing.B) {
	values, random := make([]float32, 32492), rand.New(rand.NewPCG(1, 1))
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	plain, _ := binary.Append(nil, binary.LittleEndian, values)
	path := save(b, filepath.Join(b.TempDir(), "a.gii"), document(dataArray(`Encoding="GZipBase64Binary" Dim0="32492"`, encode(packed(zlib.NewWriter, plain)))))
	vertices, r := data.WholeSurface("", "", len(values)).Structures[0].Indices, new(Reader)
	for b.Loop() {
		_, _ = r.Describe(b.Context(), path)
		if _, err := Read(b.Context(), r, path, [][]float32{values}, []int{0}, vertices); err != nil {
			b.Fatal(err)
		}
	}
}
