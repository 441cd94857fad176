package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/version"
	"example.org/sigspace/internal/words"
)

// mostPoints is the most samples that one chart shows.
const mostPoints = 2500

// WritePage writes a result as one HTML page that works offline.
func WritePage(w io.Writer, of *analysis.Result, options Options) error {
	r, s := result{of, options.Colour}, &of.Summary
	page := &figure.Page{Subtitle: r.subtitle(), Worries: slices.Clone(s.Warnings), Methods: r.methods(), Command: options.Command}
	if s.Search != nil {
		r.drawSearch(page)
	} else {
		r.drawModel(page)
	}
	for _, note := range s.Notes {
		if slices.Contains(r.Worries, note) {
			page.Worries = append(page.Worries, note)
		} else {
			page.Notes = append(page.Notes, note)
		}
	}
	page.Notes = append(page.Notes, ColourNotes(of, options.Colour)...)
	return page.Write(w)
}

func (r result) drawModel(page *figure.Page) {
	s := &r.Summary
	if r.Validation != nil {
		r.judgeModel(page)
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
	if maps := r.shownMaps(); maps != nil {
		page.Add("Maps", mapsIntro(r.Maps), geometry.Of(r.Space).Figures(r.Underlay, maps, r.leadingMaps())...)
	}
	page.Add("Regions", "", r.patternByRegionFigure())
	page.Add("The alarm", "", distanceFigure(r.Model.Alarm, data.Pick(r.IDs, r.Calibrated), nil))
}

func (r result) subtitle() string {
	parts := []string{words.Count(r.Summary.Samples, "sample"), words.Count(r.Summary.Features, "feature")}
	if r.Summary.Groups > 0 {
		parts[0] += " in " + words.Count(r.Summary.Groups, "group")
	}
	if r.Summary.Prep != "" {
		parts = append(parts, "prepared by "+r.Summary.Prep)
	}
	return strings.Join(append(parts, "sigspace "+version.String()), " · ")
}

// judgeModel puts the verdict on each target's score at the top of the page.
func (r result) judgeModel(page *figure.Page) {
	var verdicts []string
	for _, scored := range r.Summary.Each() {
		if scored.Rows() == nil {
			continue
		}
		verdict, doubtful := verdictOn(scored)
		if beside := scored.BesideConfounds(); beside != "" {
			verdict += " That leaves out all that the confounds explain. The same folds give " + beside + "."
		}
		if m := scored.ScoredModel; m != nil {
			verdict += fmt.Sprintf(" The scored model learned from the %s alone (%s).", words.Count(m.Samples, "training sample"), m.Describe())
		}
		if c := r.Summary.Cross; c != nil {
			verdict += fmt.Sprintf(" It learned from %s and was tested on %s. Within the first, its %s.", c.Train, c.Test, scored.Within.InWords())
		}
		if spread := scored.OverRepeats(); spread != "" {
			verdict += " Repeating gives " + spread + "."
		}
		verdicts, page.Doubtful = append(verdicts, verdict), page.Doubtful || doubtful
		page.Facts = append(page.Facts, scoreFacts(scored, "Held-out ", r.Summary.Targets != nil)...)
	}
	if r.Summary.SavedModelSawTest {
		verdicts = append(verdicts, "The saved model and its maps were fitted again on all samples: it has seen the test ones, so they cannot test it.")
	}
	page.Verdict = strings.Join(verdicts, " ")
	r.judgeDesign(page)
}

// scoreFacts are the headline numbers of a target, or the main one if it is among several.
func scoreFacts(scored *data.Scored, prefix string, several bool) (facts []figure.Fact) {
	rows := scored.Rows()
	if several {
		rows = rows[:1]
		rows[0].Name += " of " + scored.Target
	}
	for _, row := range rows {
		detail := "chance " + row.FormatChance()
		if row.Interval != nil {
			detail = row.FormatInterval() + "; " + detail
		}
		facts = append(facts, figure.Fact{Label: prefix + row.Name, Value: row.Format(row.Value), Detail: detail})
	}
	if p := scored.PermutationP; p != nil && !several {
		facts = append(facts, figure.Fact{Label: "p-value", Value: fmt.Sprintf("%.2g", *p), Detail: words.Count(scored.Permutations, "permutation")})
	}
	return facts
}

// judgeDesign says what the score rests on.
func (r result) judgeDesign(page *figure.Page) {
	switch s := r.Summary; {
	case s.Unit == "":
		page.Notes = append(page.Notes, "Samples were taken to be independent. If several come from one subject, run or batch, the score is optimistic until --group names that column.")
	case s.Units < 10:
		page.Worries = append(page.Worries, fmt.Sprintf("The score rests on only %d groups, so it is a rough guide to new ones.", s.Units))
	}
}

// scoreInWords states the main score with all that qualifies it.
func scoreInWords(scored *data.Scored) string {
	if p := scored.PermutationP; p != nil {
		return fmt.Sprintf("%s; p = %.2g", scored.InWords(), *p)
	}
	return scored.InWords()
}

func verdictOn(scored *data.Scored) (verdict string, doubtful bool) {
	row, p, evidence := scored.Rows()[0], scored.PermutationP, scoreInWords(scored)
	clearOfChance := row.Interval != nil && row.Interval[0] > row.Chance
	switch {
	case row.Value <= row.Chance:
		return fmt.Sprintf("The model predicts %s no better than chance: %s.", scored.Target, evidence), true
	case p != nil && *p > novelty.Level, p == nil && !clearOfChance:
		return fmt.Sprintf("The model may be no better than chance at predicting %s: %s.", scored.Target, evidence), true
	case !clearOfChance:
		return fmt.Sprintf("The samples carry information about %s, but how well new ones are predicted is uncertain: %s.", scored.Target, evidence), true
	}
	return fmt.Sprintf("The model predicts %s better than chance: %s.", scored.Target, evidence), false
}

// distanceFigure ranks the left-out distances, and sets any new samples after them.
// Ids names the former, and may be nil.
func distanceFigure(calibration novelty.Calibration, ids []string, fresh []data.Prediction) figure.Figure {
	order := data.Indices(len(calibration.LeftOut))
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(calibration.LeftOut[a].Distance, calibration.LeftOut[b].Distance)
	})
	alarm := novelty.NewAlarm(calibration)
	usual := figure.Series{Name: "training, left out", Colour: figure.Grey}
	passed, alarmed := figure.Series{Name: "new", Colour: figure.Blue}, figure.Series{Name: "new, alarmed", Colour: figure.Orange}
	if fresh == nil {
		alarmed.Name = "outlier"
	}
	for rank, i := range order {
		name, series := "", &usual
		if len(ids) > 0 {
			name = ids[i]
		}
		if fresh == nil && slices.Contains(alarm.Outliers, i) {
			series = &alarmed
		}
		if series != &usual || rank%(1+len(order)/mostPoints) == 0 {
			series.Add(float64(rank+1), calibration.LeftOut[i].Distance, name)
		}
	}
	for k, i := range data.SpreadOut(len(fresh), mostPoints) {
		series := &passed
		if fresh[i].Novelty.Novel {
			series = &alarmed
		}
		series.Add(float64(len(order)+1+k), fresh[i].Novelty.Distance, fresh[i].ID)
	}
	chart := figure.Chart{
		X: figure.Axis{Label: "Sample", Whole: true}, Y: figure.Axis{Label: "Distance", Log: len(alarmed.Y) > 0 && slices.Max(alarmed.Y) > 10*alarm.DistanceLimit()}, Flat: true,
		Series: slices.DeleteFunc([]figure.Series{usual, passed, alarmed}, func(s figure.Series) bool { return s.X == nil }),
		Guides: []figure.Guide{{Name: "alarm threshold", At: alarm.DistanceLimit(), Colour: figure.Orange}},
	}
	return figure.NewFigure("Distance from the space of the training samples",
		"Each training sample is measured with its own group left out. A new sample raises the alarm above the threshold, or below it if it lies far out within that space.", chart).Widened()
}
