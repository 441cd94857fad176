package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
)

func encoded(format string, m image.Image) []byte {
	var b bytes.Buffer
	switch format {
	case "png":
		_ = png.Encode(&b, m)
	case "tiff":
		_ = tiff.Encode(&b, m, nil)
	default:
		_ = jpeg.Encode(&b, m, &jpeg.Options{Quality: 100})
	}
	return b.Bytes()
}

var (
	column = image.Rect(0, 0, 1, 2)
	grey   = &image.Gray{Pix: []byte{10, 10}, Stride: 1, Rect: column}
	deep   = &image.Gray16{Pix: []byte{1, 2, 3, 4}, Stride: 2, Rect: column}
)

func TestValuesAreAsStored(t *testing.T) {
	translucent := &image.NRGBA{Pix: []byte{7, 7, 7, 0, 1, 2, 3, 100}, Stride: 4, Rect: column}
	for i, c := range []struct {
		content []byte
		depth   int
		want    []float32
	}{
		{[]byte("P5 1 2 255\n\n#"), 8, []float32{'\n', '#'}},
		{[]byte("P5\r\n# made here\r\n1 2\r\n255\r\nab"), 8, []float32{'a', 'b'}},
		{[]byte("P5 1 2 4095\n\x01\x02\x03\x04"), 16, []float32{258, 772}},
		{[]byte("P2 1 2 999 # white\n0\n999"), 16, []float32{0, 999}},
		{encoded("jpeg", grey), 8, []float32{10, 10}},
		{encoded("png", deep), 16, []float32{258, 772}},
		{encoded("tiff", deep), 16, []float32{258, 772}},
		{encoded("png", translucent), 8, []float32{7, 1, 7, 2, 7, 3}},
		{encoded("tiff", translucent), 8, []float32{7, 1, 7, 2, 7, 3}},
		{encoded("png", &image.RGBA{Pix: []byte{7, 7, 7, 255, 9, 9, 9, 255}, Stride: 4, Rect: column}), 8, []float32{7, 9}},
		{encoded("png", &image.Paletted{Pix: []byte{1, 0}, Stride: 1, Rect: column, Palette: color.Palette{color.NRGBA{5, 5, 5, 0}, color.White}}), 8, []float32{255, 5}},
	} {
		p, err := Decode(c.content)
		if err != nil || p.Depth != c.depth || p.Shape != [3]int{1, 2, len(c.want) / 2} || !slices.Equal(p.Values, c.want) {
			t.Errorf("case %d: got %+v, %v", i, p, err)
		}
	}
}

func squarePNG(side uint32) []byte {
	b := encoded("png", grey)
	binary.BigEndian.PutUint32(b[16:], side)
	binary.BigEndian.PutUint32(b[20:], side)
	binary.BigEndian.PutUint32(b[29:], crc32.ChecksumIEEE(b[12:29]))
	return b
}

func badFiles() map[string][]byte {
	return map[string][]byte{
		"not a PNG":         []byte("id,y"),
		"past the limit":    squarePNG(20000),
		"promises 5000":     squarePNG(5000),
		"promises 9000":     []byte("P2 9000 9000 255 1"),
		"damaged or of":     squarePNG(9),
		"several pages":     tiffOf(nil, nil),
		"lacks a width":     []byte("P5 1 2"),
		"has 0 × 2":         []byte("P5 0 2 255\n"),
		"pixel (0, 1)":      []byte("P2 1 2 9 1 10"),
		"follows the last ": []byte("P5 1 1 255\naP5 1 1 255\nb"),
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	for want, content := range badFiles() {
		if _, err := Decode(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("P5 1 2 300#\r\n\x01\x02\x00\x04"))
	f.Add(encoded("tiff", deep))
	f.Add(encoded("jpeg", grey))
	f.Add(tiffOf(tags{orientationTag: {4}}, tags{subfileTag: {1}}))
	f.Add(tiffOf(withPalette(0)))
	for _, content := range badFiles() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if p, err := Decode(content); err == nil && (len(p.Values) == 0 || len(p.Values) != p.Shape[0]*p.Shape[1]*p.Shape[2]) {
			t.Errorf("%d values for %v", len(p.Values), p.Shape)
		}
	})
}
