package nifti

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

// Write writes an uncompressed float32 image: 3-D for one volume, 4-D for
// several. Each volume has a value for every voxel of grid, x fastest.
// The format is NIfTI-1, unless a dimension is too long for it.
func Write(w io.Writer, grid *data.Grid, volumes ...[]float32) error {
	f := &wideFields{
		Size: nifti2Size, Magic: singleMagic2, LineEnds: lineEnds, VoxOffset: nifti2Size + extender,
		Datatype: float32Code, Bitpix: 32, Slope: 1, Dim: [8]int64{3, 1, 1, 1, 1, 1, 1, 1},
	}
	if len(volumes) > 1 {
		f.Dim[0] = 4
	}
	for i, n := range append(grid.Shape[:], len(volumes)) {
		if n < 1 {
			return fmt.Errorf("dimension %d has length %d", i+1, n)
		}
		f.Dim[i+1] = int64(n)
	}
	f.setGeometry(grid)
	var stored any = f
	if slices.Max(f.Dim[:]) <= math.MaxInt16 {
		stored = f.narrow()
	}
	header, _ := binary.Append(nil, binary.NativeEndian, stored) // fails only for types of no fixed size
	_, err := w.Write(append(header, make([]byte, extender)...))
	for i := 0; i < len(volumes) && err == nil; i++ {
		_, err = w.Write(kernel.Bytes(volumes[i]))
	}
	return err
}
