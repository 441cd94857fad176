package input

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/geometry"
)

// region is the part of a grid whose voxels are the features.
type region struct {
	grid      *data.Grid
	voxels    []int32 // nil for all, which are not listed until the files have proved to hold them
	owner     string  // whose grid it is, for messages
	note      string
	doubts    []string // about the mask
	warnings  []string // likewise
	reference *data.Reference

	maskResampled bool
}

// chooseRegion takes the model's voxels, else those of the mask, else all. The
// grid is the first image's, unless --resample leads to a mask with other voxels.
func chooseRegion(ctx context.Context, spec Spec, im *images) (*region, error) {
	if spec.Like != nil {
		r, err := regionOf(spec.Like)
		if err != nil || spec.Mask == "" {
			return r, err
		}
		return r, r.checkWithin(ctx, spec)
	}
	r := &region{grid: &im.headers[0].Grid, owner: im.files[0], note: "no mask: every voxel is a feature"}
	if spec.Mask == "" {
		return r, nil
	}
	mask, err := openMask(ctx, spec.Mask)
	if err != nil {
		return nil, err
	}
	if _, same := r.grid.StridesIn(nifti.InUnitOf(r.grid, &mask.header.Grid)); !same && spec.Resample {
		r.grid, r.owner = &mask.header.Grid, mask.path
	}
	inside, err := r.readMask(ctx, mask, false)
	if err != nil {
		return nil, err
	}
	r.voxels, r.maskResampled = inside.voxels, inside.resampled
	r.noteMask("the mask", mask, inside)
	r.note = fmt.Sprintf("the mask keeps %d of %d voxels", len(r.voxels), r.grid.Size())
	return r, nil
}

func regionOf(space *data.Space) (*region, error) {
	grid, voxels := space.Grid, space.Voxels
	if !geometry.Of(space).Consistent() {
		return nil, errors.New("the model's voxels do not fit its grid; the model is damaged, so fit it again")
	}
	return &region{grid: grid, voxels: voxels, reference: space.Reference, owner: theModel, note: fmt.Sprintf("the model uses %d of %d voxels", len(voxels), grid.Size())}, nil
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
		voxels = allOffsets(r.grid.Size())
	}
	return &data.Space{Kind: data.Image, Features: len(voxels), Grid: r.grid, Voxels: voxels, Reference: r.reference}
}

// way leads from the storage of a file to the voxels of a region.
type way struct {
	selection nifti.Selection
	resampler *resampler // if set, selection is the whole volume, to be interpolated
}

var errFlat = errors.New("header: its affine gives the voxels no volume, so it cannot be resampled; correct the header")

// wayInto finds the region in a file: exactly if it can, else by interpolation if it may.
// Grid is the header's, in the region's unit of length.
func (r *region) wayInto(file string, header *nifti.Header, grid *data.Grid, mayResample bool) (way, error) {
	if layout, ok := r.grid.StridesIn(grid); ok {
		return way{selection: nifti.Select(r.grid, r.voxels, layout)}, nil
	}
	if _, ok := r.grid.StridesIn(&header.Grid); ok { // a thousand times too large or small, so no case for interpolation
		return way{}, fmt.Errorf("%s: %s; only the unit differs, so correct xyzt_units in the header that is wrong", file, r.difference(&header.Grid))
	}
	if !mayResample || !grid.Oriented() || !r.grid.Oriented() {
		return way{}, fmt.Errorf("%s: %s; %s", file, r.difference(grid), r.remedy(file, grid))
	}
	mapping, ok := r.grid.IndicesIn(grid)
	if !ok {
		return way{}, inFile(file, errFlat)
	}
	return way{nifti.Select(grid, nil, grid.Storage()), &resampler{to: r.grid, voxels: r.voxels, from: grid.Shape, mapping: mapping, single: header.FitsFloat32()}}, nil
}

func (r *region) difference(grid *data.Grid) string {
	if ours, theirs := describeGrid(r.grid), describeGrid(grid); ours != theirs {
		return fmt.Sprintf("its grid (%s) is not that of %s (%s)", theirs, r.owner, ours)
	}
	unit, _ := nifti.Unit(grid)
	return fmt.Sprintf("its voxels lie up to %.3g %s from those of %s", r.grid.Distance(grid), unit, r.owner)
}

// remedy does not offer --resample for an image with no stated orientation:
// programs disagree on where it lies, and nibabel mirrors and centres it.
func (r *region) remedy(file string, grid *data.Grid) string {
	if grid.Oriented() && r.grid.Oriented() {
		return "give --resample to interpolate the images to one grid"
	}
	unplaced := r.owner
	if !grid.Oriented() {
		unplaced = file
	}
	remedy := "--resample cannot place " + unplaced + ", which states no orientation, so "
	if grid.Shape != r.grid.Shape {
		return remedy + "set its sform or qform first"
	}
	return remedy + "if the two match voxel for voxel, save one with the other's header: nibabel.Nifti1Image(values, None, other.header)"
}

func describeGrid(g *data.Grid) string {
	orientation := "orientation " + g.Orientation()
	if !g.Oriented() {
		orientation = "no orientation stated"
	}
	unit, _ := nifti.Unit(g)
	return fmt.Sprintf("%d × %d × %d voxels of %.4g × %.4g × %.4g %s, %s",
		g.Shape[0], g.Shape[1], g.Shape[2], g.Spacing(0), g.Spacing(1), g.Spacing(2), unit, orientation)
}

// checkWithin refuses a mask that asks to leave out voxels of the model.
func (r *region) checkWithin(ctx context.Context, spec Spec) error {
	mask, err := openMask(ctx, spec.Mask)
	if err != nil {
		return err
	}
	inside, err := r.readMask(ctx, mask, spec.Resample)
	if err != nil {
		return err
	}
	for _, voxel := range r.voxels {
		if _, found := slices.BinarySearch(inside.voxels, voxel); !found && !r.reference.Added(voxel) {
			return fmt.Errorf("%s: the mask leaves out voxels that the model uses; leave out --mask, since the model has its own", spec.Mask)
		}
	}
	return nil
}
