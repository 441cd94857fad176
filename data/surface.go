package data

import (
	"iter"
	"slices"
	"strings"
)

// The formats of surface files.
const (
	CIFTI      = "CIFTI"
	GIFTI      = "GIFTI"
	FreeSurfer = "FreeSurfer"
)

// The structures that a mesh of the cortex can be of.
const (
	LeftCortex  = "CORTEX_LEFT"
	RightCortex = "CORTEX_RIGHT"
)

// MaxVertices is the most vertices that one surface can have.
const MaxVertices = 10_000_000

// Brain says where each value of a surface file's map lies. A value's position
// counts through the structures in order, or through the parcels if there are any.
type Brain struct {
	Format     string      `json:"format"` // in which maps go back
	Structures []Structure `json:"structures"`
	Parcels    []string    `json:"parcels,omitempty"`
	// Grid is that of CIFTI's voxels, or the shape and affine under which an MGH file lists its vertices.
	Grid *Grid `json:"grid,omitempty"`
}

// Structure is some vertices of one surface, or some voxels. A saved model stores its lists as tensors.
type Structure struct {
	Name     string `json:"name,omitempty"`     // as in CIFTI, such as CORTEX_LEFT; empty if nothing tells it
	Vertices int    `json:"vertices,omitempty"` // of the whole surface; 0 for voxels
	// Indices lists vertices, or offsets in the grid, and Parcel the parcel of each if there are parcels.
	Indices []int32 `json:"-"`
	Parcel  []int32 `json:"-"`
	// Mesh is set only in the copy of a space that a report draws.
	Mesh *Mesh `json:"-"`
}

// Mesh is the shape of a surface. Its axes run right, anterior and superior.
type Mesh struct {
	Points    [][3]float32
	Triangles [][3]int32
}

// WholeSurface describes a file that has a value for every vertex of one surface.
func WholeSurface(format, structure string, vertices int) *Brain {
	indices := make([]int32, vertices)
	for i := range indices {
		indices[i] = int32(i)
	}
	return &Brain{Format: format, Structures: []Structure{{Name: structure, Vertices: vertices, Indices: indices}}}
}

// Size is the number of values in a map.
func (b *Brain) Size() (size int) {
	if b.Parcels != nil {
		return len(b.Parcels)
	}
	for _, s := range b.Structures {
		size += len(s.Indices)
	}
	return size
}

// Positions yields each vertex or voxel of the k-th structure with the position of its value.
func (b *Brain) Positions(k int) iter.Seq2[int32, int32] {
	first := (&Brain{Structures: b.Structures[:k]}).Size()
	return func(yield func(index, position int32) bool) {
		for i, index := range b.Structures[k].Indices {
			position := int32(first + i)
			if b.Parcels != nil {
				position = b.Structures[k].Parcel[i]
			}
			if !yield(index, position) {
				return
			}
		}
	}
}

// HasVoxels reports whether any structure is made of voxels.
func (b *Brain) HasVoxels() bool {
	return slices.ContainsFunc(b.Structures, func(s Structure) bool { return s.Vertices == 0 })
}

// SameVoxels reports whether an offset means the same voxel in both. Each must have voxels.
func (b *Brain) SameVoxels(other *Brain) bool { return b.Grid.coincides(other.Grid) }

// Same reports whether two files may have values for the same places, in the same order.
func (b *Brain) Same(other *Brain) bool {
	return slices.Equal(b.Parcels, other.Parcels) && slices.EqualFunc(b.Structures, other.Structures, Structure.Same) &&
		(!b.HasVoxels() || b.SameVoxels(other))
}

// Clone returns a copy that shares no memory with b, but for any meshes. B may be nil.
func (b *Brain) Clone() *Brain {
	if b == nil {
		return nil
	}
	clone := &Brain{Format: b.Format, Parcels: slices.Clone(b.Parcels)}
	for _, s := range b.Structures {
		s.Indices, s.Parcel = slices.Clone(s.Indices), slices.Clone(s.Parcel)
		clone.Structures = append(clone.Structures, s)
	}
	if b.Grid != nil {
		clone.Grid = new(*b.Grid)
	}
	return clone
}

// MayBe reports whether a structure can be the named one. One without a name can be any.
func (s Structure) MayBe(name string) bool { return s.Name == name || s.Name == "" || name == "" }

// Same reports whether two structures may be one, and list the same places.
func (s Structure) Same(other Structure) bool {
	return s.MayBe(other.Name) && s.Vertices == other.Vertices && slices.Equal(s.Indices, other.Indices) && slices.Equal(s.Parcel, other.Parcel)
}

// Title names a structure in words, such as "left cortex".
func (s Structure) Title() string {
	name := strings.ToLower(strings.ReplaceAll(s.Name, "_", " "))
	for _, side := range []string{"left", "right"} {
		if organ, found := strings.CutSuffix(name, " "+side); found {
			return side + " " + organ
		}
	}
	switch {
	case name != "":
		return name
	case s.Vertices == 0:
		return "volume"
	}
	return "surface"
}
