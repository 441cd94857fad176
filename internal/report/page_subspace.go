package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

func (r result) drawSubspace(page *figure.Page) {
	found := &r.Summary.Relevance
	page.Title = "The relevant subspace for " + r.Summary.Target
	detail := "method " + r.Summary.Model
	if found.Halfspaces > 0 {
		detail = words.Count(found.Halfspaces, "halfspace")
	}
	page.Facts = slices.Insert(page.Facts, 0, figure.Fact{Label: "Dimension", Value: fmt.Sprint(found.Dimension), Detail: detail})

	figures := []figure.Figure{eigenvalueFigure(found)}
	if found.Dimension == 1 {
		figures = append(figures, r.lineFigure())
	}
	for _, pair := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
		if pair[1] < found.Dimension {
			figures = append(figures, r.planeFigure(pair[0], pair[1]))
		}
	}
	if found.Dimension > 0 && r.colourings(r.colour) != nil {
		var directions []figure.Coordinate
		for _, c := range r.Coordinates {
			directions = append(directions, r.coordinate(c.Name, c.Name, c.Name))
		}
		figures = append(figures, r.scoreFigure("Samples by column", "The training samples on the directions.", directions...))
	}
	page.Add("The subspace", "The directions were fitted to these samples, so they part them better than they would new ones.", figures...)
}

// eigenvalueFigure shows the moments' evidence, with as many directions marked as the result keeps.
func eigenvalueFigure(found *data.Relevance) figure.Figure {
	if found.Eigenvalues == nil {
		return figure.Figure{}
	}
	kept := figure.Series{Name: fmt.Sprintf("kept (%d)", found.Dimension), Colour: figure.Blue}
	others, shown := figure.Series{Name: "not kept", Colour: figure.Grey}, min(max(30, found.Dimension), len(found.Eigenvalues))
	for k, value := range found.Eigenvalues[:shown] {
		series := &others
		if k < found.Dimension {
			series = &kept
		}
		series.Add(float64(k+1), value, figure.Number(value))
	}
	proposed := floats.Count(func(value float64) bool { return value > found.NullEdge }, found.Eigenvalues)
	caption := fmt.Sprintf("Shuffled targets stay below the null edge, and the moments propose %s above it. ", words.Count(proposed, "direction"))
	judge := words.If(found.Halfspaces > 0, "the fitted halfspaces and held-out samples", "held-out samples")
	switch {
	case found.DimensionGiven:
		caption += fmt.Sprintf("The dimension, %d, was given.", found.Dimension)
	case found.Dimension == proposed:
		caption += fmt.Sprintf("The dimension is %d too.", found.Dimension)
	case found.Dimension < proposed:
		caption += fmt.Sprintf("The dimension is %d, since %s bear out no more: skewed or dependent samples make the moments propose too many.", found.Dimension, judge)
	default:
		caption += fmt.Sprintf("The dimension is %d, since %s need more.", found.Dimension, judge)
	}
	caption += someOf(shown, len(found.Eigenvalues), "eigenvalue", "the largest", summaryFile)
	return figure.NewFigure("Evidence for the dimension", caption, figure.Chart{
		X: figure.Axis{Label: "Direction, by rank", Whole: true}, Y: figure.Axis{Label: "Eigenvalue", Include: []float64{0}},
		Series: slices.DeleteFunc([]figure.Series{kept, others}, func(s figure.Series) bool { return s.X == nil }),
		Guides: []figure.Guide{{Name: "null edge", At: found.NullEdge, Colour: figure.Orange}},
	})
}

// byTarget colours the samples by their class, or by the quartile of their value.
func (r result) byTarget() figure.Colouring {
	classes, values := make([]string, len(r.IDs)), make([]float64, len(r.IDs))
	for i, outcome := range r.TrainingFit {
		classes[i], values[i] = outcome.Observed.Class, outcome.Observed.Number
	}
	c := figure.Colouring{Name: r.Summary.Target}
	if c.Levels, c.Of = data.Levels(classes); r.Summary.Task == data.Regress {
		c.Levels, c.Of = quartiles(values)
	}
	return c
}

// lineFigure shows a subspace of one dimension against the target.
func (r result) lineFigure() figure.Figure {
	x, rule := r.Coordinates[0].Values, r.Model.Main.Rule
	along := floats.Span(make([]float64, 300), slices.Min(x), slices.Max(x))
	chart := figure.Chart{X: figure.Axis{Label: r.Coordinates[0].Name}, Y: figure.Axis{Label: r.Summary.Target}}
	y, colours := make([]float64, len(x)), r.byTarget()
	if r.Summary.Task == data.Regress {
		curve := figure.Series{Name: "model", Mark: figure.Line, Colour: figure.Black, X: along}
		for _, v := range along {
			curve.Y = append(curve.Y, rule.Outputs([]float64{v})[0])
		}
		for i, outcome := range r.TrainingFit {
			y[i], colours.Of[i] = outcome.Observed.Number, 0
		}
		colours.Name, colours.Levels, chart.Series = "", []string{""}, []figure.Series{curve}
	} else {
		floats.Span(y, 1, float64(len(y)))
		chart.Y = sampleAxis
		for i, v := range along[1:] {
			if floats.MaxIdx(rule.Outputs(along[i:i+1])) != floats.MaxIdx(rule.Outputs([]float64{v})) {
				chart.Guides = append(chart.Guides, figure.Guide{At: (v + along[i]) / 2, Vertical: true, Colour: figure.Black})
			}
		}
	}
	chart = colours.Plot(chart, data.SpreadOut(len(x), mostPoints), x, y, r.IDs)
	caption := words.If(r.Summary.Task == data.Regress, "The black curve is the final model.", "A black line marks where the final model's answer changes.")
	return figure.NewFigure("Samples along the direction", caption+thinned(len(x), scoresFile), chart)
}

// planeFigure shows the plane of two directions through the mean. Where there are
// more, the boundaries hold only in that plane, so it shows the samples nearest to it.
func (r result) planeFigure(a, b int) figure.Figure {
	x, y := r.Coordinates[a], r.Coordinates[b]
	coloured := "Coloured by " + words.If(r.Summary.Task == data.Regress, "the quartiles of ", "") + r.Summary.Target + "."
	samples, caption := data.SpreadOut(len(r.IDs), mostPoints), coloured+thinned(len(r.IDs), scoresFile)
	if len(r.Coordinates) > 2 && len(r.IDs) > 500 {
		away := make([]float64, len(r.IDs))
		for k, c := range r.Coordinates {
			if k != a && k != b {
				floats.Add(away, floats.MulTo(make([]float64, len(away)), c.Values, c.Values))
			}
		}
		samples = data.Indices(len(away))
		slices.SortFunc(samples, func(i, j int) int { return cmp.Compare(away[i], away[j]) })
		samples = samples[:max(500, min(mostPoints, len(samples)/12))]
		caption = coloured + someOf(len(samples), len(r.IDs), "sample", "those nearest to this plane", scoresFile)
	}
	chart := r.byTarget().Plot(figure.Chart{X: figure.Axis{Label: x.Name}, Y: figure.Axis{Label: y.Name}}, samples, x.Values, y.Values, r.IDs)
	if r.Summary.Task == data.Classify {
		point := make([]float64, len(r.Coordinates))
		chart.Series = append(chart.Series, boundaries(data.Pick(x.Values, samples), data.Pick(y.Values, samples), func(u, v float64) int {
			point[a], point[b] = u, v
			return floats.MaxIdx(r.Model.Main.Rule.Outputs(point))
		}))
	}
	return figure.NewFigure(fmt.Sprintf("Samples on directions %d and %d", a+1, b+1), caption, chart)
}

// boundaries traces where class changes, over the range of the points, by marching squares.
func boundaries(x, y []float64, class func(x, y float64) int) figure.Series {
	const steps = 220
	us, vs := floats.Span(make([]float64, steps), slices.Min(x), slices.Max(x)), floats.Span(make([]float64, steps), slices.Min(y), slices.Max(y))
	var grid [steps][steps]int
	for i, u := range us {
		for j, v := range vs {
			grid[i][j] = class(u, v)
		}
	}
	line := figure.Series{Name: "learned boundary", Mark: figure.Line, Colour: figure.Black}
	for i := range steps - 1 {
		for j := range steps - 1 {
			corners, before := [5][2]int{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}, {i, j}}, len(line.X)
			for k, p := range corners[:4] {
				if q := corners[k+1]; grid[p[0]][p[1]] != grid[q[0]][q[1]] {
					line.Add((us[p[0]]+us[q[0]])/2, (vs[p[1]]+vs[q[1]])/2, "")
				}
			}
			if len(line.X) > before {
				line.Add(math.NaN(), math.NaN(), "")
			}
		}
	}
	return line
}
