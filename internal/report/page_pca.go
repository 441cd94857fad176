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
	colourings := r.colourings(slices.Concat(r.colour, r.Named))
	if colourings == nil {
		colourings = []colouring{{levels: []string{""}, of: make([]int, len(r.IDs))}}
	}
	return r.colouredFigure(title, caption, axes, data.Indices(len(x)), x, y, colourings)
}
