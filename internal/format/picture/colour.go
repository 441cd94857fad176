package picture

import (
	"image/color"
	"math"
)

// Diverging colours a value from −1 to 1: blue, white and red, on Brewer's scale
// for colour-blind readers.
func Diverging(v float64) color.RGBA {
	stops := [][3]float64{{33, 102, 172}, {103, 169, 207}, {209, 229, 240}, {255, 255, 255}, {253, 219, 199}, {239, 138, 98}, {178, 24, 43}}
	at := 3 * (1 + max(-1, min(v, 1)))
	below := min(int(at), len(stops)-2)
	mix := func(channel int) uint8 {
		return uint8(math.Round(stops[below][channel] + (at-float64(below))*(stops[below+1][channel]-stops[below][channel])))
	}
	return color.RGBA{R: mix(0), G: mix(1), B: mix(2), A: 255}
}
