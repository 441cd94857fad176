package data

import "math"

// Grid places the voxels of an image in the world.
type Grid struct {
	Shape  [3]int        `json:"shape"`
	Affine [3][4]float64 `json:"affine"` // from voxel indices to world coordinates
	Frame  Frame         `json:"frame"`
}

// Frame is how a file stated its grid, in NIfTI's terms. Maps repeat it, so
// that every viewer puts them where it puts the input.
type Frame struct {
	SformCode  int        `json:"sform_code"` // if positive, the grid's Affine is the sform
	QformCode  int        `json:"qform_code"`
	Quaternion [3]float64 `json:"quaternion"` // b, c and d of the qform
	Offset     [3]float64 `json:"offset"`     // of the qform
	LeftHanded bool       `json:"left_handed"`
	VoxelSize  [3]float64 `json:"voxel_size"`
	Units      int        `json:"units"` // NIfTI's codes for the units of space and time
}

// NewGrid returns a grid whose affine leads to millimetres in an aligned anatomy.
func NewGrid(shape [3]int, affine [3][4]float64) *Grid {
	const aligned, millimetres = 2, 2
	g := &Grid{Shape: shape, Affine: affine, Frame: Frame{SformCode: aligned, Units: millimetres}}
	for axis := range 3 {
		g.Frame.VoxelSize[axis] = g.Spacing(axis)
	}
	return g
}

// NewPictureGrid returns the grid of a picture, given its width, height and
// channels. Pixels are one unit apart, and channels so far that nothing which
// goes by distance mixes them.
func NewPictureGrid(shape [3]int) *Grid {
	return NewGrid(shape, [3][4]float64{{1}, {0, 1}, {0, 0, 1e9}})
}

// Oriented reports whether the file said where the grid lies in the world.
func (g *Grid) Oriented() bool { return g.Frame.SformCode > 0 || g.Frame.QformCode > 0 }

// Place returns the indices of the voxel at an offset, x fastest.
func (g *Grid) Place(voxel int) [3]int {
	line := voxel / g.Shape[0]
	return [3]int{voxel % g.Shape[0], line % g.Shape[1], line / g.Shape[1]}
}

// Storage has the strides of a file that holds g as it is.
func (g *Grid) Storage() Strides {
	return Strides{Step: [3]int{1, g.Shape[0], g.Shape[0] * g.Shape[1]}}
}

// IndicesIn returns the affine from g's indices to those of other. It fails if other is flat.
// The conversions forbid fused multiply-adds, so that every machine gets the same bits.
func (g *Grid) IndicesIn(other *Grid) (mapping [3][4]float64, ok bool) {
	a, determinant := &other.Affine, 0.0
	cofactor := func(w, axis int) float64 {
		w1, w2, a1, a2 := (w+1)%3, (w+2)%3, (axis+1)%3, (axis+2)%3
		return float64(a[w1][a1]*a[w2][a2]) - float64(a[w1][a2]*a[w2][a1])
	}
	for w := range 3 {
		determinant += float64(a[w][0] * cofactor(w, 0))
	}
	for w, row := range g.Affine {
		row[3] -= a[w][3]
		for axis := range 3 {
			for i, v := range row {
				mapping[axis][i] += cofactor(w, axis) * v / determinant
			}
		}
	}
	return mapping, math.Abs(determinant) > 1e-9*other.Spacing(0)*other.Spacing(1)*other.Spacing(2)
}

// Size is the number of voxels.
func (g *Grid) Size() int { return g.Shape[0] * g.Shape[1] * g.Shape[2] }

// Spacing is the distance in the world between neighbours along an axis.
func (g *Grid) Spacing(axis int) float64 {
	return math.Hypot(math.Hypot(g.Affine[0][axis], g.Affine[1][axis]), g.Affine[2][axis])
}

// Orientation names the side of the body that each axis runs towards most
// nearly, such as "RAS" for right, anterior, superior.
func (g *Grid) Orientation() string {
	var letters [3]byte
	for axis := range letters {
		world := 0
		for w := range 3 {
			if math.Abs(g.Affine[w][axis]) > math.Abs(g.Affine[world][axis]) {
				world = w
			}
		}
		letters[axis] = "RAS"[world]
		if g.Affine[world][axis] < 0 {
			letters[axis] = "LPI"[world]
		}
	}
	return string(letters[:])
}

// Strides say where a grid's voxels lie in some storage: voxel (x, y, z) is
// at Start + x·Step[0] + y·Step[1] + z·Step[2].
type Strides struct {
	Start int
	Step  [3]int
}

// StridesIn finds g's voxels in the storage of other. It fails unless the two
// have the same voxels, up to rounding and to the order and direction of axes.
func (g *Grid) StridesIn(other *Grid) (found Strides, ok bool) {
	strides := other.Storage().Step
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for flips := range 8 {
			turned, found := *other, Strides{}
			for axis, from := range order {
				turned.Shape[axis], found.Step[axis] = other.Shape[from], strides[from]
				for w := range 3 {
					turned.Affine[w][axis] = other.Affine[w][from]
				}
				if flips>>axis&1 == 1 {
					turned.flip(axis, &found)
				}
			}
			if g.coincides(&turned) {
				return found, true
			}
		}
	}
	return Strides{}, false
}

// flip reverses an axis of g, and of the strides that lead to g's storage.
func (g *Grid) flip(axis int, found *Strides) {
	last := g.Shape[axis] - 1
	found.Start += last * found.Step[axis]
	found.Step[axis] *= -1
	for w := range 3 {
		g.Affine[w][3] += float64(last) * g.Affine[w][axis]
		g.Affine[w][axis] *= -1
	}
}

// coincides reports whether the grids agree to a hundredth of a voxel: far more
// than headers lose by rounding, far less than any registration resolves.
func (g *Grid) coincides(other *Grid) bool {
	return g.Shape == other.Shape && g.Distance(other) <= 0.01*min(g.Spacing(0), g.Spacing(1), g.Spacing(2))
}

// Distance is the farthest that other's affine puts a voxel of g from its place.
func (g *Grid) Distance(other *Grid) float64 {
	farthest := 0.0
	for corner := range 8 {
		squared := 0.0
		for w := range 3 {
			d := g.Affine[w][3] - other.Affine[w][3]
			for axis := range 3 {
				d += float64(corner>>axis&1*(g.Shape[axis]-1)) * (g.Affine[w][axis] - other.Affine[w][axis])
			}
			squared += d * d
		}
		farthest = max(farthest, squared)
	}
	return math.Sqrt(farthest)
}
