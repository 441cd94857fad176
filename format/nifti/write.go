// Package nifti reads and writes NIfTI-1 images.
package nifti

import (
	"errors"
	"io"

	"example.org/sigspace/data"
)

// Write writes an uncompressed float32 image.
func Write(w io.Writer, grid *data.Grid, volumes ...[]float32) error { return errors.ErrUnsupported }
