package figure

import (
	"bytes"
	"strings"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

// box is the part of a grid that holds features, with its axes turned to run
// towards the right, the front and the top, whichever way they are stored.
type box struct {
	Shape   [3]int        `json:"shape"`
	Affine  [3][4]float64 `json:"affine"`
	Spacing [3]float64    `json:"spacing"`
	offsets []int32       // of each feature in the box
}

func newBox(space *data.Space) box {
	grid := space.Grid
	low, high := grid.Shape, [3]int{}
	for _, voxel := range space.Voxels {
		for axis, i := range grid.Place(int(voxel)) {
			low[axis], high[axis] = min(low[axis], i), max(high[axis], i)
		}
	}
	var b box
	var target, start, sign [3]int // of each stored axis
	for axis, letter := range grid.Orientation() {
		side := strings.IndexRune("RLAPSI", letter)
		target[axis], start[axis], sign[axis] = side/2, low[axis], 1
		if side%2 == 1 {
			start[axis], sign[axis] = high[axis], -1
		}
		b.Shape[side/2], b.Spacing[side/2] = high[axis]-low[axis]+1, grid.Spacing(axis)
	}
	_, millimetres := nifti.Unit(grid)
	for row := range 3 {
		b.Affine[row][3] = millimetres * grid.Affine[row][3]
		for axis := range 3 {
			b.Affine[row][target[axis]] = millimetres * float64(sign[axis]) * grid.Affine[row][axis]
			b.Affine[row][3] += millimetres * float64(start[axis]) * grid.Affine[row][axis]
		}
	}
	strides := [3]int{1, b.Shape[0], b.Shape[0] * b.Shape[1]}
	b.offsets = make([]int32, len(space.Voxels))
	for j, voxel := range space.Voxels {
		for axis, i := range grid.Place(int(voxel)) {
			b.offsets[j] += int32(sign[axis] * (i - start[axis]) * strides[target[axis]])
		}
	}
	return b
}

// pack returns a byte per voxel of the box, compressed.
func (b box) pack(values []float64, level func(float64) byte) []byte {
	volume := make([]byte, b.Shape[0]*b.Shape[1]*b.Shape[2])
	for j, offset := range b.offsets {
		volume[offset] = level(values[j])
	}
	return gzipped(volume)
}

// gzipped packs bytes for the scripts' inflate.
func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(content) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}

// place returns the indices of a feature in the box.
func (b box) place(feature int) [3]int {
	return (&data.Grid{Shape: b.Shape}).Place(int(b.offsets[feature]))
}

// packRegions numbers the regions from 1, and returns their names and each voxel's number, a byte of it at a time.
func (b box) packRegions(regions []string) (names []string, digits [][]byte) {
	numbers, of := map[string]int{"": 0}, make([]float64, len(regions))
	for j, name := range regions {
		if _, known := numbers[name]; !known {
			names = append(names, name)
			numbers[name] = len(names)
		}
		of[j] = float64(numbers[name])
	}
	for shift := 0; len(names)>>shift > 0; shift += 8 {
		digits = append(digits, b.pack(of, func(number float64) byte { return byte(int(number) >> shift) }))
	}
	return names, digits
}
