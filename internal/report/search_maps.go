package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
)

// drawPlaces shows a search's maps, and one table of its regions or peaks.
func (r result) drawPlaces(page *figure.Page) {
	intro := fmt.Sprintf("Each feature shows the score of the %s around it, so the information may lie a radius away, or farther after steps that mix features.", r.Summary.Search.Thing)
	if r.ofRegions() {
		intro = "Each feature shows the score of its region, or of the best one if it has several."
		page.Add("Regions", "", r.placesFigure())
	}
	maps, peaksUnderMaps := r.searchMaps(), !r.ofRegions() && r.Space.Grid != nil
	if intro = strings.Join(append([]string{intro}, r.mapsIntro()...), " "); peaksUnderMaps {
		intro += fmt.Sprintf(" A peak beats all other centres within its own %s. The table has those of %s that pass the threshold.", r.Summary.Search.Thing, r.placesFile())
	}
	figures := slices.DeleteFunc(geometry.Of(r.Space).Figures(r.Underlay, maps, linalg.Wrap(1, r.Space.Features, maps[0].Values)), func(f figure.Figure) bool {
		_, ranksFeatures := f.Panels[0].Body.(figure.Table)
		return ranksFeatures
	})
	if first, _ := r.Space.Locate(0); len(figures) == 0 && first.Space.Kind == data.Surface {
		page.Notes = append(page.Notes, "To see the regions on the cortex, give --mesh FILE for each hemisphere.")
	}
	if page.Add("Maps", intro, figures...); !r.ofRegions() && !peaksUnderMaps {
		page.Add("Peaks", "", r.placesFigure())
	}
}

// searchMaps returns the scores and any p-values, on scales that all blocks share.
func (r result) searchMaps() []figure.Map {
	search, scores := r.Summary.Search, slices.Clone(r.Maps[analysis.Score].Values.Row(0))
	for j := range scores {
		if math.IsNaN(r.Statistics[j]) {
			scores[j] = math.NaN()
		}
	}
	// Noise has an R² below 0, but no one would call that a score above chance.
	kind := figure.Kind{Title: search.Score, Stem: analysis.Score, Scale: figure.Rising, Floor: max(0, search.Chance)}
	if kind.Floor == search.Chance {
		kind.FloorName = "chance"
	}
	maps := []figure.Map{{Kind: kind, Values: scores}}
	if p := r.Maps[analysis.FeatureP].Values; p != nil {
		maps[0].P = p.Row(0)
		maps = append(maps, figure.Map{Kind: r.kindOf(analysis.FeatureP), Values: p.Row(0)})
	}
	regions := r.Atlas.Names(r.Space.Features)
	for k := range maps {
		maps[k].Regions, maps[k].Peaks, maps[k].ByRegion = regions, r.Peaks, r.ofRegions()
	}
	return figure.ShareScales(maps)
}
