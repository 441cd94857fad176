package freesurfer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/raw"
)

// The formats that a [Header] may come from.
const (
	MGH  = "MGH"
	Curv = "FreeSurfer curv"
)

const (
	mghMagic   = "\x00\x00\x00\x01" // the version
	curvMagic  = "\xff\xff\xff"
	mghOffset  = 284
	curvOffset = 15
	mghFloat   = 3
)

var mghTypes = map[int32]raw.Type{0: raw.Uint8, 1: raw.Int32, mghFloat: raw.Float32, 4: raw.Int16, 10: raw.Uint16}

// mghFields is the header of MGH as it is stored.
type mghFields struct {
	Version      int32
	Shape        [3]int32
	Frames, Type int32
	_            int32
	Placed       int16 // whether the fields below are set
	VoxelSize    [3]float32
	Directions   [3][3]float32 // of each axis
	Centre       [3]float32    // the place of voxel Shape/2
}

// Header describes frames of big-endian values, x fastest.
type Header struct {
	Format string
	Grid   data.Grid
	Frames int
	Type   raw.Type
	Offset int64
}

// IsCurv reports whether a file starts as one such as lh.thickness does.
func IsCurv(start []byte) bool { return bytes.HasPrefix(start, []byte(curvMagic)) }

// HasHeader reports whether a file starts as an MGH or curv file does.
func HasHeader(start []byte) bool {
	return bytes.HasPrefix(start, []byte(mghMagic)) || IsCurv(start)
}

// ParseHeader reads the start of an uncompressed file that [HasHeader].
func ParseHeader(start []byte) (*Header, error) {
	if IsCurv(start) {
		return parseCurv(&cursor{rest: start[len(curvMagic):]})
	}
	var f mghFields
	if _, err := binary.Decode(start, binary.BigEndian, &f); err != nil {
		return nil, errCut
	}
	h := &Header{Format: MGH, Frames: int(f.Frames), Type: mghTypes[f.Type], Offset: mghOffset}
	switch {
	case min(slices.Min(f.Shape[:]), f.Frames) < 1:
		return nil, raw.Damaged("header: it gives %d frames of shape %v", f.Frames, f.Shape)
	case float64(f.Shape[0])*float64(f.Shape[1])*float64(f.Shape[2]) > data.MaxFeatures:
		return nil, fmt.Errorf("header: its shape %v is past the limit of %d features; check the file, or crop or downsample it", f.Shape, data.MaxFeatures)
	case h.Type == 0:
		return nil, fmt.Errorf("its values are of type %d, which sigspace does not read; convert them with mri_convert -odt float", f.Type)
	}
	h.Grid = *f.grid()
	for _, row := range h.Grid.Affine {
		if !data.Finite(row[0] + row[1] + row[2] + row[3]) {
			return nil, raw.Damaged("header: the affine is not finite")
		}
	}
	if h.IsOverlay() {
		return h, checkVertices(h.Grid.Size())
	}
	return h, nil
}

func parseCurv(c *cursor) (*Header, error) {
	vertices, _, each := c.int(), c.int(), c.int()
	if c.cut {
		return nil, errCut
	}
	if each != 1 { // a mesh of quadrangles has the same magic number
		return nil, errors.New("it is no curv file with one value for each vertex; if it is an old mesh of quadrangles, convert it with mris_convert")
	}
	f := mghFields{Shape: [3]int32{int32(vertices), 1, 1}}
	return &Header{Format: Curv, Grid: *f.grid(), Frames: 1, Type: raw.Float32, Offset: curvOffset}, checkVertices(vertices)
}

// grid takes a file that is not placed for coronal slices of 1 mm about the origin, as FreeSurfer does.
func (f mghFields) grid() *data.Grid {
	if f.Placed <= 0 {
		f = mghFields{Shape: f.Shape, VoxelSize: [3]float32{1, 1, 1}, Directions: [3][3]float32{{-1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}
	}
	var affine [3][4]float64
	for w := range 3 {
		affine[w][3] = float64(f.Centre[w])
		for axis := range 3 {
			affine[w][axis] = float64(f.Directions[axis][w] * f.VoxelSize[axis])
			affine[w][3] -= float64(affine[w][axis] * float64(f.Shape[axis]) / 2)
		}
	}
	grid := data.NewGrid([3]int{int(f.Shape[0]), int(f.Shape[1]), int(f.Shape[2])}, affine)
	if f.Placed <= 0 {
		grid.Frame.SformCode = 0
	}
	return grid
}

// IsOverlay reports whether the values are a list of vertices and no volume. FreeSurfer's
// --reshape folds the list, as into 27307 × 1 × 6, which is still longer than any scan is wide.
func (h *Header) IsOverlay() bool {
	const widestScan = 2048
	longest := slices.Max(h.Grid.Shape[:])
	return longest == h.Grid.Size() || longest > widestScan && slices.Min(h.Grid.Shape[:]) == 1
}

// WriteMGH writes uncompressed float32 frames, each with a value for every place in grid.
func WriteMGH(w io.Writer, grid *data.Grid, frames ...[]float32) error {
	f := mghFields{Version: 1, Frames: int32(len(frames)), Type: mghFloat, Placed: 1}
	for axis := range 3 {
		f.Shape[axis], f.VoxelSize[axis] = int32(grid.Shape[axis]), float32(grid.Spacing(axis))
		centre := grid.Affine[axis][3]
		for other := range 3 {
			if f.VoxelSize[axis] > 0 {
				f.Directions[axis][other] = float32(grid.Affine[other][axis] / grid.Spacing(axis))
			}
			centre += grid.Affine[axis][other] * float64(grid.Shape[other]) / 2
		}
		f.Centre[axis] = float32(centre)
	}
	header := make([]byte, mghOffset)
	_, _ = binary.Encode(header, binary.BigEndian, f) // it fits
	_, err := w.Write(header)
	for i := 0; i < len(frames) && err == nil; i++ {
		err = binary.Write(w, binary.BigEndian, frames[i])
	}
	return err
}
