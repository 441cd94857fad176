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
		X: figure.Axis{Label: "Component", Whole: true}, Y: figure.Axis{Label: "Share of total variance (%)"}, Legend: "Samples", Series: []figure.Series{training, heldOut},
	})
	var components []figure.Coordinate
	for k, share := range training.Y {
		name := fmt.Sprint("pc", k+1)
		components = append(components, r.coordinate(name, name, fmt.Sprintf("%s (%.1f%% of training variance)", name, share)))
	}
	figures := []figure.Figure{variances, r.scoreFigure("Scores", "The training samples on the components.", components...)}
	if r.Validation != nil {
		figures = append(figures, r.scoreFigure("Expression of the pattern", "Each sample's score from the fold that held it out.",
			r.coordinate("expression"+analysis.HeldOutSuffix, "", "Held-out expression")))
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

// coordinate takes a column of the scores' file, with a name for a menu and a label for an axis.
func (r result) coordinate(column, name, label string) figure.Coordinate {
	i := slices.IndexFunc(r.Coordinates, func(c data.Coordinate) bool { return c.Name == column })
	return figure.Coordinate{Name: name, Axis: figure.Axis{Label: label}, Values: r.Coordinates[i].Values}
}

// scoreFigure plots any two of some coordinates, or a single one over the samples.
func (r result) scoreFigure(title, caption string, coordinates ...figure.Coordinate) figure.Figure {
	if len(coordinates) == 1 {
		order := figure.Coordinate{Axis: figure.Axis{Label: "Sample", Whole: true}, Values: floats.Span(make([]float64, len(r.IDs)), 1, float64(len(r.IDs)))}
		coordinates = []figure.Coordinate{order, coordinates[0]}
	}
	return r.scatterOf(title, caption, scoresFile, data.Indices(len(r.IDs)), coordinates, r.colourings(slices.Concat(r.colour, r.Named)))
}
