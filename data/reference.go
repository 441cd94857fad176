package data

import "slices"

// Reference is the region of an image by whose mean the step reference divides.
type Reference struct {
	File string `json:"file"` // as the step names it; it is not read again
	// Voxels holds the region's offsets in the grid, ascending, and Outside those of them
	// that are features only until that step, since they lie outside the mask.
	Voxels  []int32 `json:"-"`
	Outside []int32 `json:"-"`
}

// Has reports whether a voxel lies in the region.
func (r *Reference) Has(voxel int32) bool {
	_, found := slices.BinarySearch(r.Voxels, voxel)
	return found
}

// Added reports whether a voxel is read only for the region's sake. None is if r is nil.
func (r *Reference) Added(voxel int32) (found bool) {
	if r != nil {
		_, found = slices.BinarySearch(r.Outside, voxel)
	}
	return found
}

func (r *Reference) clone() *Reference {
	if r == nil {
		return nil
	}
	return &Reference{r.File, slices.Clone(r.Voxels), slices.Clone(r.Outside)}
}
