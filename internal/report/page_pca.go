package report

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/floats"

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
	page.Add("Components", r.componentCounts()+" "+pointHint, figures...)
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
