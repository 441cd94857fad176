package cifti

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

// Extension ends the name of the file that [Write] makes for a brain.
func Extension(brain *data.Brain) string {
	if brain.Parcels != nil {
		return ".pscalar.nii"
	}
	return ".dscalar.nii"
}

// Write writes one or more named maps, each with a value for every position in brain.
func Write(w io.Writer, brain *data.Brain, names []string, maps [][]float32) error {
	named := axis{Dimensions: "0", Type: scalars}
	values := make([]float32, len(maps)*brain.Size())
	for m, name := range names {
		named.Maps = append(named.Maps, namedMap{MapName: name})
		for position, value := range maps[m] {
			values[position*len(maps)+m] = value
		}
	}
	places, intent, intentName := modelsOf, int32(3006), "ConnDenseScalar"
	if brain.Parcels != nil {
		places, intent, intentName = parcelsOf, 3008, "ConnParcelScalr"
	}
	text, err := xml.MarshalIndent(document{Version: "2", Axes: []axis{named, places(brain)}}, "", " ")
	if err != nil {
		return err
	}
	return nifti.WriteCIFTI(w, intent, intentName, append([]byte(xml.Header), text...), len(maps), values)
}

func modelsOf(brain *data.Brain) axis {
	a, offset := axis{Dimensions: "1", Type: brainModels, Volume: volumeOf(brain.Grid)}, 0
	for _, s := range brain.Structures {
		model := brainModel{IndexOffset: offset, IndexCount: len(s.Indices), ModelType: surfaceModel, BrainStructure: structurePrefix + s.Name, SurfaceNumberOfVertices: s.Vertices}
		list := &model.VertexIndices
		if s.Vertices == 0 {
			model.ModelType, list = voxelModel, &model.VoxelIndicesIJK
		}
		for _, index := range s.Indices {
			*list = appendIndex(*list, index, s, brain.Grid)
		}
		a.Models, offset = append(a.Models, model), offset+len(s.Indices)
	}
	return a
}

func parcelsOf(brain *data.Brain) axis {
	a := axis{Dimensions: "1", Type: parcels, Volume: volumeOf(brain.Grid)}
	for _, name := range brain.Parcels {
		a.Parcels = append(a.Parcels, parcel{Name: name})
	}
	for k, s := range brain.Structures {
		lists := make([][]byte, len(a.Parcels))
		for index, p := range brain.Positions(k) {
			lists[p] = appendIndex(lists[p], index, s, brain.Grid)
		}
		for p, list := range lists {
			if s.Vertices == 0 {
				a.Parcels[p].VoxelIndicesIJK = list
			} else if list != nil {
				a.Parcels[p].Vertices = append(a.Parcels[p].Vertices, vertices{structurePrefix + s.Name, list})
			}
		}
		if s.Vertices > 0 {
			a.Surfaces = append(a.Surfaces, surface{structurePrefix + s.Name, s.Vertices})
		}
	}
	return a
}

func appendIndex(list []byte, index int32, s data.Structure, grid *data.Grid) []byte {
	numbers := []int{int(index)}
	if s.Vertices == 0 {
		voxel := grid.Place(int(index))
		numbers = voxel[:]
	}
	for _, number := range numbers {
		if len(list) > 0 {
			list = append(list, ' ')
		}
		list = strconv.AppendInt(list, int64(number), 10)
	}
	return list
}

func volumeOf(grid *data.Grid) *volume {
	if grid == nil {
		return nil
	}
	v := &volume{Shape: fmt.Sprintf("%d,%d,%d", grid.Shape[0], grid.Shape[1], grid.Shape[2])}
	for _, row := range grid.Affine {
		v.Affine.Rows += fmt.Sprintf("%g %g %g %g ", row[0], row[1], row[2], row[3])
	}
	v.Affine.MeterExponent, v.Affine.Rows = millimetres, v.Affine.Rows+"0 0 0 1"
	return v
}
