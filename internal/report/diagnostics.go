package report

import (
	"io"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

func (r result) writeDiagnostics(w io.Writer) error {
	d, classes := r.Diagnostics, r.Summary.Task == data.Classify
	return writeColumns(w, len(d), []column{
		textColumn("id", func(i int) string { return d[i].ID }),
		textColumn("target", func(i int) string { return d[i].Target }),
		valueColumn("observed", classes, func(i int) data.Value { return d[i].Observed }),
		valueColumn("predicted", classes, func(i int) data.Value { return d[i].Predicted }),
		numberColumn("residual", func(i int) float64 { return d[i].Residual }),
		numberColumn("standardised_residual", func(i int) float64 { return d[i].Standardised }),
		numberColumn("leverage", func(i int) float64 { return d[i].Leverage }),
		numberColumn("distance", func(i int) float64 { return d[i].Distance }),
		textColumn("doubtful", func(i int) string { return strconv.FormatBool(d[i].Doubtful) }),
	})
}

func (r result) drawDiagnostics(page *figure.Page) {
	if r.Diagnostics == nil {
		return
	}
	intro := "A residual is the observed value less the held-out prediction."
	if r.Summary.Task == data.Classify {
		intro = "A residual is the held-out log odds against a sample's label, so one above 0 is misclassified."
	}
	page.Add("Diagnostics", intro+" A sample is doubtful if its residual is more than the others' explain, given how far out it lies. Hover over a point for its name.",
		r.residualFigure("Leverage", "To the right, the model extrapolates from the training samples.", func(d data.Diagnostic) float64 { return d.Leverage }),
		r.residualFigure("Distance", "To the right, a sample has more that no training sample has.", func(d data.Diagnostic) float64 { return d.Distance }))
}

// residualFigure plots each target's held-out residuals against a measure of how far out the samples lie.
func (r result) residualFigure(measure, caption string, of func(data.Diagnostic) float64) figure.Figure {
	drawn, each := figure.Figure{Title: measure + " and residual", Caption: caption, Chooser: "Target"}, r.Summary.Each()
	for _, scored := range each {
		own := slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d data.Diagnostic) bool { return d.Target != scored.Target })
		usual, doubtful := figure.Series{Colour: figure.Grey}, figure.Series{Colour: figure.Orange, Labelled: true}
		for rank, d := range own {
			if d.Doubtful {
				doubtful.Name = "doubtful"
				doubtful.Add(of(d), d.Residual, d.ID)
			} else if rank%(1+len(own)*len(each)/mostPoints) == 0 {
				usual.Add(of(d), d.Residual, d.ID)
			}
		}
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: scored.Target, Body: figure.Chart{
			X: figure.Axis{Label: measure}, Y: figure.Axis{Label: "Held-out residual"},
			Series: []figure.Series{usual, doubtful}, Guides: []figure.Guide{{Colour: figure.Grey}},
		}})
	}
	return drawn
}
