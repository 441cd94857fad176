package picture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
	"regexp"
	"slices"
)

// The tags of TIFF 6.0 that decide whether the decoder returns what is stored.
const (
	subfileTag      = 254
	bitsTag         = 258
	compressionTag  = 259
	photometricTag  = 262
	fillOrderTag    = 266
	descriptionTag  = 270
	orientationTag  = 274
	samplesTag      = 277
	planarTag       = 284
	extraSamplesTag = 338
	sampleFormatTag = 339
)

// Values of the photometric tag.
const (
	whiteIsZero = iota
	blackIsZero
	rgb
	paletted
)

const (
	entrySize    = 12
	uncompressed = 1
)

var (
	faxCompressions  = []int{2, 3, 4}
	readCompressions = []int{0, uncompressed, 5, 8, 32773, 32946} // then LZW, Deflate, PackBits and the old Deflate

	// ImageJ lists only the first page of a large stack, and counts the others in its description.
	imageJStack = regexp.MustCompile(`(?s)^ImageJ=.*\nimages=([2-9]|[1-9]\d)`)

	errDirectory = errors.New("the TIFF's list of tags is damaged or cut short; make or copy the file again")
	errPages     = errors.New("this TIFF has several pages; save each sample as a file of its own, or the stack as .npy")
)

// tiffPage holds the tags of one image in a TIFF file.
type tiffPage struct {
	content []byte
	order   binary.ByteOrder
	entries []byte
	next    int64 // the offset of the next page, or 0
}

// openTIFF returns the only page of a file, thumbnails aside, or nil if the file is no TIFF.
// The decoder would read the first page of a stack and say nothing.
func openTIFF(content []byte) (*tiffPage, error) {
	const mostThumbnails = 64 // also ends a list that runs in a circle
	file := tiffPage{content: content, order: binary.LittleEndian}
	switch string(content[:min(4, len(content))]) {
	case "II*\x00":
	case "MM\x00*":
		file.order = binary.BigEndian
	case "II+\x00", "MM\x00+":
		return nil, unreadTIFF("is a BigTIFF")
	default:
		return nil, nil
	}
	first, err := file.pageAt(file.offsetAt(4))
	if err != nil {
		return nil, err
	}
	if first.isThumbnail() && first.next != 0 {
		return nil, unreadTIFF("starts with a thumbnail")
	}
	for page, n := first, 0; page.next != 0; n++ {
		if page, err = file.pageAt(page.next); err != nil {
			return nil, err
		}
		if !page.isThumbnail() || n == mostThumbnails {
			return nil, errPages
		}
	}
	return first, nil
}

// bytesAt returns nil if the file ends too soon.
func (p *tiffPage) bytesAt(offset, n int64) []byte {
	if offset+n > int64(len(p.content)) {
		return nil
	}
	return p.content[offset : offset+n]
}

func (p *tiffPage) offsetAt(offset int64) int64 {
	if b := p.bytesAt(offset, 4); b != nil {
		return int64(p.order.Uint32(b))
	}
	return 0
}

func (p *tiffPage) pageAt(offset int64) (*tiffPage, error) {
	count := p.bytesAt(offset, 2)
	if count == nil || offset == 0 {
		return nil, errDirectory
	}
	size := entrySize * int64(p.order.Uint16(count))
	entries := p.bytesAt(offset+2, size)
	if entries == nil {
		return nil, errDirectory
	}
	return &tiffPage{p.content, p.order, entries, p.offsetAt(offset + 2 + size)}, nil
}

// field returns the bytes of a tag's values, and the size of one.
func (p *tiffPage) field(tag uint16) (values []byte, size int64) {
	const short, long = 3, 4
	for entry := range slices.Chunk(p.entries, entrySize) {
		if p.order.Uint16(entry) != tag {
			continue
		}
		size = max(1, map[uint16]int64{short: 2, long: 4}[p.order.Uint16(entry[2:])])
		length := size * int64(p.order.Uint32(entry[4:]))
		if length <= 4 {
			return entry[8 : 8+length], size
		}
		return p.bytesAt(int64(p.order.Uint32(entry[8:])), length), size
	}
	return nil, 0
}

// value returns a tag's first value.
func (p *tiffPage) value(tag uint16, absent int) int {
	switch values, size := p.field(tag); {
	case len(values) == 0:
		return absent
	case size == 4:
		return int(p.order.Uint32(values))
	case size == 2:
		return int(p.order.Uint16(values))
	default:
		return int(values[0])
	}
}

func (p *tiffPage) isThumbnail() bool { return p.value(subfileTag, 0)&1 != 0 }

// leastBits is the fewest bits in which the file can store a pixel.
func (p *tiffPage) leastBits() float64 {
	const bestRatio, bestFaxRatio = 4096, 1 << 16 // a fax spends one bit on a line that repeats
	bits := max(1, float64(p.value(bitsTag, 1))*float64(p.value(samplesTag, 1)))
	switch compression := p.value(compressionTag, uncompressed); {
	case slices.Contains(faxCompressions, compression):
		return bits / bestFaxRatio
	case compression != uncompressed:
		return bits / bestRatio
	}
	return bits
}

// refuseUnread names a feature that the decoder lacks, or with which it returns other values than the stored ones.
func (p *tiffPage) refuseUnread() error {
	photometric, samples := p.value(photometricTag, whiteIsZero), p.value(samplesTag, 1)
	bits, compression := p.value(bitsTag, 1), p.value(compressionTag, uncompressed)
	switch description, _ := p.field(descriptionTag); {
	case imageJStack.Match(description):
		return errPages
	case p.value(sampleFormatTag, 1) == 2:
		return unreadTIFF("holds signed integers (SampleFormat 2)")
	case p.value(sampleFormatTag, 1) == 3:
		return unreadTIFF("holds floats (SampleFormat 3)")
	case bits != 1 && bits != 8 && bits != 16:
		return unreadTIFF("has %d bits per value (BitsPerSample)", bits)
	case slices.Contains(faxCompressions, compression):
		return unreadTIFF("is compressed as a fax (CCITT, Compression %d)", compression)
	case !slices.Contains(readCompressions, compression):
		return unreadTIFF("is compressed by another method than LZW, Deflate or PackBits (Compression %d)", compression)
	case photometric == whiteIsZero:
		return unreadTIFF("does not state that 0 is black (PhotometricInterpretation is WhiteIsZero, or missing)")
	case photometric > paletted:
		return unreadTIFF("has other colours than grey or RGB, such as CMYK or YCbCr (PhotometricInterpretation %d)", photometric)
	case samples > 1 && p.value(planarTag, 1) != 1:
		return unreadTIFF("stores each channel as a plane (PlanarConfiguration 2)")
	case photometric != rgb && samples > 1, samples > 4, samples == 4 && p.value(extraSamplesTag, 0) == 0:
		return unreadTIFF("has %d channels that are not RGB or RGBA (SamplesPerPixel)", samples)
	case p.value(fillOrderTag, 1) != 1:
		return unreadTIFF("stores the bits of each byte in reverse (FillOrder 2)")
	}
	return nil
}

func unreadTIFF(feature string, args ...any) error {
	return fmt.Errorf("this TIFF %s, which sigspace does not read; save it as a plain TIFF or PNG, "+
		`or its stored values with numpy.save("x.npy", tifffile.imread(FILE).ravel())`, fmt.Sprintf(feature, args...))
}

// refusePalette accepts only the palette that shows each value as itself. Nothing in a
// file tells a microscope's lookup table from the colours of a photograph.
func refusePalette(model color.Model) error {
	palette, _ := model.(color.Palette)
	for i, c := range palette {
		if r, g, b, _ := c.RGBA(); int(r>>8) != i || int(g>>8) != i || int(b>>8) != i {
			return errors.New("this TIFF has a palette (ColorMap), so either its stored values or their colours may be the data; " +
				"save it without one: in ImageJ, Image > Lookup Tables > Grays keeps the values, and Image > Type > RGB Color the colours")
		}
	}
	return nil
}
