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
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// drawSearch fills the page of a searchlight or of regions.
func (r result) drawSearch(page *figure.Page) {
	s, search := &r.Summary, r.Summary.Search
	page.Title = fmt.Sprintf("Where %s can be predicted: %s", s.Target, search.InWords())
	r.addSearchFacts(page)
	r.drawPlaces(page)
	page.Add("Evidence", "Validation: "+s.Validation+".", r.scoresFigure(), r.permutationFigure(&s.Scored))
}

func (r result) addSearchFacts(page *figure.Page) {
	s, search, best := &r.Summary, r.Summary.Search, r.Summary.Search.Leading[0]
	if search.Significant != nil {
		page.Facts = append(page.Facts,
			figure.Fact{Label: "Significant", Value: words.Number(*search.Significant), Detail: "of " + words.Count(search.Count, search.Thing)},
			figure.Fact{Label: "Least corrected p", Value: fmt.Sprintf("%.3g", *s.PermutationP), Detail: words.Count(s.Permutations, "permutation")})
	}
	page.Facts = append(page.Facts, figure.Fact{Label: "Held-out " + search.Score + " of the leading " + search.Thing, Value: fmt.Sprintf("%.3f", best.Score),
		Detail: fmt.Sprintf("%s; chance %.3f", figure.Shorten(best.Where(), 60), search.Chance)})
	if search.Count > 1 {
		page.Notes = append(page.Notes, fmt.Sprintf("The leading scores were chosen for being high, so they overstate what those %ss would score on new samples. The corrected p-values allow for that.", search.Thing))
	}
}

func (r result) placesFigure() figure.Figure {
	search, table := r.Summary.Search, figure.Table{Columns: []column{figure.RankColumn()}}
	headings := map[string]string{
		"x": "x (mm)", "y": "y", "z": "z", "centre": "Centre", "region": "Region", "features": "Features",
		analysis.Score: "Held-out " + search.Score, analysis.FeatureP: "Corrected p",
	}
	for _, c := range r.placeColumns() {
		switch c.Name {
		case analysis.Score:
			c = formatted("%.3f", c)
		case analysis.FeatureP:
			if search.Significant == nil {
				continue
			}
			c, table.MarkedAs = formatted("%.2g", c), "significant"
			c.Rising, c.Marks = true, func(i int) bool { return c.Number(i) <= validate.Significance }
		case "x", "y", "z":
			c = formatted("%.7g", c)
		}
		c.Name = headings[c.Name]
		table.Columns = append(table.Columns, c)
	}
	table.Rows = min(len(r.Places), figure.RowsThatFit(len(table.Columns)))
	title, caption := "The best "+search.Thing+"s of their surroundings", fmt.Sprintf("Each beats all other centres that lie within its own %s.", search.Thing)
	if r.ofRegions() {
		title, caption = "Regions by their score", "Each is learned and scored by itself."
	}
	if search.Significant != nil {
		caption += " Those with a corrected p of at most 0.05 are marked. It tests the correlation of the held-out outputs with the target, so it need not follow the score exactly."
	}
	caption += someOf(table.Rows, len(r.Places), "row", "by rank", r.placesFile())
	return figure.NewFigure(title, caption, table).Widened()
}

func (r result) scoresFigure() figure.Figure {
	search := r.Summary.Search
	var scores []float64
	for j := 0; !r.ofRegions() && j < len(r.Statistics); j++ {
		if !math.IsNaN(r.Statistics[j]) {
			scores = append(scores, r.Maps[analysis.Score].Values.At(0, j))
		}
	}
	for i := 0; r.ofRegions() && i < len(r.Places); i++ {
		scores = append(scores, r.Places[i].Score)
	}
	caption := "Without information they scatter about chance."
	if r.Summary.Task == data.Regress {
		caption = "Without information R² lies below 0, since each model has learned some noise."
		if slices.Min(scores) < -1 {
			caption += " The first bar holds all below −1."
		}
	}
	for i, score := range scores {
		scores[i] = max(score, -1)
	}
	return figure.NewFigure("Scores of all "+search.Thing+"s", caption, figure.Chart{
		X: figure.Axis{Label: "Held-out " + search.Score}, Y: figure.Axis{Label: "Number of " + search.Thing + "s", Whole: true},
		Series: []figure.Series{figure.Histogram("", scores, search.Chance)},
		Guides: []figure.Guide{{Name: "chance", At: search.Chance, Vertical: true, Colour: figure.Orange}},
	})
}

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
