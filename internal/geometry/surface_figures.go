package geometry

import (
	"cmp"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// Figures draws the surfaces that have a mesh and any voxels, and lists the strongest features of all.
func (s surfaceSpace) Figures(mean []float64, maps []figure.Map, rankBy *data.Matrix) (figures []figure.Figure) {
	maps = figure.ShareScales(maps)
	featureAt := slices.Repeat([]int32{-1}, s.Brain.Size())
	for feature, position := range s.Voxels {
		featureAt[position] = int32(feature)
	}
	drawn, undrawn, voxels := figure.Surfaces{Maps: maps}, []string(nil), []voxelFeature(nil)
	for k, part := range s.Brain.Structures {
		surface := figure.Surface{Structure: part, Features: slices.Repeat([]int32{-1}, part.Vertices)}
		for index, position := range s.Brain.Positions(k) {
			if part.Vertices > 0 {
				surface.Features[index] = featureAt[position]
			} else if featureAt[position] >= 0 {
				voxels = append(voxels, voxelFeature{index, int(featureAt[position])})
			}
		}
		if part.Mesh != nil {
			drawn.Surfaces = append(drawn.Surfaces, surface)
		} else if part.Vertices > 0 {
			undrawn = append(undrawn, "the "+part.Title())
		}
	}
	if drawn.Surfaces != nil {
		figures = append(figures, surfaceFigure(drawn))
	}
	if voxels != nil {
		figures = append(figures, s.voxelFigure(voxels, mean, maps))
	}
	return append(figures, s.leadingFigure(maps, rankBy, undrawn))
}

func surfaceFigure(drawn figure.Surfaces) figure.Figure {
	return figure.NewFigure("Surface maps", "A is anterior and P posterior. Dark grey has no value, as the medial wall has none. "+
		"A folded mesh hides what lies in its sulci; an inflated one shows more.", drawn).Widened()
}

type voxelFeature struct {
	voxel   int32
	feature int
}

// voxelFigure draws CIFTI's voxels as the brain image that they are part of.
func (s surfaceSpace) voxelFigure(voxels []voxelFeature, mean []float64, maps []figure.Map) figure.Figure {
	slices.SortStableFunc(voxels, func(a, b voxelFeature) int { return cmp.Compare(a.voxel, b.voxel) })
	voxels = slices.CompactFunc(voxels, func(a, b voxelFeature) bool { return a.voxel == b.voxel })
	image, features := &data.Space{Kind: data.Image, Features: len(voxels), Grid: s.Brain.Grid}, make([]int, len(voxels))
	for i, v := range voxels {
		image.Voxels, features[i] = append(image.Voxels, v.voxel), v.feature
	}
	drawn := imageSpace{image}.Figures(data.Pick(mean, features), pickMaps(maps, features), nil)[0]
	drawn.Title, drawn.Caption = "Subcortical maps", "The files' voxels, on the same colour scale as any surfaces. "+drawn.Caption
	return drawn
}

// leadingFigure also says how to get a picture of the surfaces that have none.
func (s surfaceSpace) leadingFigure(maps []figure.Map, rankBy *data.Matrix, undrawn []string) figure.Figure {
	most := s.Features
	if s.Brain.Parcels == nil {
		most = 2000 // nobody looks up a vertex by its number
	}
	drawn := rankedFigure(s, "feature", most, rankBy, maps)
	if s.Brain.Parcels == nil {
		drawn.Caption += " Vertices count from 0."
	}
	if undrawn != nil {
		drawn.Caption += " To see the maps on " + strings.Join(undrawn, " and ") + ", give --mesh FILE for each hemisphere, such as lh.inflated or L.inflated.surf.gii, " +
			"or open the maps' files in Workbench or Freeview."
	}
	return drawn
}
