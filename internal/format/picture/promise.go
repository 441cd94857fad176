package picture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"

	"example.org/sigspace/data"
)

// checkConfig refuses a header before a decoder allocates memory on its word.
func checkConfig(config image.Config, format string, content []byte) error {
	channels := 3
	if config.ColorModel == color.GrayModel || config.ColorModel == color.Gray16Model {
		channels = 1
	}
	bits := 1.0 / 64 // JPEG spends a bit or more on each block of 8 × 8
	switch format {
	case "png":
		bits = leastPNGBits(content)
	case "tiff":
		var err error
		if bits, err = leastTIFFBits(content); err != nil {
			return err
		}
	}
	return checkPromise(config.Width, config.Height, channels, bits, len(content))
}

// checkPromise takes the fewest bits in which the format can store a pixel, and the bytes at hand.
func checkPromise(width, height, channels int, bits float64, size int) error {
	pixels := float64(width) * float64(height)
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("header: the picture has %d × %d pixels; check the file", width, height)
	case pixels*float64(channels) > data.MaxFeatures:
		return fmt.Errorf("header: %d × %d pixels are past the limit of %d features; check the file, or crop or shrink it", width, height, data.MaxFeatures)
	case pixels*bits > 8*float64(size):
		return fmt.Errorf("the header promises %d × %d pixels, more than the file can hold; it was cut short, so make or copy it again", width, height)
	}
	return nil
}

func leastPNGBits(content []byte) float64 {
	const depthAt, typeAt, bestDeflate = 24, 25, 1032
	channels := map[byte]float64{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
	return float64(content[depthAt]) * channels[content[typeAt]] / bestDeflate
}

// leastTIFFBits also refuses a stack, of which the decoder would read the first page and say nothing.
func leastTIFFBits(content []byte) (float64, error) {
	const (
		entrySize              = 12
		bitsTag, packingTag    = 258, 259
		unpacked, fax3, fax4   = 1, 3, 4
		bestRatio, bestFaxRate = 4096, 1 << 16 // a fax spends one bit on a line that repeats
	)
	var order binary.ByteOrder = binary.LittleEndian
	if content[0] == 'M' {
		order = binary.BigEndian
	}
	directory := content[order.Uint32(content[4:]):] // the decoder has read its entries
	end := 2 + entrySize*int(order.Uint16(directory))
	if len(directory) >= end+4 && order.Uint32(directory[end:]) != 0 {
		return 0, errors.New("this TIFF has several pages; save each sample as a file of its own, or the stack as .npy")
	}
	bits, ratio := 1.0, 1.0
	for at := 2; at < end; at += entrySize {
		tag, count, value := order.Uint16(directory[at:]), order.Uint32(directory[at+4:]), order.Uint16(directory[at+8:])
		switch {
		case tag == bitsTag && count > 1:
			bits = 8 * float64(count)
		case tag == bitsTag:
			bits = max(1, float64(value))
		case tag == packingTag && (value == fax3 || value == fax4):
			ratio = bestFaxRate
		case tag == packingTag && value != unpacked:
			ratio = bestRatio
		}
	}
	return bits / ratio, nil
}
