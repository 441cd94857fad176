package nifti

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/kernel"
)

// Write writes an uncompressed float32 image: 3-D for one volume, 4-D for
// several. Each volume has a value for every voxel of grid, x fastest.
func Write(w io.Writer, grid *data.Grid, volumes ...[]float32) error {
	f := fields{Size: headerSize, Datatype: float32Code, Bitpix: 32, VoxOffset: firstOffset, Slope: 1, Magic: singleMagic}
	f.Dim = [8]int16{3, 1, 1, 1, 1, 1, 1, 1}
	if len(volumes) > 1 {
		f.Dim[0] = 4
	}
	for i, n := range append(grid.Shape[:], len(volumes)) {
		if n < 1 || n > math.MaxInt16 {
			return fmt.Errorf("dimension %d has length %d, but NIfTI-1 allows 1 to %d", i+1, n, math.MaxInt16)
		}
		f.Dim[i+1] = int16(n)
	}
	f.setGeometry(grid)
	header := make([]byte, firstOffset)
	if _, err := binary.Encode(header, binary.NativeEndian, f); err != nil {
		return err
	}
	parts := [][]byte{header}
	for i, volume := range volumes {
		if len(volume) != grid.Size() {
			return fmt.Errorf("volume %d has %d values, but its grid has %d voxels", i, len(volume), grid.Size())
		}
		parts = append(parts, kernel.Bytes(volume))
	}
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
