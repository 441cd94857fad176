package input

import (
	"context"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/format/picture"
	"example.org/sigspace/internal/memory"
)

// MapExtension ends the name of a file that WriteMaps fills.
func MapExtension(space *data.Space) string {
	switch space.Kind {
	case data.Image:
		return ".nii.gz"
	case data.Array:
		return ".npy"
	case data.Picture:
		return ".png"
	}
	return ".csv"
}

// WriteMaps writes maps in the form that the samples came in. Only a table has
// room for their names, and only an image has places that are no feature.
func WriteMaps(w io.Writer, space *data.Space, maps data.Maps) error {
	if maps.Values.Cols != space.Features {
		return fmt.Errorf("the maps have %d features, but their space has %d", maps.Values.Cols, space.Features)
	}
	switch space.Kind {
	case data.Image:
		return writeImageMaps(w, space, maps)
	case data.Array:
		return WriteExactMaps(w, maps.Values)
	case data.Picture:
		return picture.WriteMaps(w, space, maps.Values)
	}
	return writeTableMaps(w, space, maps.Names, maps.Values)
}

// ExactMapExtension ends the name of a second file, for WriteExactMaps, where
// WriteMaps only draws the values. It is empty where none is needed.
func ExactMapExtension(space *data.Space) string {
	if space.Kind == data.Picture {
		return ".npy"
	}
	return ""
}

// WriteExactMaps writes maps × features as an array.
func WriteExactMaps(w io.Writer, maps *data.Matrix) error {
	return npy.Write(context.Background(), w, data.MatrixRows(maps))
}

func writeImageMaps(w io.Writer, space *data.Space, maps data.Maps) error {
	volumes := make([][]float32, maps.Values.Rows)
	for i := range volumes {
		volumes[i] = memory.Floats[float32](space.Grid.Size())
		for voxel := range volumes[i] {
			volumes[i][voxel] = float32(maps.Background)
		}
		for feature, value := range maps.Values.Row(i) {
			volumes[i][space.Voxels[feature]] = float32(value)
		}
	}
	compressed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	if err := nifti.Write(compressed, space.Grid, volumes...); err != nil {
		return err
	}
	return compressed.Close()
}
