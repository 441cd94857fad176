package geometry

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
)

// imageSpace has features that are places in a grid.
type imageSpace struct{ *data.Space }

// seeFiles ends the caption of a figure that rounds its maps.
const seeFiles = " The files hold every map, exactly."

func (imageSpace) Name() string { return "a brain image" }

func (imageSpace) InRow() bool { return false }

func (s imageSpace) Consistent() bool {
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

func (s imageSpace) LinedUp(other *data.Space) bool {
	return tableSpace(s).LinedUp(other) &&
		(s.Grid == nil || other.Grid == nil || s.Grid.Affine == other.Grid.Affine && slices.Equal(s.Voxels, other.Voxels))
}

func (s imageSpace) Describe(feature int) string {
	at := s.Grid.Place(int(s.Voxels[feature]))
	return fmt.Sprintf("voxel (%d, %d, %d)", at[0], at[1], at[2])
}

func (s imageSpace) Label(feature int) string { return s.Describe(feature) }

func (s imageSpace) MapFiles() []MapFile { return []MapFile{mapFile(s.Space, ".nii.gz", s.writeNIfTI)} }

func (s imageSpace) writeNIfTI(w io.Writer, maps data.Maps) error {
	volumes := make([][]float32, maps.Values.Rows)
	for i := range volumes {
		volumes[i] = memory.Floats[float32](s.Grid.Size())
		for voxel := range volumes[i] {
			volumes[i][voxel] = float32(maps.Background)
		}
		for feature, value := range maps.Values.Row(i) {
			volumes[i][s.Voxels[feature]] = float32(value)
		}
	}
	compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // fails only for an unknown level
	if err := nifti.Write(compressed, s.Grid, volumes...); err != nil {
		return err
	}
	return compressed.Close()
}

func (s imageSpace) Figures(mean []float64, maps []figure.Map, _ *data.Matrix) []figure.Figure {
	const listed = 8
	viewer := figure.Viewer{Space: s.Space, Mean: mean, Maps: maps, Peaks: make([][]int, len(maps))}
	parallel.Each(len(maps), func(_, i int) {
		for _, peak := range Peaks(s.Space, maps[i].Values, listed) {
			viewer.Peaks[i] = append(viewer.Peaks[i], peak.Feature)
		}
	})
	return []figure.Figure{figure.NewFigure("Brain maps", "Over the mean image, with the subject's left on the left. Click or drag to move, or click a peak."+seeFiles, viewer).Widened()}
}
