// Package picture reads PNG, JPEG, TIFF and PGM files as numbers.
//
// Errors say what is wrong and what to do, and leave it to the caller to name the file.
package picture

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"slices"
	"strings"

	_ "golang.org/x/image/tiff" // registers the format
)

// Picture holds the values of a file as they are stored.
type Picture struct {
	Format string // "PNG", "JPEG", "TIFF" or "PGM"
	Shape  [3]int // width, height, and 1 channel or, if any pixel has colour, 3
	Depth  int    // 8 or 16 bits
	// White is the greatest value that a PGM allows, if that is less than Depth does; else 0.
	White int
	// Translucent is set if some pixel is not opaque. Values take no account of that.
	Translucent bool
	// Turned is set if a TIFF asks to be shown rotated or mirrored. Values take no account of that either.
	Turned bool
	Values []float32 // x fastest, top row first, then red, green and blue
}

// Decode reads the content of a file, which tells its format.
func Decode(content []byte) (*Picture, error) { return decode(content, true) }

// DecodeAgain also takes the TIFFs whose values the decoder changes. Models of
// release 0.1.0 may have learned from those, and hold checksums of the result.
func DecodeAgain(content []byte) (*Picture, error) { return decode(content, false) }

func decode(content []byte, onlyAsStored bool) (*Picture, error) {
	if bytes.HasPrefix(content, []byte("P2")) || bytes.HasPrefix(content, []byte("P5")) {
		return decodePGM(content)
	}
	page, err := openTIFF(content)
	if page != nil && onlyAsStored {
		err = page.refuseUnread()
	}
	if err != nil {
		return nil, err
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(content))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("this is not a PNG, JPEG, TIFF or PGM picture; check the file, or save it as PNG")
	} else if err != nil {
		return nil, undecodable(err)
	}
	if page != nil && onlyAsStored {
		err = refusePalette(config.ColorModel)
	}
	if err := cmp.Or(err, checkConfig(config, format, content, page)); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, undecodable(err)
	}
	p := fromImage(decoded)
	p.Format, p.Turned = strings.ToUpper(format), page != nil && page.value(orientationTag, 1) > 1
	return p, nil
}

func undecodable(err error) error {
	return fmt.Errorf("the picture is damaged or of a rare kind (%w); copy it again, or save it as PNG, or its values as .npy", err)
}

func fromImage(m image.Image) *Picture {
	box := m.Bounds()
	width, pixels := box.Dx(), box.Dx()*box.Dy()
	p := &Picture{Shape: [3]int{width, box.Dy(), 1}, Depth: 8, Values: make([]float32, pixels)}
	if grey, ok := m.(*image.Gray); ok {
		for y := range box.Dy() {
			for x, v := range grey.Pix[y*grey.Stride:][:width] {
				p.Values[y*width+x] = float32(v)
			}
		}
		return p
	}
	switch m.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		p.Depth = 16
	}
	at, shift := straightColours(m), 16-p.Depth
	for i := range pixels {
		c := at(box.Min.X+i%width, box.Min.Y+i/width)
		p.Translucent = p.Translucent || c.A != 0xffff
		if p.Shape[2] == 1 && (c.R != c.G || c.R != c.B) {
			p.Colour()
		}
		p.Values[i] = float32(c.R >> shift)
		if p.Shape[2] == 3 {
			p.Values[pixels+i], p.Values[2*pixels+i] = float32(c.G>>shift), float32(c.B>>shift)
		}
	}
	return p
}

// Colour gives a grey picture three equal channels.
func (p *Picture) Colour() {
	if p.Shape[2] == 1 {
		p.Shape[2], p.Values = 3, slices.Repeat(p.Values, 3)
	}
}

// straightColours reads pixels without multiplying them by their alpha, as the image package would.
func straightColours(m image.Image) func(x, y int) color.RGBA64 {
	widen := func(c color.NRGBA) color.RGBA64 {
		return color.RGBA64{R: 0x101 * uint16(c.R), G: 0x101 * uint16(c.G), B: 0x101 * uint16(c.B), A: 0x101 * uint16(c.A)}
	}
	switch m := m.(type) {
	case *image.NRGBA:
		return func(x, y int) color.RGBA64 { return widen(m.NRGBAAt(x, y)) }
	case *image.NRGBA64:
		return func(x, y int) color.RGBA64 { return color.RGBA64(m.NRGBA64At(x, y)) }
	case *image.Paletted:
		var palette [256]color.RGBA64
		for i, c := range m.Palette[:min(len(m.Palette), len(palette))] {
			palette[i] = widen(color.NRGBAModel.Convert(c).(color.NRGBA))
		}
		return func(x, y int) color.RGBA64 { return palette[m.ColorIndexAt(x, y)] }
	}
	return m.(image.RGBA64Image).RGBA64At
}
