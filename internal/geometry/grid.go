package geometry

import (
	"math"
	"slices"

	"example.org/sigspace/data"
)

// gridSpace is what images and pictures share: their features are places in a grid.
type gridSpace struct{ *data.Space }

// seeFiles ends the caption of a figure that rounds its maps.
const seeFiles = " The files hold every map, exactly."

func (gridSpace) InRow() bool { return false }

func (s gridSpace) Consistent() bool {
	if !tableSpace(s).Consistent() || s.Grid == nil || len(s.Voxels) != s.Features {
		return false
	}
	size := 1.0
	for _, length := range s.Grid.Shape {
		size *= float64(max(length, 0))
	}
	previous := int32(-1)
	for _, voxel := range s.Voxels {
		if voxel <= previous {
			return false
		}
		previous = voxel
	}
	return float64(previous) < size && size <= math.MaxInt32
}

func (s gridSpace) LinedUp(other *data.Space) bool {
	return tableSpace(s).LinedUp(other) &&
		(s.Grid == nil || other.Grid == nil || s.Grid.Affine == other.Grid.Affine && slices.Equal(s.Voxels, other.Voxels))
}
