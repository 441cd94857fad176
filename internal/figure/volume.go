package figure

import (
	"strings"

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

func (b box) size() int { return b.Shape[0] * b.Shape[1] * b.Shape[2] }
