package nifti

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func wideImage(order binary.ByteOrder, edit func(*wideFields)) []byte {
	f := wideFields{Size: nifti2Size, Magic: singleMagic2, LineEnds: lineEnds, Datatype: float32Code, Dim: [8]int64{3, 3, 1, 1}}
	edit(&f)
	b, _ := binary.Append(nil, order, f)
	b, _ = binary.Append(append(b, 0, 0, 0, 0), order, []float32{1, 2, 3})
	return b
}

func TestNifti2(t *testing.T) {
	if binary.Size(fields{}) != headerSize || binary.Size(wideFields{}) != nifti2Size {
		t.Fatal("the headers have the wrong size")
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		plain := wideImage(order, func(f *wideFields) { f.Slope, f.Intercept = 2, 0.1 })
		for _, content := range [][]byte{plain, gzipped(plain)} {
			if h, got, err := lastVolume(t, content); err != nil || h.Format != NIfTI2 || !slices.Equal(got, []float64{2.1, 4.1, 6.1}) {
				t.Errorf("%v: got %v, %v", order, got, err)
			}
		}
	}
	long := data.NewGrid([3]int{40000, 1, 1}, [3][4]float64{{2}, {0, 2}, {0, 0, 2}})
	var written bytes.Buffer
	if err := Write(&written, long, make([]float32, 40000)); err != nil {
		t.Fatal(err)
	}
	if h, _, err := lastVolume(t, written.Bytes()); err != nil || h.Grid != *long {
		t.Errorf("too long for NIfTI-1: got %v, %v", h, err)
	}
}

func saveFiles(t *testing.T, files map[string][]byte) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEitherHalfOfAPair(t *testing.T) {
	header := image(binary.LittleEndian, 2, []byte{}, func(f *fields) { f.Magic, f.VoxOffset = pairMagic, 0 })
	wide := wideImage(binary.BigEndian, func(f *wideFields) { f.Magic, f.Datatype = pairMagic2, 2 })[:nifti2Size]
	voxels := []byte{0x1f, 0x8b, 8} // as gzip starts
	files := map[string][]byte{
		"a.hdr": header, "a.img": voxels, "B.HDR": wide, "B.IMG": voxels, "c.hdr.gz": gzipped(header), "c.img.gz": gzipped(voxels),
		"d.Hdr": header, "d.Img.GZ": gzipped(voxels),
	}
	saveFiles(t, files)
	for name := range files {
		if _, got, err := lastVolumeOf(t, name); err != nil || !slices.Equal(got, []float64{0x1f, 0x8b, 8}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func analyzeHeader(origin byte, edit func(*fields)) []byte {
	b := image(binary.LittleEndian, 2, []byte{}, func(f *fields) {
		f.Magic, f.VoxOffset, f.Pixdim = [4]byte{}, 0, [8]float32{0, 2, 3, 4}
		edit(f)
	})
	b[253], b[255], b[257] = origin, origin/3, origin/3
	return b[:headerSize]
}

func TestAnalyzeFollowsSPM(t *testing.T) {
	for _, c := range []struct {
		header      []byte
		shift, last float64
	}{
		{analyzeHeader(0, func(*fields) {}), 2, 3},
		{analyzeHeader(3, func(f *fields) { f.Slope, f.Intercept = 2, nan }), 4, 6},
		{analyzeHeader(90, func(f *fields) { f.GlMin, f.GlMax, f.CalMin, f.CalMax = 1, 5, 10, 12 }), 2, 11},
	} {
		saveFiles(t, map[string][]byte{"a.hdr": c.header, "a.img": {1, 2, 3}})
		h, got, err := lastVolumeOf(t, "a.img")
		if err != nil || got[2] != c.last || h.Grid.Affine != [3][4]float64{{-2, 0, 0, c.shift}, {0, 3}, {0, 0, 4}} {
			t.Errorf("got %v, %v, %v", h, got, err)
		}
	}
}

// level4 is a MAT-file of level 4 with one 4 × 4 matrix, whose x axis has the given step.
func level4(name string, step float64) []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, []int32{0, 4, 4, 0, int32(len(name) + 1)})
	b, _ = binary.Append(append(b, name+"\x00"...), binary.LittleEndian, []float64{step, 0, 0, 0, 1, 3, 0, 0, 0, 0, 4, 0, 10, 20, 30, 1})
	return b
}

func TestSPMsMatFilePlacesAnAnalyzeImage(t *testing.T) {
	for _, c := range []struct {
		sidecar []byte
		x       [4]float64
	}{
		{level4("mat", 2), [4]float64{2, 1, 0, 13}},
		{level4("M", 2), [4]float64{-2, -1, 0, -13}},
		{append(level4("M", 2), level4("mat", 5)...), [4]float64{5, 1, 0, 16}},
	} {
		saveFiles(t, map[string][]byte{"a.hdr": analyzeHeader(0, func(*fields) {}), "a.img": {1, 2, 3}, "a.mat": c.sidecar})
		h, got, err := lastVolumeOf(t, "a.hdr")
		if err != nil || got[2] != 3 || h.Grid.Affine != [3][4]float64{c.x, {0, 3, 0, 23}, {0, 0, 4, 34}} {
			t.Errorf("got %v, %v, %v", h, got, err)
		}
	}
	saveFiles(t, map[string][]byte{"a.hdr": analyzeHeader(0, func(*fields) {}), "a.img": {1, 2, 3}, "a.mat": level4("other", 2)})
	if _, _, err := lastVolumeOf(t, "a.hdr"); !errors.Is(err, errSidecar) {
		t.Errorf("with no affine: got %v", err)
	}
}

func TestBadPairsAreExplained(t *testing.T) {
	header := analyzeHeader(0, func(*fields) {})
	saveFiles(t, map[string][]byte{"a.hdr": header, "b.img": {1}, "c.hdr": header, "c.img": {1}, "d.hdr": header, "d.img": {1, 2, 3}, "d.mat": {1}})
	for name, want := range map[string]string{"a.hdr": "a.img, with its voxels, is missing", "b.img": "b.hdr", "c.hdr": "cut short", "d.hdr": "d.mat"} {
		if _, _, err := lastVolumeOf(t, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", name, want, err)
		}
	}
}
