package sigspace

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/request"
)

// Place is a region, or a peak of a searchlight, with its held-out score.
type Place = data.Place

// SearchlightOptions says where a searchlight looks. The study's Target and the Radius are required.
type SearchlightOptions struct {
	Study
	// Radius is in millimetres for brain images, in pixels for pictures, and in the axis's unit for spectra.
	Radius       float64
	Permutations *int   // by default DefaultPermutations
	Atlas        *Atlas // of the set's Space, to name the peaks; may be nil
}

// Check reports options that are wrong whatever the data.
func (o SearchlightOptions) Check() error {
	_, err := o.request()
	return err
}

func (o SearchlightOptions) request() (request.Request, error) {
	all := o.options()
	all.Radius, all.Permutations = o.Radius, o.Permutations
	return request.New(request.Searchlight, all)
}

// Searchlight cross-validates ridge regression on the features around each feature, and tests
// them all; see docs/searchlight.md. The result has the maps "score" and
// "p_corrected", and its peaks as Places. It has no Model.
func Searchlight(ctx context.Context, set *Set, options SearchlightOptions) (*Result, error) {
	return search(ctx, set, options, options.Atlas)
}

// RegionsOptions says which regions to score. The study's Target and the Atlas are required.
type RegionsOptions struct {
	Study
	Atlas        *Atlas // of the set's Space
	Permutations *int   // by default DefaultPermutations
}

// Check reports options that are wrong whatever the data and the atlas.
func (o RegionsOptions) Check() error {
	_, err := o.request()
	return err
}

func (o RegionsOptions) request() (request.Request, error) {
	all := o.options()
	all.Permutations = o.Permutations
	return request.New(request.Regions, all)
}

// Regions is [Searchlight] for the regions of an atlas, which the result ranks as its Places.
func Regions(ctx context.Context, set *Set, options RegionsOptions) (*Result, error) {
	return search(ctx, set, options, options.Atlas)
}

func search(ctx context.Context, set *Set, options requester, atlas *Atlas) (_ *Result, err error) {
	defer parallel.CatchFault()(&err)
	r, err := options.request()
	if err != nil {
		return nil, err
	}
	return newResult(analysis.Search(ctx, set, r, atlas))
}
