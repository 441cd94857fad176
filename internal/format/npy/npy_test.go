package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func array(descr, fortran, shape string, values any) []byte {
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }", descr, fortran, shape)
	text = fmt.Sprintf("%-117s\n", text)
	var order binary.ByteOrder = binary.LittleEndian
	if strings.Contains(descr, ">") {
		order = binary.BigEndian
	}
	b, _ := binary.Append([]byte(magic+"\x01\x00\x76\x00"+text), order, values)
	return b
}

// rowsOf reads the listed rows from content as a file.
func rowsOf(t *testing.T, content []byte, rows ...int) data.Rows[float64] {
	t.Helper()
	path := filepath.Join(t.TempDir(), "x.npy")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	h, err := ReadHeader(file, int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	values, release, err := Read[float64](t.Context(), file, h, rows)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = release() })
	return values
}

func TestTypesAndOrders(t *testing.T) {
	for descr, values := range map[string]any{
		"'|u1'": []uint8{1, 2, 3, 4, 5, 6}, "'>i2'": []int16{1, 2, 3, 4, 5, 6}, "'<i8'": []int64{1, 2, 3, 4, 5, 6},
		"'>f4'": []float32{1, 2, 3, 4, 5, 6}, `"<f8"`: []float64{1, 2, 3, 4, 5, 6},
		"'<f2'": []uint16{0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600},
	} {
		for fortran, want := range map[string][]float64{"False": {4, 5, 6, 1, 2, 3}, "True": {2, 4, 6, 1, 3, 5}} {
			if got := rowsOf(t, array(descr, fortran, "2, 3", values), 1, 0); !slices.Equal(slices.Concat(got...), want) {
				t.Errorf("%s, Fortran order %s: got %v", descr, fortran, got)
			}
		}
	}
	got := rowsOf(t, array("'<f2'", "False", "3,", []uint16{0x8001, 0x7bff, 0xfc00}), 0)
	if !slices.Equal(got[0], []float64{-0x1p-24, 65504, math.Inf(-1)}) {
		t.Errorf("the extremes of float16: got %v", got)
	}
}

func TestArraysOfSeveralChunks(t *testing.T) {
	const rows, cols = 3, chunkBytes/8 + 5
	want := data.Rows[float64]{nil, nil, nil}
	var byColumn []float64
	for i := range rows * cols {
		want[i%rows], byColumn = append(want[i%rows], float64(i)), append(byColumn, float64(i))
	}
	var written bytes.Buffer
	if err := Write(t.Context(), &written, want); err != nil {
		t.Fatal(err)
	}
	shape := fmt.Sprint(rows, ", ", cols)
	for name, content := range map[string][]byte{
		"written, then mapped": written.Bytes(),
		"big-endian":           array("'>f8'", "False", shape, slices.Concat(want...)),
		"Fortran order":        array("'<f8'", "True", shape, byColumn),
	} {
		if got := rowsOf(t, content, 2, 0); !slices.Equal(got[0], want[2]) || !slices.Equal(got[1], want[0]) {
			t.Errorf("%s: the values differ", name)
		}
	}
}

func TestWriteWidensFloat32(t *testing.T) {
	var written bytes.Buffer
	if err := Write(t.Context(), &written, data.Rows[float32]{{1, 2}, {3, 4}, {5, 6}}); err != nil {
		t.Fatal(err)
	}
	if want := array("'<f8'", "False", "3, 2", []float64{1, 2, 3, 4, 5, 6}); !bytes.Equal(written.Bytes(), want) {
		t.Errorf("got %q", written.Bytes())
	}
}

func badArrays() map[string][]byte {
	six := make([]float32, 6)
	return map[string][]byte{
		"not a .npy":     []byte("id,y\n1,2\n3,4\n"),
		"cut short":      array("'<f4'", "False", "2, 3", six[:5]),
		"promises":       array("'<f8'", "False", "99999999, 99999999", six),
		"past the limit": array("'<f4'", "False", "4611686018427387904, 4", six),
		"3 dimensions":   array("'<f4'", "False", "1, 2, 3", six),
		"empty":          array("'<f4'", "False", "0, 3", six),
		"objects":        array("'|O'", "False", "2, 3", six),
		"records":        array("[('a', '<f4')]", "False", "6,", six),
		"damaged":        array("'<f4'", "False", "2, -3", six),
	}
}

func TestBadArraysAreExplained(t *testing.T) {
	for want, content := range badArrays() {
		if _, err := ReadHeader(bytes.NewReader(content), int64(len(content))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(array("'<f4'", "True", "2, 3", make([]float32, 6)))
	for _, content := range badArrays() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		h, err := ReadAnyHeader(bytes.NewReader(content), int64(len(content)))
		if err == nil && (h.Rows < 1 || h.Cols < 1 || int(h.offset)+h.Rows*h.Cols*h.Kind.Size() > len(content)) {
			t.Errorf("accepted %+v in %d bytes", h, len(content))
		}
	})
}
