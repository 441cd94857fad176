package picture

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"example.org/sigspace/data"
)

// gap is the number of pixels between channels; maps are twice as far apart.
const gap = 4

// WriteMaps draws maps × features side by side as a PNG, and likewise the channels
// of each. A map runs from blue through white at 0 to red, scaled by its own
// largest magnitude. What has no value is grey.
func WriteMaps(w io.Writer, space *data.Space, maps *data.Matrix) error {
	width, height, channels := space.Grid.Shape[0], space.Grid.Shape[1], space.Grid.Shape[2]
	stride := channels*(width+gap) + gap
	canvas := image.NewRGBA(image.Rect(0, 0, maps.Rows*stride-2*gap, height))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	for i := range maps.Rows {
		largest := math.SmallestNonzeroFloat64
		for _, v := range maps.Row(i) {
			if data.Finite(v) {
				largest = max(largest, math.Abs(v))
			}
		}
		for feature, v := range maps.Row(i) {
			if at := space.Grid.Place(int(space.Voxels[feature])); data.Finite(v) {
				canvas.SetRGBA(i*stride+at[2]*(width+gap)+at[0], at[1], Diverging(v/largest))
			}
		}
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return encoder.Encode(w, canvas)
}
