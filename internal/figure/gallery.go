package figure

import (
	"html/template"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"example.org/sigspace/data"
)

// Gallery shows maps as pictures, after the mean picture.
type Gallery struct {
	Space *data.Space
	Mean  []float64
	Maps  []Map
}

func (g Gallery) markup(bool) template.HTML {
	const gap, most = 12.0, 6
	shape := g.Space.Grid.Shape
	columns := max(3, min(most, 1+len(g.Maps)))
	width := (fullWidth+gap)/float64(columns) - gap
	height := width * float64(shape[1]*shape[2]) / float64(shape[0]) // channels are stacked
	if height > 360 {
		width, height = width*360/height, 360
	}
	var d drawing
	bottom := float64(len(g.Maps)/columns+1) * (height + 26)
	d.open(fullWidth, bottom+36)
	tile := func(i int, name string, values []float64, colour func(float64) color.NRGBA) {
		x, y := float64(i%columns)*(width+gap), float64(i/columns)*(height+26)
		d.image("", x, y, width, height, g.picture(values, colour))
		d.text(x+width/2, y+height+15, "middle", Shorten(name, 22))
	}
	grey := greyScale(g.Mean)
	tile(0, "mean", g.Mean, func(v float64) color.NRGBA { return color.NRGBA{grey(v), grey(v), grey(v), 255} })
	for i, m := range g.Maps {
		largest := largestSize(m.Values)
		tile(1+i, m.Name, m.Values, func(v float64) color.NRGBA { return diverging(v / max(largest, math.SmallestNonzeroFloat64)) })
	}
	d.colourBar(fullWidth/2, bottom+4, "−largest", "+largest")
	return d.close()
}

// picture takes every so many pixels of a large picture.
func (g Gallery) picture(values []float64, colour func(float64) color.NRGBA) image.Image {
	width, height := g.Space.Grid.Shape[0], g.Space.Grid.Shape[1]*g.Space.Grid.Shape[2]
	step := 1 + max(width, height)/320
	pixels := image.NewNRGBA(image.Rect(0, 0, (width+step-1)/step, (height+step-1)/step))
	for j, offset := range g.Space.Voxels {
		if x, y := int(offset)%width, int(offset)/width; x%step == 0 && y%step == 0 && data.Finite(values[j]) {
			pixels.SetNRGBA(x/step, y/step, colour(values[j]))
		}
	}
	return pixels
}

// WritePNG draws the maps of a picture side by side, and likewise the channels
// of each. A map runs from blue through white at 0 to red, scaled by its own
// largest magnitude. What has no value is grey.
func WritePNG(w io.Writer, space *data.Space, maps *data.Matrix) error {
	const gap = 4 // pixels between channels; maps are twice as far apart
	width, height, channels := space.Grid.Shape[0], space.Grid.Shape[1], space.Grid.Shape[2]
	stride := channels*(width+gap) + gap
	canvas := image.NewRGBA(image.Rect(0, 0, maps.Rows*stride-2*gap, height))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	for i := range maps.Rows {
		largest := max(largestSize(maps.Row(i)), math.SmallestNonzeroFloat64)
		for feature, v := range maps.Row(i) {
			if at := space.Grid.Place(int(space.Voxels[feature])); data.Finite(v) {
				canvas.SetRGBA(i*stride+at[2]*(width+gap)+at[0], at[1], color.RGBA(diverging(v/largest)))
			}
		}
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return encoder.Encode(w, canvas)
}
