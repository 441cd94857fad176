package figure

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"slices"

	"example.org/sigspace/data"
)

// WritePNG draws the maps of a picture side by side, and likewise the channels of each. A map runs from blue through white
// at 0 to red, scaled by its own largest magnitude. P-values run from yellow at 1 to green. What has no value is grey.
func WritePNG(w io.Writer, space *data.Space, maps data.Maps) error {
	const greenestP = 0.001
	const gap = 4 // pixels between channels; maps are twice as far apart
	width, height, channels := space.Grid.Shape[0], space.Grid.Shape[1], space.Grid.Shape[2]
	stride := channels*(width+gap) + gap
	canvas := image.NewRGBA(image.Rect(0, 0, maps.Values.Rows*stride-2*gap, height))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	for i := range maps.Values.Rows {
		m := Map{Values: maps.Values.Row(i)}
		largest := max(slices.Max(m.strengths(false)), math.SmallestNonzeroFloat64)
		colour := func(v float64) color.NRGBA { return diverging(v / largest) }
		if maps.Background == 1 {
			colour = func(p float64) color.NRGBA { return sequential(math.Log10(p) / math.Log10(greenestP)) }
		}
		for feature, v := range m.Values {
			if at := space.Grid.Place(int(space.Voxels[feature])); data.Finite(v) {
				canvas.SetRGBA(i*stride+at[2]*(width+gap)+at[0], at[1], color.RGBA(colour(v)))
			}
		}
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return encoder.Encode(w, canvas)
}
