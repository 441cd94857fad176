package report

import (
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

// drawEvidence adds the figures behind the score of the target with the given number.
func (r result) drawEvidence(page *figure.Page, t int, scored *data.Scored) {
	validated := r.validated()
	title, count := "Evidence", len(validated.Validation.HeldOut.Samples)
	if r.Summary.Targets != nil {
		title += " for " + scored.Target
	}
	heldOut := r.HeldOut[t*count:][:count]
	var figures []figure.Figure
	if r.Summary.Task == data.Classify {
		figures = append(figures, confusionFigure(r.Summary.Classes, heldOut), validated.rocFigure())
	} else {
		figures = append(figures, scatterFigure("Predicted against observed", "Each sample is predicted by a model that never saw it or its group."+thinned(count, predictionsFile), heldOut, figure.Blue))
		if scored.Hidden > 0 {
			figures = append(figures, scatterFigure("Training fit", "The final network on its own training samples. This is optimistic, and no estimate for new samples."+thinned(len(r.IDs), trainingFitFile),
				r.TrainingFit[t*len(r.IDs):][:len(r.IDs)], figure.Grey))
		}
	}
	rows := scored.AllRows(r.Summary.Spectra)
	figures = append(figures, scoreTable(rows, r.Summary.Positive))
	figures = append(figures, validated.heldOutFigure(heldOut), r.permutationFigure(scored), repeatsFigure(scored), candidatesFigure(scored), tuningFigure(scored.Tuning), learningFigure(scored))
	figures = append(figures, levelsFigure(scored.By, rows, r.Summary.Positive))
	page.Add(title, "Validation: "+r.Summary.Validation+". "+pointHint, figures...)
	group := r.Summary.Unit
	if col, found := r.Sheet.Find(group); !found || !r.namesColumn(col, r.Named...) {
		group = ""
	}
	drawErrors(page, strings.TrimPrefix(title, "Evidence"), group, r.Summary.Classes, heldOut)
}

// validated returns the result whose samples and folds the scores are of.
func (r result) validated() result {
	if r.Across != nil {
		r.Result = r.Across
	}
	return r
}

func repeatsFigure(scored *data.Scored) figure.Figure {
	if scored.OverRepeats() == "" {
		return figure.Figure{}
	}
	row, points := scored.Rows()[0], figure.Series{}
	for k, scores := range scored.Repeats.Each {
		score := mainScore(scored, &scores)
		points.Add(float64(k+1), score, row.Format(score))
	}
	return figure.NewFigure("Repeats", "The same samples, split into other folds. The rest of this page shows the first repeat. Their spread is no interval for new samples.", figure.Chart{
		X: figure.Axis{Label: "Repeat", Whole: true}, Y: figure.Axis{Label: "Held-out " + row.Name},
		Series: []figure.Series{points}, Guides: []figure.Guide{{Name: "chance", At: row.Chance, Colour: figure.Grey}},
	})
}

func scatterFigure(title, caption string, outcomes []data.Outcome, colour figure.Colour) figure.Figure {
	points := figure.Series{Colour: colour}
	for _, o := range data.Pick(outcomes, data.SpreadOut(len(outcomes), mostPoints)) {
		points.Add(o.Observed.Number, o.Predicted.Number, o.ID)
	}
	ends := []float64{slices.Min(points.X), slices.Max(points.X)}
	return figure.NewFigure(title, caption+" The dashed line is a perfect prediction.", figure.Chart{
		X: figure.Axis{Label: "Observed " + outcomes[0].Target}, Y: figure.Axis{Label: "Predicted " + outcomes[0].Target},
		Series: []figure.Series{{Mark: figure.Dashes, Colour: figure.Grey, X: ends, Y: ends}, points},
	})
}

func (r result) permutationFigure(scored *data.Scored) figure.Figure {
	test := scored.Permutation
	if test == nil {
		return figure.Figure{}
	}
	// A few wild fits would squeeze the rest into one bar.
	floor := min(-1, test.Observed, slices.Sorted(slices.Values(append([]float64{0}, test.Null...)))[len(test.Null)/20])
	null := slices.Clone(test.Null)
	for i := range null {
		null[i] = max(null[i], floor)
	}
	caption := fmt.Sprintf("The whole validation, repeated on shuffled targets (%s).", test.Scheme)
	if search := r.Summary.Search; search != nil {
		caption += fmt.Sprintf(" Each shuffle counts with its best %s, against the best that was observed.", search.Thing)
	} else {
		caption += words.If(r.Summary.Cross == nil, " The statistic is how much of the held-out error the features remove.",
			" Labels were shuffled in each condition and in both, and this is the test with the largest p.")
	}
	if len(r.Summary.Blocks) > 1 {
		caption += " For each labeling, the true one too, that is " + blockStatistic + "."
	}
	if slices.Contains(null, floor) {
		caption += fmt.Sprintf(" The first bar holds all below %.2g.", floor)
	}
	return figure.NewFigure("Permutation test", caption, permutationChart(test, null))
}

func permutationChart(test *data.Permutation, null []float64) figure.Chart {
	return figure.Chart{
		X: figure.Axis{Label: test.Statistic}, Y: figure.Axis{Label: "Permutations", Whole: true},
		Series: []figure.Series{figure.Histogram("shuffled", null, test.Observed)},
		Guides: []figure.Guide{{Name: "observed", At: test.Observed, Vertical: true, Colour: figure.Orange}},
	}
}

func learningFigure(scored *data.Scored) figure.Figure {
	if len(scored.LearningCurve) < 2 || scored.Rows() == nil {
		return figure.Figure{}
	}
	row, points := scored.Rows()[0], figure.Series{}
	for _, point := range scored.LearningCurve {
		score := mainScore(scored, &point.Scores)
		points.Add(float64(point.Samples), score, fmt.Sprintf("%d samples: %s", point.Samples, row.Format(score)))
	}
	return figure.NewFigure("Learning curve", "The same validation, with only part of the training samples. If the curve still rises at its end, more samples would help.", figure.Chart{
		X: figure.Axis{Label: "Training samples", Whole: true, Include: []float64{0}}, Y: figure.Axis{Label: "Held-out " + row.Name},
		Series: []figure.Series{{Mark: figure.Line, X: points.X, Y: points.Y}, points},
		Guides: []figure.Guide{{Name: "chance", At: row.Chance, Colour: figure.Grey}},
	})
}
