package input

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// Listing describes a set of images whose voxels have not been read. [Reopen]
// reads any part of it.
type Listing struct {
	Set      *data.Set // without values
	Single   bool      // float32 holds every file's values
	Unmasked bool      // Set has all voxels, the background too
}

// List is Open for the sheet, the mask and the headers alone. It returns nil
// unless the samples are images.
func List(ctx context.Context, spec Spec) (*Listing, error) {
	sheet, r, err := identify(ctx, spec)
	if err != nil || r.kind != data.Image {
		return nil, err
	}
	var listing Listing
	listing.Set, err = openImagesWith(ctx, spec, sheet, func(im *images, _ context.Context, samples []sample, region *region) (*data.Set, error) {
		jobs, err := im.plan(samples, region)
		if err != nil {
			return nil, err
		}
		listing.Single, listing.Unmasked = im.fitFloat32(), region.voxels == nil
		set := newSet(samples, region.space())
		im.noteChanges(set, jobs, region)
		return set, nil
	})
	return &listing, err
}

// WithoutBackground returns the set as Open would, given which voxels are finite
// and not 0 in some sample, with the listed features that it keeps: nil for all.
func (l *Listing) WithoutBackground(signal []bool) (*data.Set, []int32, error) {
	if !l.Unmasked || !slices.Contains(signal, false) {
		return l.Set, nil, nil
	}
	set, region := *l.Set, region{grid: l.Set.Space.Grid}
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

func noteBackground(set *data.Set) {
	size := set.Space.Grid.Size()
	set.Space.Background = true
	noteOmission(set, fmt.Sprintf("no mask: %d of %d voxels are 0 or not finite in every sample, and were left out as background", size-set.Space.Features, size))
}
