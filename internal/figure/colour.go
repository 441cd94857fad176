package figure

import (
	"image/color"
	"math"

	"example.org/sigspace/data"
)

const (
	ink   = "#1f2933"
	quiet = "#5c6770"
	faint = "#e6eaed"
)

// Colour is one of the colours of series.
type Colour int

// The colours with a meaning. Those from 0 up, which tell classes apart, are
// Okabe and Ito's, chosen for colour-blind readers.
const (
	Blue   Colour = 0
	Orange Colour = 1
	Grey   Colour = -1
	Black  Colour = -2
)

// Colours is the number of classes that colour alone tells apart.
const Colours = 8

func (c Colour) String() string {
	palette := []string{ink, "#9aa5ad", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e6a000", "#56b4e9", "#6b4c2a", "#4b4b4b"}
	return palette[2+int(c)%Colours]
}

// diverging colours a value from −1 to 1: blue, white and red, on Brewer's scale
// for colour-blind readers.
func diverging(v float64) color.NRGBA {
	return between([][3]float64{{33, 102, 172}, {103, 169, 207}, {209, 229, 240}, {255, 255, 255}, {253, 219, 199}, {239, 138, 98}, {178, 24, 43}}, (1+v)/2)
}

// sequential colours a value from 0 to 1 from yellow to green, on another of his scales. It has no red or blue, which would suggest a sign.
func sequential(v float64) color.NRGBA {
	return between([][3]float64{{255, 255, 204}, {194, 230, 153}, {120, 198, 121}, {49, 163, 84}, {0, 104, 55}}, v)
}

// between mixes the colour that lies at a share of the way through some stops.
func between(stops [][3]float64, share float64) color.NRGBA {
	at := float64(len(stops)-1) * max(0, min(share, 1))
	below := min(int(at), len(stops)-2)
	mix := func(channel int) uint8 {
		return uint8(math.Round(stops[below][channel] + (at-float64(below))*(stops[below+1][channel]-stops[below][channel])))
	}
	return color.NRGBA{R: mix(0), G: mix(1), B: mix(2), A: 255}
}

// greyScale spreads the finite values from dark to light grey, so that they stand
// out from a black background and under a map's colours.
func greyScale(values []float64) func(float64) uint8 {
	span := Axis{}.fit(values)
	span.from, span.to = 25, 215
	return func(v float64) uint8 {
		if !data.Finite(v) {
			return 0
		}
		return uint8(span.place(v))
	}
}
