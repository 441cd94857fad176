package report

import (
	"fmt"
	"io"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/words"
)

// mostPoints is the most samples that one chart shows.
const mostPoints = 2500

const pointHint = "Hover over a point, or tap it, for its name."

// WritePage writes a result as one HTML page that works offline.
func WritePage(w io.Writer, of *analysis.Result, options Options) error {
	r, s := result{of, options.Colour}, &of.Summary
	page := newPage(Judge(s), s.Worries, slices.Concat(designNotes(s), s.Notes))
	page.Subtitle, page.Methods, page.Command = subtitle(s), Methods(s), options.Command
	if s.Search != nil {
		r.drawSearch(page)
	} else {
		r.drawModel(page)
	}
	page.Notes = append(page.Notes, ColourNotes(of, options.Colour)...)
	return page.Write(w)
}

func (r result) drawModel(page *figure.Page) {
	s := &r.Summary
	for _, scored := range s.Each() {
		page.Facts = append(page.Facts, scoreFacts(scored, "Held-out ", s.Targets != nil)...)
	}
	if s.Selected != nil {
		page.Facts = append(page.Facts, figure.Fact{Label: "Features selected", Value: words.Number(*s.Selected), Detail: "by the final model"})
	}
	switch r.Model.Request.Analysis {
	case request.PCA:
		r.drawComponents(page)
	case request.Subspace:
		r.drawSubspace(page)
	default:
		page.Title = fmt.Sprintf("Predicting %s with %s", s.Target, r.Validation.Title)
	}
	for t, scored := range s.Each() {
		r.drawEvidence(page, t, scored)
	}
	r.drawDiagnostics(page)
	r.drawPLS(page)
	r.drawBlocks(page)
	r.drawMaps(page)
	page.Add("Regions", "", r.patternByRegionFigure())
	page.Add("The alarm", "", distanceFigure(r.Model.Alarm, data.Pick(r.IDs, r.Calibrated), nil))
}

// someOf says how many things a page shows, how they were chosen, and which file has all. It is empty if none is left out.
func someOf(shown, all int, thing, chosen, file string) string {
	if shown >= all {
		return ""
	}
	return fmt.Sprintf(" This shows %s of %s, %s; %s has all.", words.Number(shown), words.Count(all, thing), chosen, file)
}

// where returns the items for which something holds.
func where[T any](items []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !holds(item) })
}
