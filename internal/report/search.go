package report

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

func (r result) ofRegions() bool { return r.Summary.Analysis == string(request.Regions) }

func (r result) placesFile() string {
	if r.ofRegions() {
		return "regions.csv"
	}
	return namedPeaksFile
}

// placeColumns are those of the file and of the page's table.
func (r result) placeColumns() (columns []column) {
	all := r.Places
	if len(all) > 0 && all[0].Position != nil {
		for axis, name := range []string{"x", "y", "z"} {
			columns = append(columns, numberColumn(name, func(i int) float64 { return math.Round(1e3*all[i].Position[axis]) / 1e3 }))
		}
	} else if !r.ofRegions() {
		columns = append(columns, textColumn("centre", func(i int) string { return all[i].Centre }))
	}
	if r.Atlas != nil {
		columns = append(columns, textColumn("region", func(i int) string { return all[i].Region }))
	}
	return append(columns,
		numberColumn("features", func(i int) float64 { return float64(all[i].Features) }),
		numberColumn(analysis.Score, func(i int) float64 { return all[i].Score }),
		numberColumn(analysis.FeatureP, func(i int) float64 {
			if all[i].P == nil {
				return math.NaN()
			}
			return *all[i].P
		}))
}

func (r result) writePlaces(w io.Writer) error {
	return writeColumns(w, len(r.Places), r.placeColumns())
}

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
			figure.Fact{Label: "Significant", Value: humanize.Comma(int64(*search.Significant)), Detail: "of " + words.Count(search.Count, search.Thing)},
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
