package analysis

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// leadingRegions is the number of regions that a summary lists for each map.
const leadingRegions = 5

// WithAtlas returns the result of a fit with its pattern summed up by the regions of its space.
func (r Result) WithAtlas(atlas *data.Atlas) (*Result, error) {
	pattern := r.Maps[explain.Pattern]
	switch {
	case r.Atlas != nil:
		return nil, errors.New("the result has an atlas already; start from the one that has none")
	case r.Summary.Analysis != string(request.Fit) || pattern.Values == nil || pattern.Values.Cols != len(r.Mean):
		return nil, errors.New("only the pattern of a fit is summed up by region; leave the atlas out")
	case !atlas.Fits(len(r.Mean)):
		return nil, errors.New("the atlas is not of the maps' features; open it for the result's Space")
	}
	r.Atlas = atlas
	for k := range pattern.Names {
		ranked := r.patternByRegion(k)
		r.Regions = append(r.Regions, ranked...)
		r.Summary.LeadingRegions = append(r.Summary.LeadingRegions, ranked[:min(leadingRegions, len(ranked))]...)
	}
	s := &r.Summary
	_, notes, worries := SortNotes(atlasNotes(atlas)) // none of which is grave, so they may come last
	s.Atlas, s.Notes, s.Worries = describeAtlas(atlas), slices.Concat(s.Notes, notes), slices.Concat(s.Worries, worries)
	return &r, nil
}

// patternByRegion ranks the regions by their strength in one map of the pattern.
func (r Result) patternByRegion(k int) (ranked []data.RegionPattern) {
	pattern := r.Maps[explain.Pattern]
	p := r.CorrectedP(pattern.Names[k])
	sumUp := func(features []int) (s data.RegionPattern) {
		significant := 0
		for _, j := range features {
			if math.IsNaN(r.Mean[j]) {
				continue
			}
			value := pattern.Values.At(k, j)
			s.Features, s.Mean, s.RMS = s.Features+1, s.Mean+value, s.RMS+value*value
			if p != nil && p[j] <= validate.Significance {
				significant++
			}
		}
		if s.Mean, s.RMS = s.Mean/float64(s.Features), math.Sqrt(s.RMS/float64(s.Features)); p != nil {
			s.Significant = &significant
		}
		return s
	}
	usual, all := map[string]float64{}, data.Indices(len(r.Mean))
	for _, span := range r.Space.Spans() {
		block, _ := r.Space.Locate(span.Lo)
		usual[block.Name] = sumUp(all[span.Lo:span.Hi]).RMS
	}
	for _, region := range r.Atlas.Regions {
		s := sumUp(region.Features)
		block, _ := r.Space.Locate(region.Features[0])
		if s.Map, s.Region, s.Strength = pattern.Names[k], region.Name, s.RMS/usual[block.Name]; data.Finite(s.Strength) {
			ranked = append(ranked, s)
		}
	}
	slices.SortStableFunc(ranked, func(a, b data.RegionPattern) int { return cmp.Compare(b.Strength, a.Strength) })
	return ranked
}

// CorrectedP returns the features' p-values that go with the map of some name, or nil if they were not tested.
// A hidden unit has none of its own, and takes the least over the outputs, which the correction spans.
func (r Result) CorrectedP(name string) []float64 {
	p := r.Maps[FeatureP]
	if k := slices.Index(p.Names, name); k >= 0 {
		return p.Values.Row(k)
	} else if p.Values == nil {
		return nil
	}
	least := slices.Clone(p.Values.Row(0))
	for k := range p.Names {
		for j, value := range p.Values.Row(k) {
			least[j] = min(least[j], value)
		}
	}
	return least
}

// carryAtlas returns an atlas of one space for that which preparation has left of it.
func carryAtlas(atlas *data.Atlas, raw, prepared *data.Space) (*data.Atlas, error) {
	if atlas == nil {
		return nil, errors.New("--atlas is missing; name a label image, a label file or gene sets")
	}
	if !atlas.Fits(raw.Features) {
		return nil, errors.New("the atlas is not of the set's features; open it for the set's Space")
	}
	if raw.Features == prepared.Features {
		return atlas, nil
	}
	from, to, places := geometry.Of(raw), geometry.Of(prepared), slices.Repeat([]int{-1}, raw.Features)
	for j, kept := 0, 0; j < len(places) && kept < prepared.Features; j++ {
		if from.Label(j) == to.Label(kept) {
			places[j], kept = kept, kept+1
		}
	}
	carried := *atlas
	carried.Features, carried.Regions = prepared.Features, slices.Clone(atlas.Regions)
	for k, region := range atlas.Regions {
		carried.Regions[k].Features = slices.DeleteFunc(data.Pick(places, region.Features), func(j int) bool { return j < 0 })
	}
	return &carried, nil
}

func describeAtlas(atlas *data.Atlas) *data.AtlasRecord {
	return &data.AtlasRecord{Files: atlas.Files, Regions: len(atlas.Regions)}
}

// atlasNotes are those of reading an atlas.
func atlasNotes(atlas *data.Atlas) words.Notes {
	notes := words.Remarks(atlas.Notes...)
	for _, doubt := range atlas.Doubts {
		notes = notes.With(words.Worry, "%s", doubt)
	}
	return notes
}
