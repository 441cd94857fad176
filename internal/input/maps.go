package input

import (
	"context"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"example.org/sigspace/data"
	"example.org/sigspace/format/nifti"
	"example.org/sigspace/format/npy"
	"example.org/sigspace/format/picture"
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

// WriteMaps writes maps × features in the form that the samples came in. Only
// a table has room for the names of the maps.
func WriteMaps(w io.Writer, space *data.Space, names []string, maps *data.Matrix) error {
	if maps.Cols != space.Features {
		return fmt.Errorf("the maps have %d features, but their space has %d", maps.Cols, space.Features)
	}
	switch space.Kind {
	case data.Image:
		return writeImageMaps(w, space, maps)
	case data.Array:
		return WriteExactMaps(w, maps)
	case data.Picture:
		return picture.WriteMaps(w, space, maps)
	}
	return writeTableMaps(w, space, names, maps)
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

func writeImageMaps(w io.Writer, space *data.Space, maps *data.Matrix) error {
	volumes := make([][]float32, maps.Rows)
	for i := range volumes {
		volumes[i] = memory.Floats[float32](space.Grid.Size())
		for feature, value := range maps.Row(i) {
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
