package figure

import (
	"html/template"
	"math"
	"slices"
	"strconv"

	"example.org/sigspace/data"
)

// Viewer shows brain maps in three planes over the mean image, with the
// subject's left on the left if the space has an orientation.
type Viewer struct {
	Space     *data.Space
	Mean      []float64
	Maps      []Map
	FindPeaks PeakFinder
	Position  func(feature int) [3]float64 // in the world, in millimetres
}

// volumeLayout is what viewer.js reads.
type volumeLayout struct {
	box
	Oriented bool   `json:"oriented"`
	Underlay []byte `json:"underlay"`
}

func (v Viewer) markup(bool) template.HTML {
	b, grey := newBox(v.Space), greyScale(v.Mean)
	underlay, featureAt := make([]byte, b.size()), slices.Repeat([]int32{-1}, b.size())
	for j, offset := range b.offsets {
		underlay[offset], featureAt[offset] = max(1, grey(v.Mean[j])), int32(j)
	}
	return mapDrawing{
		class: "viewer", layout: volumeLayout{b, v.Space.Grid.Oriented(), gzipped(underlay)}, thing: "voxel", maps: v.Maps,
		cells:       cellsOf(slices.DeleteFunc(featureAt, func(j int32) bool { return j < 0 })),
		overAnatomy: true, findPeaks: v.FindPeaks, headings: []string{"Peak x (mm)", "y", "z"},
		where: func(feature int) (texts []string) {
			for _, mm := range v.Position(feature) {
				texts = append(texts, strconv.FormatFloat(math.Floor(10*mm+0.5)/10, 'f', -1, 64))
			}
			return texts
		},
	}.markup()
}
