package input

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/format/nifti"
	"example.org/sigspace/internal/memory"
)

// region is the part of a grid whose voxels are the features.
type region struct {
	grid   *data.Grid
	voxels []int32 // nil for all, which are not listed until the files have proved to hold them
	owner  string  // whose grid it is, for messages
	note   string
}

// chooseRegion takes the model's voxels, else those of the mask, else all, on the first image's grid.
func chooseRegion(ctx context.Context, spec Spec, im *images) (*region, error) {
	if spec.Like != nil {
		r, err := regionOf(spec.Like)
		if err != nil || spec.Mask == "" {
			return r, err
		}
		return r, r.checkWithin(ctx, spec.Mask)
	}
	r := &region{grid: &im.headers[0].Grid, owner: im.files[0], note: "no mask: every voxel is a feature"}
	if spec.Mask == "" {
		return r, nil
	}
	var err error
	if r.voxels, err = r.readMask(ctx, spec.Mask); err != nil {
		return nil, err
	}
	r.note = fmt.Sprintf("the mask keeps %d of %d voxels", len(r.voxels), r.grid.Size())
	return r, nil
}

func regionOf(space *data.Space) (*region, error) {
	grid, voxels := space.Grid, space.Voxels
	if grid == nil || len(voxels) == 0 || len(voxels) != space.Features ||
		!slices.IsSorted(voxels) || voxels[0] < 0 || int(voxels[len(voxels)-1]) >= grid.Size() {
		return nil, errors.New("the model's voxels do not fit its grid; the model is damaged, so fit it again")
	}
	return &region{grid, voxels, "the model", fmt.Sprintf("the model uses %d of %d voxels", len(voxels), grid.Size())}, nil
}

func (r *region) features() int {
	if r.voxels == nil {
		return r.grid.Size()
	}
	return len(r.voxels)
}

func (r *region) space() *data.Space {
	voxels := r.voxels
	if voxels == nil {
		voxels = make([]int32, r.grid.Size())
		for i := range voxels {
			voxels[i] = int32(i)
		}
	}
	return &data.Space{Kind: data.Image, Features: len(voxels), Grid: r.grid, Voxels: voxels}
}

// layoutIn finds the region's grid in the storage of a file, or says how the two differ.
func (r *region) layoutIn(file string, grid *data.Grid) (data.Layout, error) {
	layout, ok := r.grid.LayoutIn(grid)
	if ok {
		return layout, nil
	}
	const remedy = "resample the images to one grid"
	if ours, theirs := describeGrid(r.grid), describeGrid(grid); ours != theirs {
		return layout, fmt.Errorf("%s: its grid (%s) is not that of %s (%s); %s", file, theirs, r.owner, ours, remedy)
	}
	return layout, fmt.Errorf("%s: its voxels lie up to %.3g %s from those of %s; %s", file, r.grid.Distance(grid), unitOf(grid), r.owner, remedy)
}

// readMask returns the voxels of the region's grid at which the mask is neither zero nor NaN.
func (r *region) readMask(ctx context.Context, path string) ([]int32, error) {
	kind, err := kindOfFile(path)
	if err != nil {
		return nil, err
	}
	if kind != data.Image {
		return nil, fmt.Errorf("%s: the mask is %s; give a .nii or .nii.gz image", path, kindNames[kind])
	}
	var reader nifti.Reader
	defer reader.Close()
	header, err := reader.Open(ctx, path)
	if err != nil {
		return nil, inFile(path, err)
	}
	if header.Volumes > 1 {
		return nil, fmt.Errorf("%s: the mask has %d volumes; give a 3-D image", path, header.Volumes)
	}
	layout, err := r.layoutIn(path, &header.Grid)
	if err != nil {
		return nil, err
	}
	read := readNonZero[float64]
	if header.FitsFloat32() {
		read = readNonZero[float32]
	}
	voxels, err := read(ctx, &reader, r.grid, layout)
	if err == nil && len(voxels) == 0 {
		err = errors.New("the mask is empty: every voxel is 0 or NaN; give one that is non-zero at the voxels to use")
	}
	return voxels, inFile(path, err)
}

func readNonZero[T data.Float](ctx context.Context, reader *nifti.Reader, grid *data.Grid, layout data.Layout) ([]int32, error) {
	values := memory.Floats[T](grid.Size())
	if err := nifti.Read(ctx, reader, values, 0, nifti.Select(grid, nil, layout)); err != nil {
		return nil, err
	}
	voxels := make([]int32, 0, len(values)) // the pages that stay unused cost nothing
	for i, v := range values {
		if math.Abs(float64(v)) > 0 {
			voxels = append(voxels, int32(i))
		}
	}
	return voxels, reader.Verify(ctx)
}

// checkWithin refuses a mask that asks to leave out voxels of the model.
func (r *region) checkWithin(ctx context.Context, mask string) error {
	inside, err := r.readMask(ctx, mask)
	if err != nil {
		return err
	}
	for _, voxel := range r.voxels {
		if _, found := slices.BinarySearch(inside, voxel); !found {
			return fmt.Errorf("%s: the mask leaves out voxels that the model uses; leave out --mask, since the model has its own", mask)
		}
	}
	return nil
}

func describeGrid(g *data.Grid) string {
	orientation := "orientation " + g.Orientation()
	if g.Frame.SformCode == 0 && g.Frame.QformCode == 0 {
		orientation = "no orientation stated"
	}
	return fmt.Sprintf("%d × %d × %d voxels of %.4g × %.4g × %.4g %s, %s",
		g.Shape[0], g.Shape[1], g.Shape[2], g.Spacing(0), g.Spacing(1), g.Spacing(2), unitOf(g), orientation)
}

// unitOf takes an unstated unit for millimetres, as viewers do.
func unitOf(g *data.Grid) string {
	switch g.Frame.Units & 7 {
	case 1:
		return "m"
	case 3:
		return "µm"
	}
	return "mm"
}
