package geometry

import (
	"fmt"
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// pictureSpace is an image whose third axis holds the channels.
type pictureSpace struct{ imageSpace }

var channelNames = [...]string{"red", "green", "blue"}

func (pictureSpace) Name() string { return "a picture" }

func (s pictureSpace) Consistent() bool {
	return s.imageSpace.Consistent() && (s.Grid.Shape[2] == 1 || s.Grid.Shape[2] == len(channelNames))
}

func (s pictureSpace) Describe(feature int) string {
	at := s.Grid.Place(int(s.Voxels[feature]))
	if s.Grid.Shape[2] > 1 {
		return fmt.Sprintf("%s of pixel (%d, %d)", channelNames[at[2]], at[0], at[1])
	}
	return fmt.Sprintf("pixel (%d, %d)", at[0], at[1])
}

func (s pictureSpace) Label(feature int) string { return s.Describe(feature) }

// MapFiles include an array, since a PNG only draws the values.
func (s pictureSpace) MapFiles() []MapFile {
	draw := func(w io.Writer, maps data.Maps) error { return figure.WritePNG(w, s.Space, maps) }
	return []MapFile{mapFile(s.Space, ".png", draw), mapFile(s.Space, ".npy", writeNPY)}
}

func (s pictureSpace) Figures(mean []float64, maps []figure.Map, _ *data.Matrix) []figure.Figure {
	gallery, caption := figure.Gallery{Space: s.Space, Mean: mean, Maps: maps, Label: s.Label}, "The mean picture shows through where a map is hidden or 0."
	if k := gallery.Merged(); k > 1 {
		caption += fmt.Sprintf(" A drawn pixel stands for %d × %[1]d, and shows the strongest of them.", k)
	}
	return []figure.Figure{figure.NewFigure("Maps as pictures", caption, gallery).Widened()}
}
