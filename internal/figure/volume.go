package figure

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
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
	for row := range 3 {
		b.Affine[row][3] = grid.Affine[row][3]
		for axis := range 3 {
			b.Affine[row][target[axis]] = float64(sign[axis]) * grid.Affine[row][axis]
			b.Affine[row][3] += float64(start[axis]) * grid.Affine[row][axis]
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
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(volume) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}

type peak struct {
	Voxel [3]int  `json:"voxel"`
	Value float64 `json:"value"`
}

// peaks returns the strongest voxels that have no stronger one nearby.
func (b box) peaks(values []float64, largest float64) (peaks []peak) {
	const most, apart, weakest, candidates = 8, 8.0, 0.3, 20_000 // apart in millimetres; weakest of largest
	var strong []int
	for j, v := range values {
		if math.Abs(v) > weakest*largest {
			strong = append(strong, j)
		}
	}
	slices.SortStableFunc(strong, func(i, j int) int { return cmp.Compare(math.Abs(values[j]), math.Abs(values[i])) })
	var seen [][3]int
	for _, j := range strong[:min(candidates, len(strong))] {
		voxel := (&data.Grid{Shape: b.Shape}).Place(int(b.offsets[j]))
		near := func(other [3]int) bool {
			x, y, z := float64(voxel[0]-other[0])*b.Spacing[0], float64(voxel[1]-other[1])*b.Spacing[1], float64(voxel[2]-other[2])*b.Spacing[2]
			return x*x+y*y+z*z < apart*apart
		}
		if !slices.ContainsFunc(seen, near) {
			if peaks = append(peaks, peak{voxel, values[j]}); len(peaks) == most {
				break
			}
		}
		seen = append(seen, voxel)
	}
	return peaks
}
