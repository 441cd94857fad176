package sigspace

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/parallel"
)

// Atlas lists named regions of a space, such as parcels of the brain or gene sets.
type Atlas = data.Atlas

// OpenAtlas reads the regions of a space from one or more files, such as one for each hemisphere;
// see docs/atlases.md. Names is a table with the name of each label of a lone file, and may be empty.
//
// Regions number the features of this space alone. The steps range and reference drop
// features, so open an atlas for [Set.Space] to check its files before the work, and for
// [Result.Space] to use it with the maps.
func OpenAtlas(ctx context.Context, paths []string, names string, space *data.Space) (_ *Atlas, err error) {
	defer parallel.CatchFault()(&err)
	return input.ReadAtlas(ctx, paths, names, space)
}

// RegionPattern sums up a model's pattern in one region.
type RegionPattern = data.RegionPattern

// WithAtlas returns the result of a fit with its pattern summed up by region, and with names for the
// peaks in its files and its report. The atlas must have been opened for [Result.Space].
func (r *Result) WithAtlas(atlas *Atlas) (*Result, error) {
	return newResult(r.whole().WithAtlas(atlas))
}
