package input

import (
	"context"
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/memory"
)

// readLabelImage gives each voxel of a space the label at its centre, in an image on any grid.
func readLabelImage(ctx context.Context, path, namesPath string, space *data.Space) (*data.Atlas, error) {
	if _, kind := splitExtension(path); kind != data.Image {
		return nil, otherKind(path, space, "a label image in .nii or .nii.gz")
	}
	im, err := readImageHeaders(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	header := im.headers[0]
	if header.Volumes > 1 {
		return nil, fmt.Errorf("%s: the atlas has %d volumes, as a probabilistic one has; give a 3-D image with a label in each voxel, such as its maxprob or dseg version", path, header.Volumes)
	}
	grid := nifti.InUnitOf(space.Grid, &header.Grid)
	nearest, err := nearestIn(grid, space)
	if err != nil {
		return nil, inFile(path, err)
	}
	read := readLabels[float64]
	if header.FitsFloat32() {
		read = readLabels[float32]
	}
	of, found, err := read(ctx, imageJob{path, header, way{selection: nifti.Select(grid, nil, grid.Storage())}, []int{0}}, nearest)
	switch {
	case err != nil:
		return nil, inFile(path, err)
	case found.voxels == 0:
		return nil, fmt.Errorf("%s: the atlas is empty: every voxel is 0 or NaN; give one with a label in each region", path)
	case found.labels == nil:
		return nil, fmt.Errorf("%s: this is no label image, since it holds values such as %.4g; it may be a probability map, or have been interpolated. "+
			"Give an image of whole numbers, on its own grid, or use this one as a --mask with a threshold", path, found.fraction)
	case namesPath == "" && found.graded():
		return nil, fmt.Errorf("%s: its %d values change from voxel to voxel, as those of a probability map or a scan do; "+
			"give a label image or, if this is one, name its labels with --atlas-names", path, len(found.labels))
	}

	p, covered := parcellation{path, of, map[int]string{}}, float64(countFunc(of, func(label int) bool { return label != 0 }))
	for label := range found.labels {
		p.names[label] = ""
	}
	var placing data.Atlas
	ofAtlas := covered * voxelVolume(space.Grid) / (float64(found.voxels) * voxelVolume(grid))
	if err := checkOverlap(&placing, path, covered/float64(len(of)), ofAtlas, "check that both are registered to the same template"); err != nil {
		return nil, err
	}
	if header.Mirrored() {
		placing.Doubt("%s", doubtSides(path)[0])
	}
	if _, same := space.Grid.StridesIn(grid); !same {
		placing.Note("the atlas has another grid (%s), so each voxel took the label at its centre", describeGrid(grid))
	}
	atlas, err := p.atlas(ctx, namesPath)
	if err == nil {
		atlas.Notes, atlas.Doubts = append(atlas.Notes, placing.Notes...), append(atlas.Doubts, placing.Doubts...)
	}
	return atlas, err
}

// nearestIn finds for each voxel of a space the nearest one of a grid.
func nearestIn(grid *data.Grid, space *data.Space) (*resampler, error) {
	if _, same := space.Grid.StridesIn(grid); !same && (!grid.Oriented() || !space.Grid.Oriented()) {
		return nil, fmt.Errorf("the atlas (%s) cannot be placed on the samples (%s); set the sform or qform of the one that states no orientation",
			describeGrid(grid), describeGrid(space.Grid))
	}
	// A centre on the border of two voxels goes the same way in the world, whichever way they are stored.
	nudged := *space.Grid
	for w := range nudged.Affine {
		nudged.Affine[w][3] += 1e-3 * min(grid.Spacing(0), grid.Spacing(1), grid.Spacing(2))
	}
	mapping, ok := nudged.IndicesIn(grid)
	if !ok {
		return nil, errFlat
	}
	return &resampler{to: space.Grid, voxels: space.Voxels, from: grid.Shape, mapping: mapping, nearest: true}, nil
}

func voxelVolume(g *data.Grid) float64 {
	return g.Spacing(0) * g.Spacing(1) * g.Spacing(2)
}

// readLabels returns the label at each of the resampler's voxels, and what the whole image holds.
func readLabels[T data.Float](ctx context.Context, job imageJob, nearest *resampler) ([]int, imageContent, error) {
	volume, err := readVolume[T](ctx, job, job.header.Grid.Size())
	if err != nil {
		return nil, imageContent{}, err
	}
	values, labels := make([]T, len(nearest.voxels)), make([]int, len(nearest.voxels))
	resample(nearest, values, volume)
	for j, v := range values {
		labels[j], _ = asLabel(float64(v))
	}
	return labels, contentOf(volume, job.header.Grid.Shape), nil
}

// readVolume reads the one volume of a mask or an atlas.
func readVolume[T data.Float](ctx context.Context, job imageJob, size int) ([]T, error) {
	values := memory.Floats[T](size)
	decoder := imageDecoder[T]{reader: new(nifti.Reader)}
	return values, decoder.run(ctx, job, []sample{{}}, data.Rows[T]{values}, func(int) {})
}
