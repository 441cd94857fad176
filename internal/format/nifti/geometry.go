package nifti

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.org/sigspace/data"
)

// parseGeometry takes the affine from the sform, else from the qform, else from
// the voxel sizes alone: the specification's methods 3, 2 and 1.
func (h *Header) parseGeometry(f *wideFields) error {
	grid := &h.Grid
	grid.Frame = parseFrame(f)
	switch {
	case grid.Frame.SformCode > 0:
		grid.Affine = f.Srow
	case grid.Frame.QformCode > 0:
		grid.Affine = qform(grid.Frame)
	default:
		for axis, size := range grid.Frame.VoxelSize {
			grid.Affine[axis][axis] = size
		}
	}
	for _, row := range grid.Affine {
		if !data.Finite(row[0] + row[1] + row[2] + row[3]) {
			return damaged("the affine is not finite")
		}
	}
	if !data.Finite(floats.Sum(f.Quaternion[:]) + floats.Sum(f.Qoffset[:])) { // in a qform that the sform overrules
		grid.Frame.QformCode, grid.Frame.Quaternion, grid.Frame.Offset = 0, [3]float64{}, [3]float64{}
	}
	return nil
}

func parseFrame(f *wideFields) data.Frame {
	frame := data.Frame{
		SformCode:  knownCode(f.SformCode),
		QformCode:  knownCode(f.QformCode),
		LeftHanded: f.Pixdim[0] < 0,
		Units:      int(uint8(f.Units)),
		Quaternion: f.Quaternion,
		Offset:     f.Qoffset,
	}
	for axis := range 3 {
		frame.VoxelSize[axis] = 1
		if size := math.Abs(f.Pixdim[axis+1]); data.Finite(size) {
			frame.VoxelSize[axis] = cmp.Or(size, 1)
		}
	}
	return frame
}

// knownCode turns a code that names no coordinate system into 0, which is unset.
func knownCode(code int32) int {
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

// Mirrored reports whether the sform and the qform are both set, and disagree on left and right.
func (h *Header) Mirrored() bool {
	frame, a := h.Grid.Frame, h.Grid.Affine
	if frame.SformCode == 0 || frame.QformCode == 0 {
		return false
	}
	determinant := mat.Det(mat.NewDense(3, 3, slices.Concat(a[0][:3], a[1][:3], a[2][:3])))
	return determinant > 0 && frame.LeftHanded || determinant < 0 && !frame.LeftHanded
}

// setGeometry is the reverse of parseGeometry.
func (f *wideFields) setGeometry(grid *data.Grid) {
	frame := grid.Frame
	f.SformCode, f.QformCode, f.Units = int32(frame.SformCode), int32(frame.QformCode), int32(frame.Units)
	f.Quaternion, f.Qoffset, f.Srow = frame.Quaternion, frame.Offset, grid.Affine
	f.Pixdim = [8]float64{1, 1, 1, 1, 1, 1, 1, 1}
	copy(f.Pixdim[1:], frame.VoxelSize[:])
	if frame.LeftHanded {
		f.Pixdim[0] = -1
	}
}

// spatialBits are those of xyzt_units that give the unit of length.
const spatialBits = 7

// Unit returns a grid's unit of length. It takes an unstated one for millimetres, as viewers do.
func Unit(grid *data.Grid) (symbol string, millimetres float64) {
	const metre, micron = 1, 3
	switch grid.Frame.Units & spatialBits {
	case metre:
		return "m", 1000
	case micron:
		return "µm", 0.001
	}
	return "mm", 1
}

// InUnitOf restates a grid's affine in another's unit of length. It returns grid itself if they have one
// unit, or if either states none, as a mask does that nibabel made from a scan's affine.
func InUnitOf(other, grid *data.Grid) *data.Grid {
	_, from := Unit(grid)
	_, to := Unit(other)
	if from == to || grid.Frame.Units&spatialBits == 0 || other.Frame.Units&spatialBits == 0 {
		return grid
	}
	converted := *grid
	converted.Frame.Units = other.Frame.Units
	for w := range converted.Affine {
		floats.Scale(from/to, converted.Affine[w][:])
	}
	return &converted
}
