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
)

// imageSpace has features that are places in a grid.
type imageSpace struct{ *data.Space }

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
	const listed = 24
	viewer := figure.Viewer{Space: s.Space, Mean: mean, Maps: maps, FindPeaks: func(strengths []float64) (features []int) {
		for _, peak := range Peaks(s.Space, strengths, listed) {
			features = append(features, peak.Feature)
		}
		return features
	}}
	viewer.Position = func(feature int) [3]float64 { return Position(s.Space, feature) }
	caption := "Over the mean image, with the subject's left on the left."
	if !s.Grid.Oriented() {
		caption = "Over the mean image. The files state no orientation, so the sides are unknown."
	}
	caption += " Click, drag or use the arrow keys to move."
	if maps[0].Peaks == nil && !maps[0].ByRegion {
		caption += fmt.Sprintf(" The table leads to the strongest peaks that pass the threshold: at most %d, by their p where the threshold is on p, and else by their size, down to %g%% of the first.", listed, 100*weakestPeakShare)
	}
	return []figure.Figure{figure.NewFigure("Brain maps", caption, viewer).Widened()}
}
