package picture

import (
	"fmt"
	"image"
	"image/color"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/gunzip"
)

// checkConfig refuses a header before a decoder allocates memory on its word.
func checkConfig(config image.Config, format string, content []byte, page *tiffPage) error {
	channels := 3
	if config.ColorModel == color.GrayModel || config.ColorModel == color.Gray16Model {
		channels = 1
	}
	bits := 1.0 / 64 // JPEG spends a bit or more on each block of 8 × 8
	switch format {
	case "png":
		bits = leastPNGBits(content)
	case "tiff":
		bits = page.leastBits()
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
	const depthAt, typeAt = 24, 25
	channels := map[byte]float64{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
	return float64(content[depthAt]) * channels[content[typeAt]] / gunzip.BestRatio
}
