package input

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/parallel"
)

// images are the files to be read, with their headers.
type images struct {
	files   []string
	headers []*nifti.Header
	readers []nifti.Reader // one for each worker
	// sameUnit marks recorded files that were read in the grid's unit of length. Release 0.1.0 read all so, whatever they stated.
	sameUnit map[string]bool
}

// imageReader makes the set of some samples within a region.
type imageReader func(*images, context.Context, []sample, *region) (*data.Set, error)

func openImages(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	return openImagesWith(ctx, spec, sheet, (*images).read)
}

func openImagesWith(ctx context.Context, spec Spec, sheet *data.Sheet, read imageReader) (*data.Set, error) {
	var notes []string
	for _, other := range [][2]string{{spec.Mask, "the mask"}, {spec.Reference, "the reference region"}} {
		if scans := without(spec.Data, other[0]); len(scans) > 0 && len(scans) < len(spec.Data) {
			spec.Data, notes = scans, append(notes, other[0]+" is "+other[1]+", so it is not a sample")
		}
	}
	roster, err := newRoster(spec, sheet, data.Image)
	if err != nil {
		return nil, err
	}
	im, err := readImageHeaders(ctx, roster.files)
	if err != nil {
		return nil, err
	}
	return roster.read(im.counts(), func(samples []sample) (*data.Set, error) {
		region, err := chooseRegion(ctx, spec, im)
		if err == nil && spec.Reference != "" && spec.Like == nil { // a model has its own
			if err = region.addReference(ctx, spec.Reference, spec.Resample); err != nil {
				err = fmt.Errorf("--prep reference: %w", err)
			}
		}
		if err != nil {
			return nil, err
		}
		set, err := read(im, ctx, samples, region)
		if err == nil {
			set.Notes = append(set.Notes, notes...)
		}
		return set, err
	})
}

func reopenImages(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	im, err := readImageHeaders(ctx, filesOf(origins))
	if err != nil {
		return nil, err
	}
	samples, err := samplesAt(origins, im.counts())
	if err != nil {
		return nil, err
	}
	for _, origin := range origins {
		im.sameUnit[origin.File] = !origin.Converted
	}
	if space.Voxels == nil {
		return im.read(ctx, samples, &region{grid: space.Grid, reference: space.Reference, owner: theModel})
	}
	region, err := regionOf(space)
	if err != nil {
		return nil, err
	}
	return im.read(ctx, samples, region)
}

// without returns the data files but for a mask, which *.nii.gz often takes in.
func without(files []string, mask string) []string {
	mask, _ = splitVolume(mask)
	identity := nifti.Identity(absolute(mask))
	return slices.DeleteFunc(slices.Clone(files), func(path string) bool { return nifti.Identity(absolute(path)) == identity })
}

func readImageHeaders(ctx context.Context, files []string) (*images, error) {
	im := &images{files, make([]*nifti.Header, len(files)), make([]nifti.Reader, parallel.Workers(math.MaxInt)), map[string]bool{}}
	return im, parallel.For(ctx, len(files), func(worker, i int) (err error) {
		reader := &im.readers[worker]
		defer reader.Close()
		im.headers[i], err = reader.Open(ctx, files[i])
		return inFile(files[i], err)
	})
}

func (im *images) counts() map[string]int {
	return countsOf(im.files, func(i int) int { return im.headers[i].Volumes })
}

func (im *images) fitFloat32() bool {
	return !slices.ContainsFunc(im.headers, func(h *nifti.Header) bool { return !h.FitsFloat32() })
}

// read decodes the region's voxels of the samples, as float32 if that loses nothing.
func (im *images) read(ctx context.Context, samples []sample, region *region) (*data.Set, error) {
	jobs, err := im.plan(samples, region)
	if err != nil {
		return nil, err
	}
	decode := decodeImages[float32]
	if !im.fitFloat32() {
		decode = decodeImages[float64]
	}
	unmasked := region.voxels == nil
	source, err := decode(ctx, im.readers, jobs, samples, region)
	if err != nil {
		return nil, err
	}
	set := newSet(samples, region.space())
	set.Source, set.Notes = source, []string{im.describe(), describeGrid(region.grid)}
	if unmasked && region.voxels != nil {
		noteBackground(set)
	} else {
		set.Notes = append(set.Notes, region.note)
	}
	im.noteChanges(set, jobs, region)
	return set, nil
}

func (im *images) describe() string {
	var formats, storage []string
	for _, h := range im.headers {
		formats, storage = append(formats, h.Format), append(storage, h.Storage())
	}
	return describeStorage(formats, storage)
}

// gridOf returns the grid of the i-th file in the region's unit of length.
func (im *images) gridOf(i int, region *region) *data.Grid {
	if im.sameUnit[im.files[i]] {
		return &im.headers[i].Grid
	}
	return nifti.InUnitOf(region.grid, &im.headers[i].Grid)
}

// noteChanges records which files were converted, reoriented or resampled, and what is in doubt about them or the mask.
func (im *images) noteChanges(set *data.Set, jobs []imageJob, region *region) {
	converted, mirrored := map[string]bool{}, []string(nil)
	for i, file := range im.files {
		if im.gridOf(i, region) != &im.headers[i].Grid {
			converted[file] = true
		}
		if im.headers[i].Mirrored() {
			mirrored = append(mirrored, file)
		}
	}
	noteOmission(set, slices.Concat(doubtSides(mirrored...), region.doubts)...)
	set.Warnings, set.Reading.Blocks = region.warnings, []data.BlockReading{{MaskResampled: region.maskResampled}}
	turned, resampled := map[string]bool{}, map[string]bool{}
	for _, job := range jobs {
		for _, at := range job.positions {
			set.Origins[at].Converted, set.Origins[at].Resampled = converted[job.file], job.way.resampler != nil
		}
		if job.way.resampler != nil {
			resampled[job.file] = true
		} else if job.header.Grid.Orientation() != region.grid.Orientation() {
			turned[job.file] = true
		}
	}
	if len(converted) > 0 {
		unit, _ := nifti.Unit(region.grid)
		set.Notes = append(set.Notes, fmt.Sprintf("%d of %d files state another unit of length, which was converted to %s", len(converted), len(im.files), unit))
	}
	if len(turned) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("%d of %d files were reoriented to %s", len(turned), len(im.files), region.grid.Orientation()))
	}
	if len(resampled) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("%d of %d files were resampled (trilinear) to the grid of %s", len(resampled), len(im.files), region.owner))
	}
}

// doubtSides returns the note on files whose two affines mirror each other, if there are any.
func doubtSides(files ...string) []string {
	if len(files) == 0 {
		return nil
	}
	return []string{"the qform and sform of " + data.List(files) + " disagree on left and right; the sform was used, " +
		"so check the sides, and correct the header with fslorient -copysform2qform or -copyqform2sform"}
}
