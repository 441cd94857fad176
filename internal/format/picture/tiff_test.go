package picture

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"
)

type tags map[uint16][]uint16

// tiffOf writes pages of two grey pixels, 3 and 200, with further or other tags.
func tiffOf(pages ...tags) []byte {
	order := binary.BigEndian
	file := []byte("MM\x00*\x00\x00\x00\x00\x03\xc8")
	link := 4
	for _, edits := range pages {
		page := tags{256: {2}, 257: {1}, bitsTag: {8}, photometricTag: {blackIsZero}, 273: {8}, 279: {2}}
		maps.Copy(page, edits)
		directory := order.AppendUint16(nil, uint16(len(page)))
		for _, tag := range slices.Sorted(maps.Keys(page)) {
			values, _ := binary.Append(nil, order, page[tag])
			if len(values) > 4 {
				file, values = append(file, values...), order.AppendUint32(nil, uint32(len(file)))
			}
			directory, _ = binary.Append(directory, order, []uint16{tag, 3, 0, uint16(len(page[tag]))})
			directory = append(directory, append(values, 0, 0)[:4]...)
		}
		order.PutUint32(file[link:], uint32(len(file)))
		file, link = slices.Concat(file, directory, make([]byte, 4)), len(file)+len(directory)
	}
	return file
}

// withPalette shows each value as itself, but for red, which is scaled.
func withPalette(red uint16) tags {
	colours := make([]uint16, 3*256)
	for i := range uint16(256) {
		colours[i], colours[256+i], colours[512+i] = red*i<<8, i<<8, i<<8
	}
	return tags{photometricTag: {paletted}, 320: colours}
}

func TestTIFFGivesItsStoredValues(t *testing.T) {
	for name, content := range map[string][]byte{
		"plain":        tiffOf(nil),
		"turned":       tiffOf(tags{orientationTag: {4}}),
		"thumbnail":    tiffOf(nil, tags{subfileTag: {1}}),
		"one plane":    tiffOf(tags{planarTag: {2}}),
		"grey palette": tiffOf(withPalette(1)),
	} {
		if p, err := Decode(content); err != nil || !slices.Equal(p.Values, []float32{3, 200}) || p.Turned != (name == "turned") {
			t.Errorf("%s: got %+v, %v", name, p, err)
		}
	}
}

func TestOtherTIFFsAreRefusedByFeature(t *testing.T) {
	var description []uint16
	for pair := range slices.Chunk([]byte("ImageJ=1.54\nimages=12\n"), 2) {
		description = append(description, binary.BigEndian.Uint16(pair))
	}
	for want, content := range map[string][]byte{
		"palette":             tiffOf(withPalette(0)),
		"WhiteIsZero":         tiffOf(tags{photometricTag: {whiteIsZero}}),
		"CMYK":                tiffOf(tags{photometricTag: {5}}),
		"CCITT":               tiffOf(tags{compressionTag: {4}, bitsTag: {1}}),
		"Compression 7":       tiffOf(tags{compressionTag: {7}}),
		"FillOrder":           tiffOf(tags{fillOrderTag: {2}}),
		"PlanarConfiguration": tiffOf(tags{photometricTag: {rgb}, samplesTag: {3}, planarTag: {2}}),
		"2 channels":          tiffOf(tags{samplesTag: {2}}),
		"signed":              tiffOf(tags{sampleFormatTag: {2}}),
		"floats":              tiffOf(tags{sampleFormatTag: {3}, bitsTag: {32}}),
		"12 bits":             tiffOf(tags{bitsTag: {12}}),
		"BigTIFF":             []byte("II+\x00\x08\x00\x00\x00"),
		"with a thumbnail":    tiffOf(tags{subfileTag: {1}}, nil),
		"several pages":       tiffOf(nil, tags{subfileTag: {1}}, nil),
		"the stack":           tiffOf(tags{descriptionTag: description}),
		"cut short":           tiffOf(nil)[:20],
	} {
		if _, err := Decode(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestOldModelsFindTheValuesThatTheyLearnedFrom(t *testing.T) {
	for _, c := range []struct {
		page tags
		want []float32
	}{
		{tags{photometricTag: {whiteIsZero}}, []float32{252, 55}},
		{withPalette(0), []float32{0, 0, 3, 200, 3, 200}},
	} {
		if p, err := DecodeAgain(tiffOf(c.page)); err != nil || !slices.Equal(p.Values, c.want) {
			t.Errorf("got %+v, %v", p, err)
		}
	}
}
