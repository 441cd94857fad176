package report

import (
	"io"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// mostNamed is the most doubtful samples whose names a chart has room for.
const mostNamed = 10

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
	if len(r.Diagnostics) == 0 {
		return
	}
	intro := "A residual is the observed value less the held-out prediction."
	if r.Summary.Task == data.Classify {
		intro = "A residual is the held-out log odds against a sample's label, so one above 0 is misclassified."
	}
	intro += " A sample is doubtful if its residual is too large beside the others', given how far out it lies."
	switch {
	case r.Summary.Cross != nil:
		intro += " Only the samples with " + r.Summary.Cross.Train + " are judged."
	case r.Summary.SavedModelSawTest && len(r.Diagnostics) > len(r.HeldOut):
		intro += " These predictions come from folds of all samples, so that the training samples are judged too."
	}
	if r.Summary.Confounds != nil {
		intro += " The predictions include what the confounds explain."
	}
	byTarget := map[string][]data.Diagnostic{}
	for _, d := range r.Diagnostics {
		byTarget[d.Target] = append(byTarget[d.Target], d)
	}
	page.Add("Diagnostics", intro,
		r.residualFigure(byTarget, "Leverage", "To the right, the model extrapolates from the training samples.", func(d data.Diagnostic) float64 { return d.Leverage }),
		r.residualFigure(byTarget, "Distance", "To the right, a sample has more that no training sample has.", func(d data.Diagnostic) float64 { return d.Distance }),
		r.doubtfulFigure())
}

// residualFigure plots each target's held-out residuals against a measure of how far out the samples lie.
func (r result) residualFigure(byTarget map[string][]data.Diagnostic, measure, caption string, of func(data.Diagnostic) float64) figure.Figure {
	drawn := figure.Figure{Title: measure + " and residual", Caption: caption, Chooser: "Target"}
	for _, scored := range r.Summary.Each() {
		usual, doubtful := figure.Series{Colour: figure.Grey}, figure.Series{Colour: figure.Orange}
		for rank, d := range byTarget[scored.Target] {
			if d.Doubtful {
				doubtful.Name, doubtful.Labelled = "doubtful", rank < mostNamed
				doubtful.Add(of(d), d.Residual, d.ID)
			} else if rank%(1+len(r.Diagnostics)/mostPoints) == 0 {
				usual.Add(of(d), d.Residual, d.ID)
			}
		}
		drawn.Caption = caption + someOf(len(usual.X)+len(doubtful.X), len(byTarget[scored.Target]), "sample", "the doubtful ones and others evenly spaced", diagnosticsFile)
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: scored.Target, Body: figure.Chart{
			X: figure.Axis{Label: measure}, Y: figure.Axis{Label: "Held-out residual"},
			Series: []figure.Series{usual, doubtful}, Guides: []figure.Guide{{Colour: figure.Grey}},
		}})
	}
	return drawn
}

// doubtfulFigure lists the doubtful samples, and is empty without any.
func (r result) doubtfulFigure() figure.Figure {
	d, classes := r.Diagnostics, r.Summary.Task == data.Classify
	if !d[0].Doubtful {
		return figure.Figure{}
	}
	d = where(d, func(one data.Diagnostic) bool { return one.Doubtful })
	table := figure.Table{Rows: len(d), Columns: []column{
		textColumn("Sample", func(i int) string { return d[i].ID }),
		textColumn("Target", func(i int) string { return d[i].Target }),
		valueColumn("Observed", classes, func(i int) data.Value { return d[i].Observed }),
		valueColumn("Predicted", classes, func(i int) data.Value { return d[i].Predicted }),
		formatted("%.1f", numberColumn("Standardised residual", func(i int) float64 { return d[i].Standardised })),
	}}
	return figure.NewFigure("Doubtful samples", "The most doubtful come first, and "+diagnosticsFile+" ranks all samples.", table).Widened()
}
