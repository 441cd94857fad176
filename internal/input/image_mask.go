package input

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/memory"
)

func readMaskHeader(ctx context.Context, path string) (*nifti.Header, error) {
	r, err := readerOfFile(path)
	if err != nil {
		return nil, err
	}
	if r.kind != data.Image {
		return nil, fmt.Errorf("%s: the mask is %s; give a .nii or .nii.gz image", path, kindName(r.kind))
	}
	im, err := readImageHeaders(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	if volumes := im.headers[0].Volumes; volumes > 1 {
		return nil, fmt.Errorf("%s: the mask has %d volumes; give a 3-D image", path, volumes)
	}
	return im.headers[0], nil
}

// readMask returns the voxels of the region's grid at which the mask is neither zero nor NaN.
func (r *region) readMask(ctx context.Context, path string, header *nifti.Header, mayResample bool) ([]int32, error) {
	whole := &region{grid: r.grid, owner: r.owner}
	way, err := whole.wayInto(path, header, mayResample)
	if err != nil {
		return nil, err
	}
	if way.resampler != nil {
		way.resampler.nearest = true
	}
	read := readNonZero[float64]
	if header.FitsFloat32() {
		read = readNonZero[float32]
	}
	voxels, err := read(ctx, imageJob{path, header, way, []int{0}}, r.grid.Size())
	if err == nil && len(voxels) == 0 {
		err = errors.New("the mask is empty: every voxel is 0 or NaN; give one that is non-zero at the voxels to use")
	}
	return voxels, inFile(path, err)
}

func readNonZero[T data.Float](ctx context.Context, job imageJob, size int) ([]int32, error) {
	values := memory.Floats[T](size)
	decoder := imageDecoder[T]{reader: new(nifti.Reader)}
	if err := decoder.run(ctx, job, []sample{{}}, data.Rows[T]{values}, func(int) {}); err != nil {
		return nil, err
	}
	voxels := make([]int32, 0, len(values)) // the pages that stay unused cost nothing
	for i, v := range values {
		if math.Abs(float64(v)) > 0 {
			voxels = append(voxels, int32(i))
		}
	}
	return voxels, nil
}

// checkWithin refuses a mask that asks to leave out voxels of the model.
func (r *region) checkWithin(ctx context.Context, spec Spec) error {
	header, err := readMaskHeader(ctx, spec.Mask)
	if err != nil {
		return err
	}
	inside, err := r.readMask(ctx, spec.Mask, header, spec.Resample)
	if err != nil {
		return err
	}
	for _, voxel := range r.voxels {
		if _, found := slices.BinarySearch(inside, voxel); !found {
			return fmt.Errorf("%s: the mask leaves out voxels that the model uses; leave out --mask, since the model has its own", spec.Mask)
		}
	}
	return nil
}
