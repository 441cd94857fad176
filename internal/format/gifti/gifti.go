// Package gifti reads the maps, labels and meshes of GIFTI files, also gzipped, and writes maps.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package gifti

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/format/internal/markup"
	"example.org/sigspace/internal/format/internal/raw"
	"example.org/sigspace/internal/memory"
)

const (
	mostArrays     = 100_000
	longestMarkup  = 16 << 20 // bytes outside the arrays, and beside the values in each
	structureEntry = "AnatomicalStructurePrimary"
	nameEntry      = "Name"
)

// File describes what a file holds.
type File struct {
	Structure string // as CIFTI names it; empty if the file does not say
	Title     string // of the first array that has one; FreeSurfer puts the path of its source there
	Vertices  int    // of each map
	Maps      int
	Names     []string       // of the maps
	Labels    map[int]string // nil unless the maps are of labels
	HasMesh   bool
	kind      raw.Type // the maps', or one that float32 does not hold if any is such
}

// FitsFloat32 reports whether float32 holds every value of the maps exactly.
func (f *File) FitsFloat32() bool { return f.kind.FitsFloat32() }

// Storage says how the values are stored.
func (f *File) Storage() string { return f.kind.String() }

// Is reports whether a file starts as GIFTI does.
func Is(start []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("<")) && bytes.Contains(start, []byte("<GIFTI"))
}

// ErrNotGIFTI reports a file of some other format.
var ErrNotGIFTI = errors.New("this is not a GIFTI file; check the file and its name")

type metadata struct{ MD []entry }

type entry struct{ Name, Value string }

func (m metadata) get(name string) string {
	if i := slices.IndexFunc(m.MD, func(e entry) bool { return strings.TrimSpace(e.Name) == name }); i >= 0 {
		return markup.Tidy(m.MD[i].Value)
	}
	return ""
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

// structure turns CortexLeft into CORTEX_LEFT.
func (m metadata) structure() string {
	name := strings.ToUpper(wordBreak.ReplaceAllString(m.get(structureEntry), "${1}_$2"))
	if name == "INVALID" || name == "UNKNOWN" {
		return ""
	}
	return name
}

// Reader reads one file after another, and keeps its buffers between them. The zero Reader is ready.
type Reader struct {
	decoder      markup.Decoder
	text, packed []byte
	values       memory.Buffer
	inflater     io.ReadCloser
}

// Describe goes through a file without decoding its maps.
func (r *Reader) Describe(ctx context.Context, path string) (*File, error) {
	return r.walk(ctx, path, func(a *array, _ int) error {
		if a.intent != nodeIndex {
			return nil
		}
		vertices, err := all(r, a)
		for i, vertex := range vertices {
			if vertex != float64(i) {
				return errors.New("it has values for a list of vertices, and does not say how many its surface has; fill it up, as AFNI's ConvertDset -pad_to_node does")
			}
		}
		return err
	})
}

// Read fills each row with one of the maps, which are in ascending order, at some vertices.
// It returns the file's description again, and the rows are complete only if that is as it was.
func Read[T data.Float](ctx context.Context, r *Reader, path string, rows [][]T, maps []int, vertices []int32) (*File, error) {
	return r.walk(ctx, path, func(a *array, first int) error {
		if !a.holdsMaps() || len(maps) == 0 || maps[0] >= first+a.Cols || int(vertices[len(vertices)-1]) >= a.Rows {
			return nil
		}
		values, err := r.decode(a)
		for ; err == nil && len(maps) > 0 && maps[0] < first+a.Cols; rows, maps = rows[1:], maps[1:] {
			raw.Gather(rows[0], values, a.Kind, a.runs(maps[0]-first, vertices)...)
		}
		return err
	})
}

// ReadMesh reads a file's first points and triangles. It does not check that the corners are among the points.
func ReadMesh(ctx context.Context, path string) (*data.Mesh, *File, error) {
	var r Reader
	mesh := new(data.Mesh)
	f, err := r.walk(ctx, path, func(a *array, _ int) (err error) {
		if a.intent == pointSet && mesh.Points == nil {
			mesh.Points, err = triples[float32](&r, a)
		} else if a.intent == triangles && mesh.Triangles == nil {
			mesh.Triangles, err = triples[int32](&r, a)
		}
		return err
	})
	if err == nil && (mesh.Points == nil || mesh.Triangles == nil) {
		err = errors.New("it holds no mesh of points and triangles; give a .surf.gii file")
	}
	return mesh, f, err
}

// walk calls visit for each array, with the number of maps before it. It holds one array at a time.
func (r *Reader) walk(ctx context.Context, path string, visit func(a *array, first int) error) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := gunzip.IfPacked(file)
	if err != nil {
		return nil, raw.Damaged("%v", err)
	}
	r.decoder.Reset(content, longestMarkup)
	w := walker{Reader: r, folder: filepath.Dir(path), labels: map[int]string{}, visit: visit}
	err = w.run(ctx)
	return new(w.File), err
}

type walker struct {
	File
	*Reader
	folder string
	arrays int
	labels map[int]string
	visit  func(*array, int) error
}

func (w *walker) run(ctx context.Context) error {
	for isGIFTI := false; ; {
		token, err := w.decoder.Token()
		start, isStart := token.(xml.StartElement)
		switch {
		case !isGIFTI && (err != nil || isStart && start.Name.Local != "GIFTI"):
			return ErrNotGIFTI
		case errors.Is(err, io.EOF): // read to the end, where gzip has its checksum
			return nil
		case err != nil:
			return raw.Damaged("%v", err)
		case isStart && !isGIFTI:
			isGIFTI = true
		case isStart:
			if err := cmp.Or(ctx.Err(), w.element(ctx, &start)); err != nil {
				return err
			}
		}
	}
}

func (w *walker) element(ctx context.Context, start *xml.StartElement) (err error) {
	switch start.Name.Local {
	case "DataArray":
		if w.arrays++; w.arrays > mostArrays {
			return fmt.Errorf("it has more than %d arrays; split it", mostArrays)
		}
		if err := w.array(ctx, start); err != nil {
			return fmt.Errorf("array %d: %w", w.arrays-1, err)
		}
	case "MetaData":
		var m metadata
		err = w.decoder.DecodeElement(&m, start)
		w.Structure = cmp.Or(m.structure(), w.Structure)
	case "Label":
		var label struct {
			Key   int    `xml:",attr"`
			Index int    `xml:",attr"` // what Key was once called
			Name  string `xml:",chardata"`
		}
		err = w.decoder.DecodeElement(&label, start)
		if !slices.ContainsFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "Key" }) {
			label.Key = label.Index
		}
		w.labels[label.Key] = markup.Tidy(label.Name)
	}
	if err != nil {
		return raw.Damaged("%v", err)
	}
	return nil
}

func (w *walker) array(ctx context.Context, start *xml.StartElement) error {
	const widestNumber, copies = 32, 6 // bytes of text for a value; the text twice, packed, and as numbers
	a, err := newArray(start.Attr, w.folder)
	if err != nil {
		return err
	}
	if err := memory.Require(ctx, copies*int64(a.size()), "its values"); err != nil {
		return err
	}
	a.content.Data = w.text[:0]
	w.decoder.Allow(longestMarkup + widestNumber*int64(a.Rows*a.Cols))
	if err := w.decoder.DecodeElement(&a.content, start); err != nil {
		return raw.Damaged("%v", err)
	}
	w.decoder.Allow(longestMarkup)
	w.text = a.content.Data
	name, structure := a.content.MetaData.get(nameEntry), a.content.MetaData.structure()
	if !(data.Structure{Name: w.Structure}).MayBe(structure) {
		return fmt.Errorf("it is of %s, and what comes before it of %s; give each structure a file of its own", structure, w.Structure)
	}
	w.Structure, w.Title, w.HasMesh = cmp.Or(w.Structure, structure), cmp.Or(w.Title, name), w.HasMesh || a.intent == pointSet || a.intent == triangles
	first := w.Maps
	if a.holdsMaps() {
		if err := w.addMaps(a, name); err != nil {
			return err
		}
	}
	return w.visit(a, first)
}

func (w *walker) addMaps(a *array, name string) error {
	switch {
	case a.Rows > data.MaxVertices || w.Maps+a.Cols > mostArrays:
		return fmt.Errorf("it is past the limit of %d vertices or %d maps; check the file", data.MaxVertices, mostArrays)
	case w.Maps > 0 && a.Rows != w.Vertices:
		return fmt.Errorf("it has %d vertices, and the maps before it have %d; give each surface a file of its own", a.Rows, w.Vertices)
	}
	if w.Maps == 0 || !a.Kind.FitsFloat32() {
		w.kind = a.Kind
	}
	if a.intent == label {
		w.Labels = w.labels
	}
	w.Vertices, w.Maps, w.Names = a.Rows, w.Maps+a.Cols, append(w.Names, slices.Repeat([]string{name}, a.Cols)...)
	return nil
}
