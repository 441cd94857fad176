package nifti

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

var nan = float32(math.NaN())

// image packs three voxels. Edit may change the header.
func image(order binary.ByteOrder, datatype int16, values any, edit func(*fields)) []byte {
	f := fields{Size: headerSize, Magic: singleMagic, Datatype: datatype, VoxOffset: firstOffset, Dim: [8]int16{3, 3, 1, 1}}
	if edit != nil {
		edit(&f)
	}
	b, _ := binary.Append(nil, order, f)
	b, _ = binary.Append(append(b, 0, 0, 0, 0), order, values)
	return b
}

func floatImage(edit func(*fields)) []byte {
	return image(binary.LittleEndian, float32Code, []float32{1, 2, 3}, edit)
}

func gzipped(b []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(b)
	w.Close()
	return out.Bytes()
}

// lastVolume reads content as a file.
func lastVolume(t *testing.T, content []byte) (*Header, []float64, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "image")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return lastVolumeOf(t, path)
}

func lastVolumeOf(t *testing.T, path string) (*Header, []float64, error) {
	var r Reader
	defer r.Close()
	h, err := r.Open(t.Context(), path)
	if err != nil {
		return nil, nil, err
	}
	values := make([]float64, h.Grid.Size())
	all := Select(&h.Grid, nil, h.Grid.Storage())
	if err := Read(t.Context(), &r, values, h.Volumes-1, all); err != nil {
		return nil, nil, err
	}
	return h, values, r.Verify(t.Context())
}

func TestEveryTypeInBothOrders(t *testing.T) {
	for _, c := range []struct {
		code   int16
		values any
		last   float64
		single bool
	}{
		{2, []uint8{1, 2, 255}, 255, true},
		{256, []int8{1, 2, -128}, -128, true},
		{4, []int16{1, 2, -32768}, -32768, true},
		{512, []uint16{1, 2, 65535}, 65535, true},
		{8, []int32{1, 2, -1<<24 - 1}, -1<<24 - 1, false},
		{768, []uint32{1, 2, 1<<32 - 1}, 1<<32 - 1, false},
		{1024, []int64{1, 2, -1 << 40}, -1 << 40, false},
		{1280, []uint64{1, 2, 1 << 63}, 1 << 63, false},
		{16, []float32{1, 2, -0.25}, -0.25, true},
		{64, []float64{1, 2, 0.1}, 0.1, false},
	} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			h, got, err := lastVolume(t, image(order, c.code, c.values, nil))
			if err != nil || !slices.Equal(got, []float64{1, 2, c.last}) || h.FitsFloat32() != c.single {
				t.Errorf("%T, %v: got %v, %v", c.values, order, got, err)
			}
		}
	}
}

func TestOnlyAFiniteNonZeroSlopeScales(t *testing.T) {
	for slope, want := range map[float32][]float64{0: {1, 2, 3}, nan: {1, 2, 3}, 0.5: {10.5, 11, 11.5}, 1: {11, 12, 13}} {
		h, got, err := lastVolume(t, floatImage(func(f *fields) { f.Slope, f.Intercept = slope, 10 }))
		if err != nil || !slices.Equal(got, want) || h.FitsFloat32() != (want[0] == 1) {
			t.Errorf("slope %g: got %v, %v", slope, got, err)
		}
	}
}

func TestAffineComesFromSformThenQformThenSizes(t *testing.T) {
	for _, c := range []struct {
		sform, qform int16
		want         [3][4]float64
	}{
		{4, 1, [3][4]float64{{5, 0, 0, 1}, {0, 6, 0, 2}, {0, 0, 7, 3}}},
		{0, 1, [3][4]float64{{0, 0, -4, 7}, {2, 0, 0, 8}, {0, 3, 0, 9}}}, // a third of a turn about (1, 1, 1)
		{0, 0, [3][4]float64{{2, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 4, 0}}},
	} {
		h, values, err := lastVolume(t, floatImage(func(f *fields) {
			f.SformCode, f.QformCode, f.Units, f.Pixdim = c.sform, c.qform, 10, [8]float32{-1, 2, 3, 4}
			f.Srow = [3][4]float32{{5, 0, 0, 1}, {0, 6, 0, 2}, {0, 0, 7, 3}}
			f.Quaternion, f.Qoffset = [3]float32{0.5, 0.5, 0.5}, [3]float32{7, 8, 9}
		}))
		if err != nil || h.Grid.Affine != c.want {
			t.Fatalf("codes %d and %d: got %v, %v", c.sform, c.qform, h, err)
		}
		var written bytes.Buffer
		if err := Write(&written, &h.Grid, make([]float32, 3), []float32{1, 2, 3}); err != nil {
			t.Fatal(err)
		}
		again, last, err := lastVolume(t, written.Bytes())
		if err != nil || again.Grid != h.Grid || again.Volumes != 2 || !slices.Equal(last, values) {
			t.Errorf("codes %d and %d, written and read: got %v, %v, %v", c.sform, c.qform, again, last, err)
		}
	}
}

func TestUnusualButSoundFiles(t *testing.T) {
	plain := floatImage(nil)
	extended := floatImage(func(f *fields) { f.VoxOffset = firstOffset + 18 })
	extended = slices.Insert(extended, firstOffset, make([]byte, 18)...)
	for name, content := range map[string][]byte{
		"compressed":          gzipped(plain),
		"in two gzip members": append(gzipped(plain[:355]), gzipped(plain[355:])...),
		"padded":              append(gzipped(plain), make([]byte, 64)...),
		"padded a little":     append(gzipped(plain), 0, 0, 0),
		"followed by text":    append(gzipped(plain), "end"...),
		"with 0 volumes":      floatImage(func(f *fields) { f.Dim = [8]int16{4, 3, 1, 1, 0} }),
		"with 0, compressed":  gzipped(floatImage(func(f *fields) { f.Dim = [8]int16{4, 3, 1, 0, 0} })),
		"from FreeSurfer":     floatImage(func(f *fields) { f.Dim[1], f.GlMin = -1, 3 }),
		"with an extension":   gzipped(extended),
		"with offset 0":       floatImage(func(f *fields) { f.VoxOffset = 0 }),
		"5-D in name only":    floatImage(func(f *fields) { f.Dim = [8]int16{5, 3, 1, 1, 1, 1} }),
	} {
		if _, got, err := lastVolume(t, content); err != nil || !slices.Equal(got, []float64{1, 2, 3}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestAFNIListsVolumesAlongTheFifthDimension(t *testing.T) {
	h, got, err := lastVolume(t, floatImage(func(f *fields) { f.Dim = [8]int16{5, 1, 1, 1, 1, 3} }))
	if err != nil || h.Volumes != 3 || !slices.Equal(got, []float64{3}) {
		t.Errorf("got %v, %v, %v", h, got, err)
	}
}

func badFiles() map[string][]byte {
	plain, packed := floatImage(nil), gzipped(floatImage(nil))
	wrongSum := slices.Clone(packed)
	wrongSum[len(wrongSum)-6]++
	return map[string][]byte{
		"not a NIfTI":      []byte("id,y\n"),
		"cut short":        plain[:len(plain)-1],
		"ends before":      gzipped(plain[:len(plain)-1]),
		"its last voxel":   packed[:len(packed)-3],
		"checksum":         wrongSum,
		"promises":         gzipped(floatImage(func(f *fields) { f.Dim = [8]int16{4, 400, 400, 400, 9000} })),
		"past the limit":   floatImage(func(f *fields) { f.Dim = [8]int16{3, 9000, 9000, 9000} }),
		"length -3":        floatImage(func(f *fields) { f.Dim[1] = -3 }),
		"5 dimensions":     floatImage(func(f *fields) { f.Dim = [8]int16{5, 1, 1, 1, 2, 3} }),
		"vector or tensor": floatImage(func(f *fields) { f.Dim, f.Intent = [8]int16{5, 1, 1, 1, 1, 3}, 1007 }),
		"voxels for 2":     gzipped(floatImage(func(f *fields) { f.Dim = [8]int16{4, 1, 1, 1, 0} })),
		"length -1":        floatImage(func(f *fields) { f.Dim[1] = -1 }),
		"complex":          floatImage(func(f *fields) { f.Datatype = 32 }),
		"CIFTI":            wideImage(binary.LittleEndian, func(f *wideFields) { f.Intent = 3001 }),
		"line ends":        wideImage(binary.LittleEndian, func(f *wideFields) { f.LineEnds[0] = '\n' }),
		"limit of":         wideImage(binary.BigEndian, func(f *wideFields) { f.Dim = [8]int64{3, 1 << 30, 1 << 30, 1 << 4} }),
		".hdr/.img":        floatImage(func(f *fields) { f.Magic = pairMagic }),
		"start at byte":    floatImage(func(f *fields) { f.VoxOffset = nan }),
		"intercept NaN":    floatImage(func(f *fields) { f.Slope, f.Intercept = 2, nan }),
		"affine is not f":  floatImage(func(f *fields) { f.SformCode, f.Srow[1][1] = 1, nan }),
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	for want, content := range badFiles() {
		if _, _, err := lastVolume(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAPlausiblePromiseCostsNoMemory(t *testing.T) {
	header := gzipped(floatImage(func(f *fields) { f.Dim = [8]int16{3, 400, 400, 400} }))
	content := slices.Concat(header, make([]byte, 1<<20)) // long enough to inflate to that size
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := lastVolume(t, content)
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; err == nil || spent > 1<<20 {
		t.Errorf("allocated %d bytes, and got %v", spent, err)
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(floatImage(func(f *fields) { f.QformCode = 1 }))
	f.Add(analyzeHeader(3, func(*fields) {}))
	f.Add(wideImage(binary.BigEndian, func(f *wideFields) { f.QformCode = 1 }))
	for _, content := range badFiles() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		h, err := parseHeader(content, len(content) == headerSize)
		if err != nil {
			return
		}
		if size := h.Grid.Size(); size < 1 || size > data.MaxFeatures || h.start(h.Volumes) <= 0 {
			t.Errorf("accepted %+v", h)
		}
		if _, err := json.Marshal(h.Grid); err != nil {
			t.Errorf("a model could not store the grid: %v", err)
		}
	})
}
