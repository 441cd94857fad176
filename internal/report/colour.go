package report

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
)

// Check reports a column of Colour that the sheet lacks.
func (o Options) Check(sheet *data.Sheet) error {
	for _, column := range o.Colour {
		if _, err := sheet.Column(column); err != nil {
			return fmt.Errorf("--colour: %w", err)
		}
	}
	return nil
}

// ColourNotes names those of some columns that cannot colour a result's samples.
func ColourNotes(r *analysis.Result, columns []string) (notes []string) {
	for _, column := range columns {
		if _, ok := colouringBy(r.Sheet, column); !ok {
			notes = append(notes, fmt.Sprintf("Column %s cannot colour the report: that takes numbers that vary, or from 2 to %d labels with twice as many samples.", data.Quote(column), figure.Colours))
		}
	}
	return notes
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

// colourings offers each of some columns that can colour, once. No other may reach the page.
func (r result) colourings(columns []string) (all []colouring) {
	for _, column := range columns {
		if c, ok := colouringBy(r.Sheet, column); ok && !slices.ContainsFunc(all, func(other colouring) bool { return other.column == c.column }) {
			all = append(all, c)
		}
	}
	return all
}

// colouringBy takes a column's few values, or else the quartiles of its numbers. So no
// single sample's details reach the page.
func colouringBy(sheet *data.Sheet, column string) (c colouring, ok bool) {
	col, ok := sheet.Find(column)
	if !ok || column == "" {
		return c, false
	}
	rows := slices.DeleteFunc(data.Indices(len(sheet.Rows)), func(row int) bool { return data.IsMissing(sheet.Cell(row, col)) })
	present, most := sheet.Pick(rows), min(figure.Colours, len(sheet.Rows)/2)
	cells, _ := present.Text(column)
	levels, of := data.Levels(cells)
	if values, _ := present.Numbers(column); values != nil && len(levels) > most {
		levels, of = quartiles(values)
	}
	c = colouring{sheet.Columns[col], levels, slices.Repeat([]int{len(levels)}, len(sheet.Rows))}
	for k, row := range rows {
		c.of[row] = of[k]
	}
	if len(rows) < len(sheet.Rows) {
		c.levels = append(c.levels, "missing")
	}
	return c, len(c.levels) > 1 && len(levels) <= most && len(c.levels) <= figure.Colours
}

// colouredFigure plots some samples once for each colouring. X and y have a value for every sample.
func (r result) colouredFigure(title, caption string, axes figure.Chart, samples []int, x, y []float64, colourings []colouring) figure.Figure {
	drawn := figure.Figure{Title: title, Caption: caption, Chooser: "Colour by"}
	if column := colourings[0].column; len(colourings) == 1 && column != "" { // which gets no menu
		drawn.Caption += " Coloured by " + column + "."
	}
	for _, c := range colourings {
		axes.Series = c.series(data.Pick(samples, data.SpreadOut(len(samples), mostPoints)), x, y, r.IDs)
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: c.column, Body: axes})
	}
	return drawn
}

// heldOutFigure shows a target's held-out predictions in the colours that were asked for, if any.
func (r result) heldOutFigure(outcomes []data.Outcome) figure.Figure {
	colourings, held := r.colourings(r.colour), r.Validation.HeldOut
	if colourings == nil {
		return figure.Figure{}
	}
	x, y := make([]float64, len(r.IDs)), make([]float64, len(r.IDs))
	axes := figure.Chart{X: figure.Axis{Label: "Observed " + outcomes[0].Target}, Y: figure.Axis{Label: "Predicted " + outcomes[0].Target}}
	for row, i := range held.Samples {
		x[i], y[i] = outcomes[row].Observed.Number, outcomes[row].Predicted.Number
	}
	if r.Summary.Task == data.Classify {
		axes = figure.Chart{X: figure.Axis{Label: "Sample", Whole: true}, Y: figure.Axis{Label: "Probability of the observed class"}}
		probabilities := held.Probabilities()
		for row, i := range held.Samples {
			x[i], y[i] = float64(i+1), probabilities.At(row, slices.Index(r.Summary.Classes, outcomes[row].Observed.Class))
		}
	}
	return r.colouredFigure("Held-out samples by column", "Colours that lie apart are predicted differently.", axes, held.Samples, x, y, colourings)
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
