package nifti

import (
	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/raw"
)

// Selection is a list of voxels to read, held as runs through a file's storage.
type Selection []raw.Run

// Select lists voxels of a grid, given as ascending offsets, for files that
// store the grid in layout. Nil lists them all.
func Select(grid *data.Grid, voxels []int32, layout data.Strides) (s Selection) {
	width, height := grid.Shape[0], grid.Shape[1]
	add := func(first, n int) { // within one line of the grid
		x, line := first%width, first/width
		start := layout.Start + x*layout.Step[0] + line%height*layout.Step[1] + line/height*layout.Step[2]
		if last := len(s) - 1; last >= 0 && s[last].Start+s[last].Len*s[last].Step == start {
			s[last].Len += n // it continues the run before
		} else {
			s = append(s, raw.Run{Start: start, Len: n, Step: layout.Step[0]})
		}
	}
	for first := 0; voxels == nil && first < grid.Size(); first += width {
		add(first, width)
	}
	for len(voxels) > 0 {
		first, n := int(voxels[0]), 1
		for longest := min(len(voxels), width-first%width); n < longest && int(voxels[n]) == first+n; {
			n++
		}
		add(first, n)
		voxels = voxels[n:]
	}
	return s
}
