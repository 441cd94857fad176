package geometry

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/cifti"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/format/gifti"
)

// surfaceSpace has features that are vertices, or CIFTI's voxels or parcels.
type surfaceSpace struct{ *data.Space }

func (surfaceSpace) Name() string { return "a surface file" }

func (surfaceSpace) InRow() bool { return false }

func (s surfaceSpace) Consistent() bool {
	b := s.Brain
	if b == nil || len(b.Structures) == 0 || s.Grid != nil || s.Reference != nil || b.Size() > math.MaxInt32 {
		return false
	}
	// The features are to the file's positions as an image's are to a row of voxels.
	row := *s.Space
	row.Grid = &data.Grid{Shape: [3]int{b.Size(), 1, 1}}
	voxels := 0.0
	if b.Grid != nil && slices.Min(b.Grid.Shape[:]) > 0 {
		voxels = float64(b.Grid.Shape[0]) * float64(b.Grid.Shape[1]) * float64(b.Grid.Shape[2])
	}
	whole := len(b.Structures) == 1 && b.Parcels == nil && b.Size() == b.Structures[0].Vertices
	fitsFormat := b.Format == data.CIFTI || whole && (b.Format == data.GIFTI || b.Format == data.FreeSurfer && voxels == float64(b.Size()))
	return imageSpace{&row}.Consistent() && fitsFormat && voxels <= data.MaxFeatures &&
		!slices.ContainsFunc(b.Structures, func(part data.Structure) bool { return !isSound(part, int(voxels), len(b.Parcels)) })
}

func isSound(s data.Structure, voxels, parcels int) bool {
	below := func(values []int32, limit int) bool {
		return len(values) == 0 || slices.Min(values) >= 0 && int(slices.Max(values)) < limit
	}
	places := s.Vertices
	if places == 0 {
		places = voxels
	}
	return places > 0 && s.Vertices <= data.MaxVertices && below(s.Indices, places) && below(s.Parcel, parcels) && (parcels == 0 || len(s.Parcel) == len(s.Indices))
}

func (s surfaceSpace) LinedUp(other *data.Space) bool {
	if other.Brain == nil {
		return other.Grid == nil && tableSpace(s).LinedUp(other)
	}
	return s.Brain.Same(other.Brain) && slices.Equal(s.Voxels, other.Voxels)
}

func (s surfaceSpace) Describe(feature int) string {
	if s.Brain.Parcels != nil {
		return "parcel " + data.Quote(s.Label(feature))
	}
	return s.Label(feature)
}

// Label counts vertices from 0, as FreeSurfer and Workbench do.
func (s surfaceSpace) Label(feature int) string {
	position := int(s.Voxels[feature])
	if s.Brain.Parcels != nil {
		return s.Brain.Parcels[position]
	}
	structures := s.Brain.Structures
	for ; position >= len(structures[0].Indices); structures = structures[1:] {
		position -= len(structures[0].Indices)
	}
	part, index := structures[0], int(structures[0].Indices[position])
	switch {
	case part.Vertices == 0:
		at := s.Brain.Grid.Place(index)
		return fmt.Sprintf("%s voxel (%d, %d, %d)", part.Title(), at[0], at[1], at[2])
	case part.Name == "":
		return fmt.Sprintf("vertex %d", index)
	}
	return fmt.Sprintf("%s vertex %d", part.Title(), index)
}

func (s surfaceSpace) MapFiles() []MapFile {
	switch s.Brain.Format {
	case data.CIFTI:
		return s.mapFile(cifti.Extension(s.Brain), func(w io.Writer, names []string, maps [][]float32) error {
			return cifti.Write(w, s.Brain, names, maps)
		})
	case data.GIFTI:
		return s.mapFile(".func.gii", func(w io.Writer, names []string, maps [][]float32) error {
			return gifti.Write(w, s.Brain.Structures[0].Name, names, maps)
		})
	}
	return s.mapFile(".mgz", func(w io.Writer, _ []string, maps [][]float32) error {
		compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // fails only for an unknown level
		if err := freesurfer.WriteMGH(compressed, s.Brain.Grid, maps...); err != nil {
			return err
		}
		return compressed.Close()
	})
}

// mapFile gives write a name for each map, and its values at every position of the samples' files.
func (s surfaceSpace) mapFile(extension string, write func(w io.Writer, names []string, maps [][]float32) error) []MapFile {
	return []MapFile{mapFile(s.Space, extension, func(w io.Writer, maps data.Maps) error {
		names, whole := make([]string, maps.Values.Rows), make([][]float32, maps.Values.Rows)
		copy(names, maps.Names)
		for m := range whole {
			whole[m] = slices.Repeat([]float32{float32(maps.Background)}, s.Brain.Size())
			for feature, value := range maps.Values.Row(m) {
				whole[m][s.Voxels[feature]] = float32(value)
			}
		}
		return write(w, names, whole)
	})}
}
