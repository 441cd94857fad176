package nifti

import (
	"cmp"
	"math"

	"example.org/sigspace/data"
)

// parseGeometry takes the affine from the sform, else from the qform, else from
// the voxel sizes alone: the specification's methods 3, 2 and 1.
func (h *Header) parseGeometry(f *fields) error {
	grid := &h.Grid
	grid.Frame = parseFrame(f)
	switch {
	case grid.Frame.SformCode > 0:
		for w, row := range f.Srow {
			for i, v := range row {
				grid.Affine[w][i] = float64(v)
			}
		}
	case grid.Frame.QformCode > 0:
		grid.Affine = qform(grid.Frame)
	default:
		for axis, size := range grid.Frame.VoxelSize {
			grid.Affine[axis][axis] = size
		}
	}
	for _, row := range grid.Affine {
		if !finite(row[0] + row[1] + row[2] + row[3]) {
			return damaged("the affine is not finite")
		}
	}
	if !finite(frameSum(grid.Frame)) { // in a qform that the sform overrules
		grid.Frame.QformCode, grid.Frame.Quaternion, grid.Frame.Offset = 0, [3]float64{}, [3]float64{}
	}
	return nil
}

func frameSum(frame data.Frame) (sum float64) {
	for axis := range 3 {
		sum += frame.Quaternion[axis] + frame.Offset[axis]
	}
	return sum
}

func parseFrame(f *fields) data.Frame {
	frame := data.Frame{
		SformCode:  knownCode(f.SformCode),
		QformCode:  knownCode(f.QformCode),
		LeftHanded: f.Pixdim[0] < 0,
		Units:      int(f.Units),
	}
	for axis := range 3 {
		frame.Quaternion[axis], frame.Offset[axis] = float64(f.Quaternion[axis]), float64(f.Qoffset[axis])
		frame.VoxelSize[axis] = 1
		if size := math.Abs(float64(f.Pixdim[axis+1])); finite(size) {
			frame.VoxelSize[axis] = cmp.Or(size, 1)
		}
	}
	return frame
}

// knownCode turns a code that names no coordinate system into 0, which is unset.
func knownCode(code int16) int {
	const last = 5 // a template other than Talairach or MNI 152
	if code < 0 || code > last {
		return 0
	}
	return int(code)
}

func qform(frame data.Frame) (affine [3][4]float64) {
	const rounding = 3 * 0x1p-23 // what float32 leaves of a² in a half turn
	b, c, d := frame.Quaternion[0], frame.Quaternion[1], frame.Quaternion[2]
	a, squares := 0.0, b*b+c*c+d*d
	if 1-squares >= rounding {
		a = math.Sqrt(1 - squares)
	}
	rotation := [3][3]float64{
		{a*a + b*b - c*c - d*d, 2 * (b*c - a*d), 2 * (b*d + a*c)},
		{2 * (b*c + a*d), a*a + c*c - b*b - d*d, 2 * (c*d - a*b)},
		{2 * (b*d - a*c), 2 * (c*d + a*b), a*a + d*d - b*b - c*c},
	}
	size := frame.VoxelSize
	if frame.LeftHanded {
		size[2] = -size[2]
	}
	for w, row := range rotation {
		for axis, v := range row {
			affine[w][axis] = v / (a*a + squares) * size[axis]
		}
		affine[w][3] = frame.Offset[w]
	}
	return affine
}

// setGeometry is the reverse of parseGeometry.
func (f *fields) setGeometry(grid *data.Grid) {
	frame := grid.Frame
	f.SformCode, f.QformCode, f.Units = int16(frame.SformCode), int16(frame.QformCode), uint8(frame.Units)
	f.Pixdim = [8]float32{1, 1, 1, 1, 1, 1, 1, 1}
	if frame.LeftHanded {
		f.Pixdim[0] = -1
	}
	for axis := range 3 {
		f.Pixdim[axis+1] = float32(frame.VoxelSize[axis])
		f.Quaternion[axis], f.Qoffset[axis] = float32(frame.Quaternion[axis]), float32(frame.Offset[axis])
		for i, v := range grid.Affine[axis] {
			f.Srow[axis][i] = float32(v)
		}
	}
}
