package cifti

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

const mostStructures = 1000

// brain reads an axis of brain models or of parcels.
func (a *axis) brain() (brain *data.Brain, err error) {
	if len(a.Models)+len(a.Surfaces) > mostStructures {
		return nil, damaged("it has more than %d structures", mostStructures)
	}
	brain = &data.Brain{Format: data.CIFTI}
	if a.Volume != nil {
		if brain.Grid, err = a.Volume.grid(); err != nil {
			return nil, err
		}
	}
	add := a.addModels
	if a.Type == parcels {
		add = a.addParcels
	}
	if err := add(brain); err != nil {
		return nil, err
	}
	if brain.Structures == nil {
		return nil, damaged("it lists no vertex or voxel")
	}
	if !brain.HasVoxels() {
		brain.Grid = nil
	}
	return brain, nil
}

func (v *volume) grid() (*data.Grid, error) {
	shape, ok := integers([]byte(v.Shape))
	if !ok || len(shape) != 3 || slices.Min(shape) < 1 || float64(shape[0])*float64(shape[1])*float64(shape[2]) > data.MaxFeatures {
		return nil, damaged("the volume has the dimensions %s", data.Quote(v.Shape))
	}
	var affine [3][4]float64
	cells := strings.Fields(v.Affine.Rows)
	if len(cells) != 16 {
		return nil, damaged("the volume's affine has %d numbers", len(cells))
	}
	for i, cell := range cells[:12] {
		value, err := strconv.ParseFloat(cell, 64)
		if value *= math.Pow10(v.Affine.MeterExponent - millimetres); err != nil || !(math.Abs(value) < math.MaxFloat32) {
			return nil, damaged("the volume's affine holds %s", data.Quote(cell))
		}
		affine[i/4][i%4] = value
	}
	return data.NewGrid([3]int{int(shape[0]), int(shape[1]), int(shape[2])}, affine), nil
}

func (a *axis) addModels(brain *data.Brain) error {
	slices.SortStableFunc(a.Models, func(a, b brainModel) int { return cmp.Compare(a.IndexOffset, b.IndexOffset) })
	for _, model := range a.Models {
		var err error
		s, list := data.Structure{Name: structureName(model.BrainStructure)}, model.VoxelIndicesIJK
		if model.ModelType != voxelModel {
			s, err = newSurface(model.BrainStructure, model.SurfaceNumberOfVertices)
			list = model.VertexIndices
		}
		if err := cmp.Or(err, addIndices(&s, list, brain.Grid)); err != nil {
			return err
		}
		if len(s.Indices) != model.IndexCount || s.Indices == nil || model.IndexOffset != brain.Size() {
			return damaged("the %s lists %d places after %d, but promises %d after %d", s.Title(), len(s.Indices), brain.Size(), model.IndexCount, model.IndexOffset)
		}
		brain.Structures = append(brain.Structures, s)
	}
	return nil
}

// addParcels gives the brain a structure for each surface, and a last one for all voxels.
func (a *axis) addParcels(brain *data.Brain) error {
	for _, surface := range a.Surfaces {
		s, err := newSurface(surface.BrainStructure, surface.SurfaceNumberOfVertices)
		if err != nil {
			return err
		}
		brain.Structures = append(brain.Structures, s)
	}
	var voxels data.Structure
	for p, parcel := range a.Parcels {
		add := func(s *data.Structure, list []byte) error {
			err := addIndices(s, list, brain.Grid)
			for len(s.Parcel) < len(s.Indices) {
				s.Parcel = append(s.Parcel, int32(p))
			}
			return err
		}
		for _, part := range parcel.Vertices {
			k := slices.IndexFunc(a.Surfaces, func(s surface) bool { return s.BrainStructure == part.BrainStructure })
			if k < 0 {
				return damaged("parcel %s lies on a surface that is not declared", data.Quote(parcel.Name))
			}
			if err := add(&brain.Structures[k], part.Indices); err != nil {
				return err
			}
		}
		if err := add(&voxels, parcel.VoxelIndicesIJK); err != nil {
			return err
		}
		brain.Parcels = append(brain.Parcels, parcel.Name)
	}
	if voxels.Indices != nil {
		brain.Structures = append(brain.Structures, voxels)
	}
	return nil
}

func structureName(stored string) string { return strings.TrimPrefix(stored, structurePrefix) }

func newSurface(name string, vertices int) (data.Structure, error) {
	s := data.Structure{Name: structureName(name), Vertices: vertices}
	if vertices < 1 || vertices > data.MaxVertices {
		return s, fmt.Errorf("its CIFTI XML gives the %s %d vertices, and a surface has from 1 to %d; check the file", s.Title(), vertices, data.MaxVertices)
	}
	return s, nil
}

// addIndices adds a list of vertices to a surface, or one of voxels' three indices to any other structure.
func addIndices(s *data.Structure, list []byte, grid *data.Grid) error {
	numbers, ok := integers(list)
	switch {
	case !ok:
		return damaged("the indices of the %s are not all whole numbers", s.Title())
	case len(numbers) == 0:
		return nil
	case s.Vertices > 0:
		if last := slices.Max(numbers); int(last) >= s.Vertices {
			return damaged("the %s lists vertex %d of %d", s.Title(), last, s.Vertices)
		}
		s.Indices = append(s.Indices, numbers...)
		return nil
	case grid == nil || len(numbers)%3 != 0:
		return damaged("the voxels of the %s lack a volume or an index", s.Title())
	}
	for voxel := range slices.Chunk(numbers, 3) {
		x, y, z := int(voxel[0]), int(voxel[1]), int(voxel[2])
		if x >= grid.Shape[0] || y >= grid.Shape[1] || z >= grid.Shape[2] {
			return damaged("the %s lists voxel (%d, %d, %d), outside the volume", s.Title(), x, y, z)
		}
		s.Indices = append(s.Indices, int32(x+grid.Shape[0]*(y+grid.Shape[1]*z)))
	}
	return nil
}

// integers reads a list of whole numbers from 0 up. These are most of a file's XML, and strconv would double the time to read it.
func integers(list []byte) (numbers []int32, ok bool) {
	numbers = make([]int32, 0, len(list)/3)
	for i := 0; i < len(list); i++ {
		start, value := i, 0
		for ; i < len(list) && list[i]-'0' <= 9; i++ {
			value = 10*value + int(list[i]-'0')
		}
		if i-start > 9 || i < len(list) && list[i] > ' ' && list[i] != ',' {
			return nil, false
		}
		if i > start {
			numbers = append(numbers, int32(value))
		}
	}
	return numbers, true
}
