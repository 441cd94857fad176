package report

import (
	"fmt"

	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/figure"
)

// drawPLS shows each target's components, if the model has any.
func (r result) drawPLS(page *figure.Page) {
	const width = 0.4
	var figures []figure.Figure
	for _, scored := range r.Summary.Each() {
		if scored.PLS == nil {
			continue
		}
		x := figure.Series{Name: "features", Mark: figure.Bars, Colour: figure.Grey, Width: width}
		y := figure.Series{Name: scored.Target, Mark: figure.Bars, Colour: figure.Blue, Width: width}
		var components []figure.Coordinate
		for k, c := range scored.PLS {
			components = append(components, r.coordinate(c.Name+analysis.TrainingSuffix, c.Name, fmt.Sprintf("%s (%.1f%% of the features' variance)", c.Name, 100*c.VarianceX)))
			x.Add(float64(k+1)-width/2, 100*c.VarianceX, fmt.Sprintf("%s, features: %.1f%%", c.Name, 100*c.VarianceX))
			y.Add(float64(k+1)+width/2, 100*c.VarianceY, fmt.Sprintf("%s, %s: %.1f%%", c.Name, scored.Target, 100*c.VarianceY))
		}
		suffix := ""
		if r.Summary.Targets != nil {
			suffix = " for " + scored.Target
		}
		figures = append(figures,
			figure.NewFigure("Variance explained"+suffix, "In the training samples.", figure.Chart{
				X: figure.Axis{Label: "Component", Whole: true}, Y: figure.Axis{Label: "Share of variance (%)"}, Legend: "Variance of", Series: []figure.Series{x, y},
			}),
			r.scoreFigure("Training scores"+suffix, "The training samples on the components.", components...))
	}
	if figures != nil {
		page.Add("PLS components", "The components were fitted to the target of these very samples, so even noise would seem to follow it here. "+
			"Only the held-out scores are evidence. The loadings are among the maps.", figures...)
	}
}
