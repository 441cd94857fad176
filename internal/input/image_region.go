package input

import (
	"context"
	"errors"
	"fmt"
	"math"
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
	reference *data.Reference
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
	mask, err := readMaskHeader(ctx, spec.Mask)
	if err != nil {
		return nil, err
	}
	if _, same := r.grid.StridesIn(nifti.InUnitOf(r.grid, &mask.Grid)); !same && spec.Resample {
		r.grid, r.owner = &mask.Grid, spec.Mask
	}
	inside, err := r.readMask(ctx, spec.Mask, mask, false)
	if err != nil {
		return nil, err
	}
	r.voxels = inside.voxels
	r.doubt("the mask", spec.Mask, mask, inside)
	r.note = fmt.Sprintf("the mask keeps %d of %d voxels", len(r.voxels), r.grid.Size())
	return r, nil
}

// doubt notes what may be wrong with a mask.
func (r *region) doubt(role, path string, header *nifti.Header, inside *nonZero) {
	if header.Mirrored() {
		r.doubts = append(r.doubts, doubtSides(path)...)
	}
	if inside.least != inside.most {
		r.doubts = append(r.doubts, fmt.Sprintf("%s %s is not binary: all %d voxels that are not 0 were used alike, with values from %.4g to %.4g; "+
			"to use fewer, threshold it (fslmaths MASK -thr 0.5 -bin NEW) or pick a label (fslmaths MASK -thr 3 -uthr 3 -bin NEW)",
			role, path, len(inside.voxels), inside.least, inside.most))
	}
}

func regionOf(space *data.Space) (*region, error) {
	grid, voxels := space.Grid, space.Voxels
	if !geometry.Of(space).Consistent() {
		return nil, errors.New("the model's voxels do not fit its grid; the model is damaged, so fit it again")
	}
	return &region{grid: grid, voxels: voxels, reference: space.Reference, owner: "the model", note: fmt.Sprintf("the model uses %d of %d voxels", len(voxels), grid.Size())}, nil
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

func readMaskHeader(ctx context.Context, path string) (*nifti.Header, error) {
	kind, err := kindOfFile(path)
	if err != nil {
		return nil, err
	}
	if kind != data.Image {
		return nil, fmt.Errorf("%s: the mask is %s; give a .nii or .nii.gz image", path, kindName(kind))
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

// nonZero has the voxels at which a mask is neither zero nor NaN, and the range of its values there.
type nonZero struct {
	voxels      []int32
	least, most float64
}

var errEmptyMask = errors.New("the mask is empty: every voxel is 0 or NaN; give one that is non-zero at the voxels to use")

// readMask reads a mask on the region's grid.
func (r *region) readMask(ctx context.Context, path string, header *nifti.Header, mayResample bool) (*nonZero, error) {
	whole := &region{grid: r.grid, owner: r.owner}
	way, err := whole.wayInto(path, header, nifti.InUnitOf(r.grid, &header.Grid), mayResample)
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
	inside, err := read(ctx, imageJob{path, header, way, []int{0}}, r.grid.Size())
	if err == nil && len(inside.voxels) == 0 {
		err = errEmptyMask
	}
	return inside, inFile(path, err)
}

func readNonZero[T data.Float](ctx context.Context, job imageJob, size int) (*nonZero, error) {
	values, err := readVolume[T](ctx, job, size)
	if err != nil {
		return nil, err
	}
	inside := &nonZero{make([]int32, 0, len(values)), math.Inf(1), math.Inf(-1)} // the pages that stay unused cost nothing
	for i, v := range values {
		if math.Abs(float64(v)) > 0 {
			inside.voxels = append(inside.voxels, int32(i))
			inside.least, inside.most = min(inside.least, float64(v)), max(inside.most, float64(v))
		}
	}
	return inside, nil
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
		if _, found := slices.BinarySearch(inside.voxels, voxel); !found && !r.reference.Added(voxel) {
			return fmt.Errorf("%s: the mask leaves out voxels that the model uses; leave out --mask, since the model has its own", spec.Mask)
		}
	}
	return nil
}
