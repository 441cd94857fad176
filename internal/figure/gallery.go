package figure

import (
	"html/template"

	"example.org/sigspace/data"
)

// mostPixels is the most that a side of a picture is drawn with.
const mostPixels = 320

// Gallery shows maps as pictures, over the mean picture.
type Gallery struct {
	Space *data.Space
	Mean  []float64
	Maps  []Map
	Label func(feature int) string // of a peak, if the maps have any
}

// pictureLayout is what gallery.js reads.
type pictureLayout struct {
	Shape    [3]int `json:"shape"`
	Merged   int    `json:"merged"`
	Underlay []byte `json:"underlay"`
}

// Merged is the number of pixels that a drawn one stands for, along each side.
func (g Gallery) Merged() int {
	return (max(g.Space.Grid.Shape[0], g.Space.Grid.Shape[1]) + mostPixels - 1) / mostPixels
}

func (g Gallery) markup(bool) template.HTML {
	k, shape, grey := g.Merged(), g.Space.Grid.Shape, greyScale(g.Mean)
	drawn := data.Grid{Shape: [3]int{(shape[0] + k - 1) / k, (shape[1] + k - 1) / k, shape[2]}}
	pixels, underlay := cells{count: drawn.Size(), of: make([]int32, len(g.Mean))}, make([]byte, drawn.Size())
	for j, offset := range g.Space.Voxels {
		at := g.Space.Grid.Place(int(offset))
		cell := at[0]/k + drawn.Shape[0]*(at[1]/k+drawn.Shape[1]*at[2])
		pixels.of[j], underlay[cell] = int32(cell), grey(g.Mean[j])
	}
	drawing := mapDrawing{class: "gallery", layout: pictureLayout{drawn.Shape, k, gzipped(underlay)}, thing: "pixel", maps: g.Maps, cells: pixels}
	if g.Maps[0].Peaks != nil {
		drawing.headings, drawing.where = []string{"Peak"}, func(feature int) []string { return []string{g.Label(feature)} }
	}
	return drawing.markup()
}
