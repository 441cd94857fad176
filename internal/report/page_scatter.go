package report

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// sampleAxis spreads out samples that have only one coordinate.
var sampleAxis = figure.Axis{Label: "Sample, in the order given", Whole: true}

// thinned says how many of some samples a chart leaves out, if any.
func thinned(samples int, file string) string {
	return someOf(mostPoints, samples, "sample", "evenly spaced in their order", file)
}

// scatterOf plots some samples on any two of their coordinates, which a file has, in each colouring.
func (r result) scatterOf(title, caption, file string, samples []int, coordinates []figure.Coordinate, colourings []figure.Colouring) figure.Figure {
	if len(colourings) == 1 { // which gets no menu
		caption += " Coloured by " + colourings[0].Name + "."
	} else if colourings == nil {
		colourings = []figure.Colouring{{Levels: []string{""}, Of: make([]int, len(r.IDs))}}
	}
	shown := data.Pick(samples, data.SpreadOut(len(samples), mostPoints))
	fit := min(len(coordinates), figure.RowsThatFit(len(shown)))
	caption += thinned(len(samples), file) + someOf(fit, len(coordinates), "component", "the leading ones", file)
	return figure.NewFigure(title, caption, figure.Scatter{IDs: r.IDs, Samples: shown, Coordinates: coordinates[:fit], Colourings: colourings})
}

// heldOutFigure shows a target's held-out predictions in the colours that were asked for, if any.
func (r result) heldOutFigure(outcomes []data.Outcome) figure.Figure {
	colourings, held := r.colourings(r.colour), r.Validation.HeldOut
	if colourings == nil {
		return figure.Figure{}
	}
	x, y := make([]float64, len(r.IDs)), make([]float64, len(r.IDs))
	axes := []figure.Coordinate{{Axis: figure.Axis{Label: "Observed " + outcomes[0].Target}, Values: x}, {Axis: figure.Axis{Label: "Predicted " + outcomes[0].Target}, Values: y}}
	for row, i := range held.Samples {
		x[i], y[i] = outcomes[row].Observed.Number, outcomes[row].Predicted.Number
	}
	if r.Summary.Task == data.Classify {
		axes[0].Axis, axes[1].Axis = sampleAxis, figure.Axis{Label: "Probability of the observed class"}
		probabilities := held.Probabilities()
		for row, i := range held.Samples {
			x[i], y[i] = float64(i+1), probabilities.At(row, slices.Index(r.Summary.Classes, outcomes[row].Observed.Class))
		}
	}
	return r.scatterOf("Held-out samples by column", "Colours that lie apart are predicted differently.", predictionsFile, held.Samples, axes, colourings)
}

// coordinate takes a column of the scores' file, with a name for a menu and a label for an axis.
func (r result) coordinate(column, name, label string) figure.Coordinate {
	i := slices.IndexFunc(r.Coordinates, func(c data.Coordinate) bool { return c.Name == column })
	return figure.Coordinate{Name: name, Axis: figure.Axis{Label: label}, Values: r.Coordinates[i].Values}
}

// scoreFigure plots any two of some coordinates, or a single one over the samples.
func (r result) scoreFigure(title, caption string, coordinates ...figure.Coordinate) figure.Figure {
	if len(coordinates) == 1 {
		order := figure.Coordinate{Axis: sampleAxis, Values: floats.Span(make([]float64, len(r.IDs)), 1, float64(len(r.IDs)))}
		coordinates = []figure.Coordinate{order, coordinates[0]}
	}
	return r.scatterOf(title, caption, scoresFile, data.Indices(len(r.IDs)), coordinates, r.colourings(slices.Concat(r.colour, r.Named)))
}
