package figure

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"example.org/sigspace/data"
)

func TestMapsStandSideBySide(t *testing.T) {
	space := &data.Space{Grid: data.NewPictureGrid([3]int{1, 1, 3}), Voxels: []int32{0, 1, 2}}
	var b bytes.Buffer
	if err := WritePNG(&b, space, data.Maps{Values: &data.Matrix{Rows: 2, Cols: 3, Stride: 3, Data: []float64{-4, 0, 2, 0, 0, 1}}}); err != nil {
		t.Fatal(err)
	}
	m, err := png.Decode(&b)
	if err != nil || m.Bounds().Dx() != 30 {
		t.Fatalf("got %v, %v", m, err)
	}
	for x, want := range map[int]color.RGBA{0: {33, 102, 172, 255}, 1: {128, 128, 128, 255}, 5: {255, 255, 255, 255}, 10: {246, 179, 149, 255}, 29: {178, 24, 43, 255}} {
		if m.At(x, 0) != want {
			t.Errorf("at %d: got %v", x, m.At(x, 0))
		}
	}
}
