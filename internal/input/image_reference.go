package input

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// addReference reads a reference region on the region's grid, and widens the region to hold it.
func (r *region) addReference(ctx context.Context, path string, mayResample bool) error {
	mask, err := openMask(ctx, path)
	if err != nil {
		return err
	}
	inside, err := r.readMask(ctx, mask, mayResample)
	if errors.Is(err, errEmptyMask) {
		return fmt.Errorf("%s: the region has no voxel on the grid of %s; give an image that is non-zero in the region, and lies where the scans do", path, r.owner)
	} else if err != nil {
		return err
	}
	r.noteMask("the reference region", mask, inside)
	r.reference = &data.Reference{File: path, Voxels: slices.Clone(inside.voxels)}
	if r.voxels == nil {
		return nil
	}
	for _, voxel := range inside.voxels {
		if _, masked := slices.BinarySearch(r.voxels, voxel); !masked {
			r.reference.Outside = append(r.reference.Outside, voxel)
		}
	}
	r.voxels = append(r.voxels, r.reference.Outside...)
	slices.Sort(r.voxels)
	if outside := len(r.reference.Outside); outside > 0 {
		r.note += fmt.Sprintf(", and %d more are read for the reference region", outside)
	}
	return nil
}
