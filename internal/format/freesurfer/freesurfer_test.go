package freesurfer

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

// pack lays fields out as FreeSurfer does. An int takes 4 bytes.
func pack(fields ...any) (b []byte) {
	for _, field := range fields {
		switch v := field.(type) {
		case string:
			field = []byte(v)
		case int:
			field = int32(v)
		}
		b, _ = binary.Append(b, binary.BigEndian, field)
	}
	return b
}

func mgh(x, y, z, kind int) []byte {
	return pack(1, x, y, z, 2, kind, 0, int16(1), []float32{1, 2, 3, -1, 0, 0, 0, 0, -1, 0, 1, 0, 10, 20, 30})
}

var (
	triangle  = pack(meshMagic, "made by a test\n\n", 3, 1, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9}, 2, 0, 1)
	colours   = pack(3, 2, 0x030201, 0, 0x060504, 1, 77, 1) // of vertices out of order, and then the flag of a table
	oldTable  = pack(2, 2, "f\x00", 3, "V1\x00", 1, 2, 3, 0, 3, "V2\x00", 4, 5, 6, 0)
	newTable  = pack(-2, 9, 2, "f\x00", 2, 0, 3, "V1\x00", 1, 2, 3, 0, 8, 3, "V2\x00", 4, 5, 6, 0)
	labelText = "#!ascii label\r\n2\r\n7  1.0 2.0 3.0 0.0\r\n5\t1 2 3 0\r\n\r\n"
)

func TestTheAffineIsReadAndWritten(t *testing.T) {
	h, err := ParseHeader(mgh(4, 6, 8, 4))
	if want := [3][4]float64{{-1, 0, 0, 12}, {0, 0, 3, 8}, {0, -2, 0, 36}}; err != nil || h.Grid.Affine != want || !h.Grid.Oriented() || h.Frames != 2 || h.Type.String() != "int16" {
		t.Fatalf("got %+v, %v", h, err)
	}
	var out bytes.Buffer
	if err := WriteMGH(&out, &h.Grid, make([]float32, 192), make([]float32, 192)); err != nil || !bytes.HasPrefix(out.Bytes(), mgh(4, 6, 8, mghFloat)) || out.Len() != mghOffset+8*192 {
		t.Errorf("wrote %d bytes, %v", out.Len(), err)
	}
	unplaced := mgh(4, 6, 8, 4)
	unplaced[29] = 0
	if h, err := ParseHeader(unplaced); err != nil || h.Grid.Oriented() {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestOverlaysAreToldFromVolumes(t *testing.T) {
	for shape, want := range map[[3]int]bool{{12, 1, 1}: true, {1, 1, 642}: true, {27307, 1, 6}: true, {256, 1, 256}: false, {64, 64, 30}: false} {
		if h, err := ParseHeader(mgh(shape[0], shape[1], shape[2], 0)); err != nil || h.IsOverlay() != want {
			t.Errorf("%v: got %+v, %v", shape, h, err)
		}
	}
}

func TestMeshesAnnotationsAndLabels(t *testing.T) {
	mesh, err := ReadMesh(bytes.NewReader(triangle))
	if want := (&data.Mesh{Points: [][3]float32{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, Triangles: [][3]int32{{2, 0, 1}}}); !reflect.DeepEqual(mesh, want) {
		t.Errorf("got %v, %v", mesh, err)
	}
	for second, table := range map[int][]byte{1: oldTable, 8: newTable} {
		got, err := ReadAnnotation(bytes.NewReader(slices.Concat(colours, table)))
		if want := (&Annotation{[]int{second, -1, 0}, map[int]string{0: "V1", second: "V2"}}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	}
	if got, err := ReadLabel(strings.NewReader(labelText)); !slices.Equal(got, []int32{7, 5}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestBadFilesAreExplained(t *testing.T) {
	of := func(parts ...[]byte) *bytes.Reader { return bytes.NewReader(slices.Concat(parts...)) }
	for i, c := range []struct {
		err  error
		want string
	}{
		{failure(ParseHeader(mgh(4, 6, 8, 4)[:50])), "cut short"},
		{failure(ParseHeader(mgh(4, 0, 8, 4))), "damaged"},
		{failure(ParseHeader(mgh(9999, 9999, 9999, 4))), "past the limit"},
		{failure(ParseHeader(mgh(5e7, 1, 1, 4))), "from 1 to"},
		{failure(ParseHeader(mgh(4, 6, 8, 7))), "mri_convert"},
		{failure(ParseHeader(append(mgh(4, 6, 8, 4)[:86], pack(float32(math.NaN()))...))), "not finite"},
		{failure(ParseHeader(pack(curvMagic, 1<<30, 0, 1))), "from 1 to"},
		{failure(ParseHeader(pack(curvMagic, 5, 0, 3))), "quadrangles"},
		{failure(ReadMesh(of(triangle[:len(triangle)-1]))), "cut short"},
		{failure(ReadMesh(of(pack(meshMagic, "\n\n", 1<<20, 1<<30)))), "cut short"},
		{failure(ReadMesh(of(colours))), "no FreeSurfer mesh"},
		{failure(ReadAnnotation(of(colours, newTable[:30]))), "cut short"},
		{failure(ReadAnnotation(of(colours[:28]))), "no colour table"},
		{failure(ReadAnnotation(of(colours, pack(-3)))), "version 3"},
		{failure(ReadAnnotation(of(pack(1, 5, 0, 1), oldTable))), "vertex 5 of 1"},
		{failure(ReadLabel(strings.NewReader("#\n3\n1 0 0 0 0\n"))), "cut short"},
		{failure(ReadLabel(strings.NewReader("#\n1\n-1 0 0 0 0\n"))), "line 3"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: want %q, got %v", i, c.want, c.err)
		}
	}
}

func FuzzFiles(f *testing.F) {
	for _, content := range [][]byte{mgh(4, 6, 8, 4), pack(curvMagic, 5, 0, 1), triangle, slices.Concat(colours, oldTable), slices.Concat(colours, newTable), []byte(labelText)} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if h, err := ParseHeader(content); err == nil && (h.Grid.Size() < 1 || h.Grid.Size() > data.MaxFeatures || h.Frames < 1) {
			t.Errorf("accepted %+v", h)
		}
		if mesh, err := ReadMesh(bytes.NewReader(content)); err == nil && len(mesh.Points) == 0 {
			t.Error("accepted a mesh without points")
		}
		if a, err := ReadAnnotation(bytes.NewReader(content)); err == nil && len(a.Labels) == 0 {
			t.Error("accepted an annotation without vertices")
		}
		if vertices, err := ReadLabel(bytes.NewReader(content)); err == nil && slices.Min(append(vertices, 0)) < 0 {
			t.Errorf("accepted %v", vertices)
		}
	})
}
