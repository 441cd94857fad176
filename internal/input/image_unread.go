package input

import (
	"context"
	"slices"

	"example.org/sigspace/data"
)

// UnreadImages describes a set of images whose voxels have not been read. [Reopen]
// reads any part of it.
type UnreadImages struct {
	Set      *data.Set // without values
	Single   bool      // float32 holds every file's values
	Unmasked bool      // Set has all voxels, the background too
}

// ListImages is Open for the sheet, the mask and the headers alone. It returns nil
// unless the samples are images.
func ListImages(ctx context.Context, spec Spec) (*UnreadImages, error) {
	sheet, kind, err := identify(ctx, spec)
	if err != nil || kind != data.Image {
		return nil, err
	}
	var unread UnreadImages
	unread.Set, err = openImagesWith(ctx, spec, sheet, func(im *images, _ context.Context, samples []sample, region *region) (*data.Set, error) {
		jobs, err := im.plan(samples, region)
		if err != nil {
			return nil, err
		}
		unread.Single, unread.Unmasked = im.fitFloat32(), region.voxels == nil
		set := newSet(samples, region.space())
		im.noteChanges(set, jobs, region)
		return set, nil
	})
	if err == nil {
		record(unread.Set, spec)
	}
	return &unread, err
}

// WithoutBackground returns the set as Open would, given which voxels are finite
// and not 0 in some sample, with the listed features that it keeps: nil for all.
func (u *UnreadImages) WithoutBackground(signal []bool) (*data.Set, []int32, error) {
	if !u.Unmasked || !slices.Contains(signal, false) {
		return u.Set, nil, nil
	}
	set, region := *u.Set, region{grid: u.Set.Space.Grid, reference: u.Set.Space.Reference}
	for voxel, kept := range signal {
		if kept {
			region.voxels = append(region.voxels, int32(voxel))
		}
	}
	if region.voxels == nil {
		return nil, nil, inFile(set.Origins[0].File, errAllBackground)
	}
	set.Space = region.space()
	noteBackground(&set)
	return &set, region.voxels, nil
}
