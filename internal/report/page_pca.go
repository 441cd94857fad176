package report

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

func (r result) drawComponents(page *figure.Page) {
	d := r.Summary.Decomposition
	page.Title = "Principal components"
	if d.SSM {
		page.Title = "Scaled Subprofile Model"
	}
	const width = 0.4
	training := figure.Series{Name: "training", Mark: figure.Bars, Colour: figure.Grey, Width: width}
	heldOut := figure.Series{Name: "held out", Mark: figure.Bars, Colour: figure.Blue, Width: width}
	for k, variance := range d.Variance {
		share := 100 * variance / d.VarianceTotal
		training.Add(float64(k+1)-width/2, share, fmt.Sprintf("pc%d, training: %.1f%%", k+1, share))
		if v := d.VarianceHeldOut[k]; v != nil {
			share = 100 * *v / d.VarianceTotal
			heldOut.Add(float64(k+1)+width/2, share, fmt.Sprintf("pc%d, held out: %.1f%%", k+1, share))
		}
	}
	seen, expected := fmt.Sprintf("%.1f%%", floats.Sum(training.Y)), fmt.Sprintf("%.1f%%", floats.Sum(heldOut.Y))
	page.Verdict += fmt.Sprintf(" With %s, %s of the training samples' variance is explained; expect %s in new samples.", words.Count(len(d.Variance), "component"), seen, expected)
	page.Facts = append(page.Facts, figure.Fact{Label: "Held-out variance", Value: expected, Detail: "training " + seen})

	variances := figure.NewFigure("Variance explained", "The gap is what the training samples overstate ("+d.HeldOutBy+").", figure.Chart{
		X: figure.Axis{Label: "Component", Whole: true}, Y: figure.Axis{Label: "Share of total variance (%)"}, Series: []figure.Series{training, heldOut},
	})
	figures := []figure.Figure{variances}
	for k := 0; k < min(4, len(d.Variance)); k += 2 {
		figures = append(figures, r.scoreFigure(fmt.Sprint("pc", k+1), fmt.Sprint("pc", k+2), "Scores", "The training samples on the components."))
	}
	if r.Validation != nil {
		figures = append(figures, r.scoreFigure("expression"+analysis.HeldOutSuffix, "", "Expression of the pattern", "Each sample's score from the fold that held it out."))
	}
	page.Add("Components", r.componentCounts()+" Hover over a point for its name.", figures...)
}

// componentCounts says what each number of components is for.
func (r result) componentCounts() string {
	s := &r.Summary
	var p paragraph
	p.say("The result keeps %s to describe the samples.", words.Count(s.ComponentsKept, "component"))
	if r.Validation != nil && s.Tuning != nil {
		p.say("The pattern has its own number, tuned to predict %s: it combines the first %d.", s.Target, s.Components)
	}
	return strings.Join(p, " ")
}

func (r result) coordinate(name string) []float64 {
	if i := slices.IndexFunc(r.Coordinates, func(c data.Coordinate) bool { return c.Name == name }); i >= 0 {
		return r.Coordinates[i].Values
	}
	return nil
}

// scoreFigure plots two coordinates, or the first over the samples if there is no
// second, once for each colouring.
func (r result) scoreFigure(first, second, title, caption string) figure.Figure {
	x, y := r.coordinate(first), r.coordinate(second)
	axes := figure.Chart{X: figure.Axis{Label: first}, Y: figure.Axis{Label: second}}
	if y == nil {
		x, y = floats.Span(make([]float64, len(x)), 1, float64(len(x))), x
		axes = figure.Chart{X: figure.Axis{Label: "Sample", Whole: true}, Y: figure.Axis{Label: strings.ReplaceAll(first, "_", " ")}}
	}
	drawn := figure.Figure{Title: title, Caption: caption, Chooser: "Colour by"}
	for _, colouring := range r.colourings() {
		chart := axes
		chart.Series = colouring.series(data.SpreadOut(len(x), mostPoints), x, y, r.IDs)
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: colouring.column, Body: chart})
	}
	return drawn
}

// colouring sorts the samples into a few named levels.
type colouring struct {
	column string
	levels []string
	of     []int
}

func (c colouring) series(samples []int, x, y []float64, ids []string) []figure.Series {
	series := make([]figure.Series, len(c.levels))
	for level, name := range c.levels {
		series[level] = figure.Series{Name: name, Colour: figure.Colour(level)}
	}
	for _, i := range samples {
		series[c.of[i]].Add(x[i], y[i], ids[i])
	}
	return series
}

// colourings offers the sheet's columns that have a few values, and its numeric ones by
// quartile, the target first. So no single sample's details reach the page.
func (r result) colourings() (all []colouring) {
	const most = 6
	study := r.Model.Request
	columns := []string{study.Target, study.Design.GroupColumn()}
	if r.Sheet != nil && len(r.Sheet.Columns) > 0 {
		columns = append(columns, slices.Delete(slices.Clone(r.Sheet.Columns), r.Sheet.ID, r.Sheet.ID+1)...)
	}
	for _, column := range slices.DeleteFunc(columns, func(name string) bool { return name == "" }) {
		cells, err := r.Sheet.Text(column)
		levels, of := data.Levels(cells)
		if values, _ := r.Sheet.Numbers(column); values != nil && len(levels) > min(figure.Colours, len(cells)/2) {
			levels, of = quartiles(values)
		}
		repeated := slices.ContainsFunc(all, func(c colouring) bool { return data.FoldName(c.column) == data.FoldName(column) })
		if err == nil && len(levels) > 1 && len(levels) <= min(figure.Colours, len(cells)/2) && !repeated && len(all) < most {
			all = append(all, colouring{column, levels, of})
		}
	}
	if all == nil {
		return []colouring{{levels: []string{""}, of: make([]int, len(r.IDs))}}
	}
	return all
}

func quartiles(values []float64) (levels []string, of []int) {
	sorted := slices.Sorted(slices.Values(values))
	cuts := slices.Compact([]float64{sorted[len(sorted)/4], sorted[len(sorted)/2], sorted[3*len(sorted)/4]})
	for _, cut := range cuts {
		levels = append(levels, "up to "+figure.Number(cut))
	}
	for _, v := range values {
		level, _ := slices.BinarySearch(cuts, v)
		of = append(of, level)
	}
	return append(levels, "more"), of
}
