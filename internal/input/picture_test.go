package input

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/geometry"
)

func enterAlbum(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, n := range []int{1, 2, 10} {
		saveBytes(t, fmt.Sprintf("my faces/%d.pgm", n), fmt.Appendf(nil, "P2 3 1 255 %d 0 0", n))
	}
	saveBytes(t, "narrow.PGM", []byte("P2 2 1 255 10 20"))
	saveBytes(t, "deep.pgm", []byte("P2 3 1 999 1 2 3"))
	saveBytes(t, "dim.pgm", []byte("P2 3 1 15 1 2 3"))
	var colour bytes.Buffer
	if err := png.Encode(&colour, &image.NRGBA{Pix: []byte{1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9, 9}, Stride: 12, Rect: image.Rect(0, 0, 3, 1)}); err != nil {
		t.Fatal(err)
	}
	saveBytes(t, "colour.png", colour.Bytes())
}

func TestPicturesComeInNaturalOrder(t *testing.T) {
	enterAlbum(t)
	const one, two, ten = "my faces/1.pgm", "my faces/2.pgm", "my faces/10.pgm"
	for _, c := range []struct {
		spec  Spec
		sheet string
		want  []float64
	}{
		{dataFiles(one, ten, two), "", []float64{1, 2, 10}},
		{dataFiles(ten, one, two), "", []float64{1, 2, 10}},
		{dataFiles(two, one, ten), "", []float64{2, 1, 10}},
		{dataFiles(one, ten, two), "id,y|2,0|10,0|1,0", []float64{2, 10, 1}},
		{Spec{}, "file,y|" + ten + ",0|" + one + ",0", []float64{10, 1}},
	} {
		set, err := Open(t.Context(), withSheet(t, c.spec, c.sheet))
		if got := openedValues(t, set, err).Col(0); !slices.Equal(got, c.want) || geometry.Of(set.Space).Describe(2) != "pixel (2, 0)" {
			t.Errorf("%v: got %v", c.spec.Data, got)
		}
	}
}

func TestPicturesShareOneFrame(t *testing.T) {
	enterAlbum(t)
	set, err := Open(t.Context(), Spec{Data: []string{"colour.png", "narrow.PGM"}, Resample: true})
	got := openedValues(t, set, err)
	if !slices.Equal(got.Data, []float64{1, 4, 7, 2, 5, 8, 3, 6, 9, 10, 15, 20, 10, 15, 20, 10, 15, 20}) ||
		!geometry.Of(set.Space).Consistent() || geometry.Of(set.Space).Describe(4) != "green of pixel (1, 0)" || len(set.Omissions) != 1 {
		t.Errorf("got %v and %q", got.Data, set.Notes)
	}
	again, err := Reopen(t.Context(), set.Origins[1:], set.Space)
	if !slices.Equal(openedValues(t, again, err).Data, got.Row(1)) {
		t.Error("read again, the values differ")
	}
	grey, err := Open(t.Context(), dataFiles("my faces/1.pgm"))
	openedValues(t, grey, err)
	for want, spec := range map[string]Spec{
		"narrow.PGM: it has 2 × 1 pixels, but colour.png has 3 × 1; give --resample": dataFiles("colour.png", "narrow.PGM"),
		"dim.pgm: its white (maxval) is 15, but that of the model is 255":            {Data: []string{"dim.pgm"}, Like: grey.Space},
		"is 255, but that of dim.pgm is 15":                                          dataFiles("dim.pgm", "my faces/1.pgm"),
		"deep.pgm: it has 16 bits":                                                   {Data: []string{"deep.pgm"}, Like: grey.Space},
		"colour.png: it has colour":                                                  {Data: []string{"colour.png"}, Like: grey.Space},
	} {
		if _, err := Open(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// BenchmarkImageReaders reads 8 files of a usual size, and of ten times it.
func BenchmarkImageReaders(b *testing.B) {
	scan := func(shift float64) func(io.Writer, *image.Gray) error {
		return func(w io.Writer, m *image.Gray) error {
			volume := make([]float32, len(m.Pix))
			for i, v := range m.Pix {
				volume[i] = float32(v)
			}
			grid := data.NewGrid([3]int{64, 64, len(volume) / 4096}, rightward.Affine)
			grid.Affine[0][3] += shift
			shift *= 1.1
			return nifti.Write(w, grid, volume)
		}
	}
	for name, write := range map[string]func(io.Writer, *image.Gray) error{
		"exact.nii": scan(0), "resampled.nii": scan(0.5),
		"grey.png":  func(w io.Writer, m *image.Gray) error { return png.Encode(w, m) },
		"grey.jpg":  func(w io.Writer, m *image.Gray) error { return jpeg.Encode(w, m, nil) },
		"grey.tiff": func(w io.Writer, m *image.Gray) error { return tiff.Encode(w, m, nil) },
		"grey.pgm": func(w io.Writer, m *image.Gray) error {
			_, err := fmt.Fprintf(w, "P5 512 %d 255\n%s", m.Rect.Dy(), m.Pix)
			return err
		},
	} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", name, times), func(b *testing.B) { benchmarkReader(b, name, 512*times, write) })
		}
	}
}

func benchmarkReader(b *testing.B, name string, height int, write func(io.Writer, *image.Gray) error) {
	b.Chdir(b.TempDir())
	m, spec := image.NewGray(image.Rect(0, 0, 512, height)), Spec{Resample: true}
	for i := range m.Pix {
		m.Pix[i] = byte(1 + i*i%251)
	}
	for i := range 8 {
		var content bytes.Buffer
		if err := write(&content, m); err != nil {
			b.Fatal(err)
		}
		spec.Data = append(spec.Data, fmt.Sprint(i, name))
		saveBytes(b, spec.Data[i], content.Bytes())
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Open(b.Context(), spec); err != nil {
			b.Fatal(err)
		}
	}
}
