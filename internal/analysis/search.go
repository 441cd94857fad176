package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/searchlight"
	"example.org/sigspace/internal/words"
)

// Score is the stem of a search's map of scores.
const Score = "score"

// Search scores the neighbourhood of each feature, or else each region of an atlas of the set's space.
// A searchlight needs no atlas, and names its peaks by one.
func Search(ctx context.Context, set *data.Set, r request.Request, atlas *data.Atlas) (*Result, error) {
	prepared, err := Prepare(ctx, set, r.Chain)
	if err != nil {
		return nil, err
	}
	s, err := Plan(ctx, prepared, r)
	if err == nil && (atlas != nil || r.Analysis == request.Regions) {
		atlas, err = carryAtlas(atlas, s.Raw.Space, s.Set.Space)
	}
	if err == nil { // what is wrong with a radius shows before the data are multiplied
		_, err = s.newLayout(atlas, slices.Repeat([]bool{true}, s.Set.Space.Features))
	}
	if err != nil {
		return nil, err
	}
	g, err := s.reduce(ctx, nil) // which shows the duplicates and the gaps
	if err == nil {
		g, err = s.withRareFeatures(ctx, g)
	}
	if err == nil {
		s.Design, err = s.screen(ctx, g)
	}
	if err != nil {
		return nil, err
	}
	mean := g.Mean
	where, err := s.newLayout(atlas, gram.Usable(mean))
	if err != nil {
		return nil, err
	}
	folds, err := s.folds(s.Design)
	if err != nil {
		return nil, err
	}
	found, err := searchlight.Run(ctx, &folds, where.FeatureSets)
	if err := cmp.Or(err, memory.Unchanged(data.Files(s.Raw.Origins))); err != nil {
		return nil, err
	}
	return s.searchResult(scoredSets{where, found}, atlas, mean)
}

// layout is the sets that a search scores: neighbourhoods, or else regions.
type layout struct {
	geometry.Neighbourhoods
	regions []data.Region
	notes   words.Notes
}

func (s Planned) newLayout(atlas *data.Atlas, usable []bool) (l layout, err error) {
	if s.Request.Analysis == request.Searchlight {
		if l.Neighbourhoods, err = geometry.Within(s.Set.Space, s.Request.Radius, usable); err == nil && l.Len() == 0 {
			err = errors.New("no feature has both a place on the axis and a value in enough samples; check the files")
		}
		return l, err
	}
	var empty []string
	for _, region := range atlas.Regions {
		if region.Features = slices.DeleteFunc(slices.Clone(region.Features), func(j int) bool { return !usable[j] }); len(region.Features) > 0 {
			l.regions = append(l.regions, region)
		} else {
			empty = append(empty, region.Name)
		}
	}
	if l.regions == nil {
		return l, errors.New("no region of the atlas has a feature that is left to learn from; check --atlas, --mask and --prep")
	}
	if empty != nil {
		l.notes = l.notes.With(words.Remark, "Left out %s in which no feature is left to learn from: %s.", words.Count(len(empty), "region"), words.Some(empty))
	}
	l.Shape, l.Keys = "region", geometry.InOrder(len(l.regions))
	l.Append = func(list []int, set int) []int { return append(list, l.regions[set].Features...) }
	return l, nil
}

func (s Planned) searchResult(found scoredSets, atlas *data.Atlas, mean []float64) (*Result, error) {
	r := &Result{IDs: s.Set.IDs, Space: s.Set.Space, Sheet: s.Set.Sheet, Design: s.Design, Atlas: atlas, Mean: mean, Files: data.Files(s.Raw.Origins)}
	r.Maps, r.Statistics = found.maps(s.Set.Space.Features, s.Design.Target.Names[0])
	r.Places, r.Peaks = found.places(s.Set.Space, atlas)
	summary, search := describeStudy(s.Prepared, s.Request, s.Design, mean, r.Maps), found.describe()
	search.Radius, search.Leading = s.Request.Radius, leading(r.Places)
	if found.Second != "" {
		search.SecondTest, search.SecondUnit = found.Second, s.Design.Plan.Nesting.Unit()
	}
	summary.Search, summary.Learned = &search, describeValidation(s.Design, s.Set.Sheet, ridge.Kind.Name)
	summary.Target, summary.Chance = s.Design.Target.Names[0], found.Chance

	notes := slices.Concat(s.notes(), s.Design.Notes, words.Remarks(s.Design.Plan.Notes...), found.notes)
	if test := found.Test; test != nil {
		summary.SetPermutation(*test)
		notes = append(notes, words.Remarks(test.Notes...)...)
	}
	if atlas != nil {
		summary.Atlas, notes = describeAtlas(atlas), append(notes, atlasNotes(atlas)...)
	}
	if step := s.Request.Chain.Spreading(); step != "" {
		notes = notes.WithGrave(words.Caution, "a step of preparation can carry information from one place to others",
			"The step %s mixes each sample's features, so information from one place can show in others, however far away. Compare a search without it.", step)
	}
	if search.MostFeatures == 1 && found.regions == nil {
		notes = notes.With(words.Worry, "A radius of %g holds only the centre, so no pattern is learned; give a larger --radius.", search.Radius)
	}
	r.Summary = summary
	r.setNotes(notes)
	var err error
	r.Underlay, err = Underlay(s.Raw, s.Request.Chain, s.Set.Space, mean)
	return r, err
}
