package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/searchlight"
	"example.org/sigspace/internal/validate"
)

// leastPeaks is the number of peaks that are listed even if they are not significant.
const leastPeaks = 10

// scoredSets is what a search found in each of its sets.
type scoredSets struct {
	layout
	searchlight.Result
}

func (s scoredSets) significant(set int) bool { return s.P != nil && s.P[set] <= validate.Significance }

// byScore puts the better of two sets first.
func (s scoredSets) byScore(a, b int) int {
	return cmp.Or(cmp.Compare(s.Scores[b], s.Scores[a]), cmp.Compare(s.Correlations[b], s.Correlations[a]), a-b)
}

// byEvidence is byScore, but for a significant set coming before any other.
func (s scoredSets) byEvidence(a, b int) int {
	if first := s.significant(a); first != s.significant(b) {
		return map[bool]int{true: -1, false: 1}[first]
	}
	return s.byScore(a, b)
}

func (s scoredSets) describe() data.Search {
	search := data.Search{Thing: s.Shape, Unit: s.Unit, Count: s.Len(), FewestFeatures: math.MaxInt}
	search.Score, search.Chance = headline(s.Chance)
	var features []int
	significant := 0
	for set := range s.Len() {
		features = s.Append(features[:0], set)
		search.FewestFeatures, search.MostFeatures = min(search.FewestFeatures, len(features)), max(search.MostFeatures, len(features))
		if s.significant(set) {
			significant++
		}
	}
	if s.P != nil {
		search.Significant = &significant
	}
	return search
}

// setOf returns the set that each feature shows in the maps, or −1: the one around it, or the best region that holds it.
func (s scoredSets) setOf(features int) []int {
	sets := slices.Repeat([]int{-1}, features)
	for set, centre := range s.Centres {
		sets[centre] = set
	}
	for set, region := range s.regions {
		for _, j := range region.Features {
			if sets[j] < 0 || s.byEvidence(set, sets[j]) < 0 {
				sets[j] = set
			}
		}
	}
	return sets
}

// maps also returns the test's statistic for each feature, which is NaN where there is no score.
func (s scoredSets) maps(features int, name string) (maps map[string]data.Maps, statistics []float64) {
	sets := s.setOf(features)
	spread := func(values []float64, background float64) data.Maps {
		all := slices.Repeat([]float64{background}, features)
		for j, set := range sets {
			if set >= 0 {
				all[j] = values[set]
			}
		}
		return data.Maps{Names: []string{name}, Values: linalg.Wrap(1, features, all), Background: background}
	}
	if maps = map[string]data.Maps{Score: spread(s.Scores, 0)}; s.P != nil {
		maps[FeatureP] = spread(s.P, 1)
	}
	return maps, spread(s.Correlations, math.NaN()).Values.Data
}

// places ranks all regions by their score, or else lists the peaks and their features.
func (s scoredSets) places(space *data.Space, atlas *data.Atlas) (places []data.Place, centres []int) {
	var ranked []int
	var names []string
	if s.regions != nil {
		ranked = slices.SortedFunc(slices.Values(data.Indices(s.Len())), s.byScore)
	} else {
		ranked, names = s.peaks(space.Features), atlas.Names(space.Features)
	}
	places = make([]data.Place, len(ranked))
	for k, set := range ranked {
		p := &places[k]
		if p.Features, p.Score = len(s.Append(nil, set)), s.Scores[set]; s.P != nil {
			p.P = new(s.P[set])
		}
		if s.regions != nil {
			p.Region = s.regions[set].Name
			continue
		}
		if p.Centre = geometry.Of(space).Label(s.Centres[set]); names != nil {
			p.Region = names[s.Centres[set]]
		}
		switch space.Kind {
		case data.Image:
			p.Position = new(geometry.Position(space, s.Centres[set]))
		case data.Picture: // whose discs are the same for each channel
			p.Centre = p.Centre[max(0, strings.Index(p.Centre, "pixel")):]
		}
	}
	if s.regions == nil {
		centres = data.Pick(s.Centres, ranked)
	}
	return places, centres
}

// peaks ranks the centres that are the best of their own neighbourhood: all that are significant, and a few more that are above chance.
func (s scoredSets) peaks(features int) (peaks []int) {
	sets := s.setOf(features)
	var around []int
	for _, set := range slices.SortedFunc(slices.Values(data.Indices(s.Len())), s.byEvidence) {
		if _, chance := headline(s.Chance); !s.significant(set) && (len(peaks) >= leastPeaks || peaks != nil && s.Scores[set] <= chance) {
			break
		}
		around = s.Append(around[:0], set)
		if !slices.ContainsFunc(around, func(j int) bool { return s.byEvidence(sets[j], set) < 0 }) {
			peaks = append(peaks, set)
		}
	}
	return peaks
}

// leading returns the first few of some ranked places, those that are significant before the others.
func leading(places []data.Place) []data.Place {
	doubt := func(p data.Place) int { return map[bool]int{false: 1}[p.P != nil && *p.P <= validate.Significance] }
	return slices.SortedStableFunc(slices.Values(places), func(a, b data.Place) int { return doubt(a) - doubt(b) })[:min(leadingRegions, len(places))]
}
