package report

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/evaluate"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/version"
	"example.org/sigspace/internal/words"
)

func (e evaluation) page(command string) *figure.Page {
	s := e.Summary
	page := newPage(JudgeEvaluation(&s), s.Worries, s.Notes)
	page.Title, page.Subtitle = "Testing the model of "+s.Target+" on a cohort", words.Count(s.Samples, "sample")+" · sigspace "+version.String()
	page.Methods, page.Command = evaluationMethods(&s, modelInWords(e.Model)), command
	if e.Model.Evidence != "" {
		page.Notes = append(page.Notes, "From the model's own validation: "+e.Model.Evidence)
	}
	for t, tested := range s.Each() {
		e.addFacts(page, tested)
		e.draw(page, tested, where(e.Predictions[t*s.Samples:][:s.Samples], func(row data.TestedPrediction) bool { return row.LeftOut == "" }))
	}
	judged := slices.DeleteFunc(slices.Clone(e.Predictions[:s.Samples]), func(row data.TestedPrediction) bool {
		return !isJudged(row.Prediction) || row.LeftOut == data.InTraining || row.LeftOut == data.InTrainedGroup
	})
	if len(judged) > 0 {
		page.Add("The alarm", "", distanceFigure(e.Model.Alarm, nil, predictionsOf(judged)))
	}
	return page
}

// addFacts adds the headline numbers of a target.
func (e evaluation) addFacts(page *figure.Page, tested data.Tested) {
	page.Facts = append(page.Facts, scoreFacts(tested.AsHeldOut(), "Test ", e.Summary.Targets != nil)...)
	if e.Summary.Targets == nil {
		page.Facts = append(page.Facts, figure.Fact{Label: "Samples scored", Value: fmt.Sprint(tested.Scored), Detail: fmt.Sprint("of ", e.Summary.Samples)})
	}
}

// draw takes the rows of a target's scored samples.
func (e evaluation) draw(page *figure.Page, tested data.Tested, rows []data.TestedPrediction) {
	s, suffix, outcomes := e.Summary, "", make([]data.Outcome, len(rows))
	if s.Targets != nil {
		suffix = " for " + tested.Target
	}
	for i, row := range rows {
		outcomes[i] = data.Outcome{ID: row.ID, Target: tested.Target, Observed: row.Observed, Predicted: row.Value}
	}
	var figures []figure.Figure
	target, p := evaluate.AsTarget(e.Model, tested.Target, rows)
	if target.IsClass() {
		probabilities := p.Probabilities()
		for i := range outcomes {
			outcomes[i].Probabilities = probabilities.Row(i)
		}
		figures = append(figures, confusionFigure(target.ClassNames, outcomes))
		if tested.Test.AUC != nil {
			figures = append(figures, rocFigure("A class against the rest.", tested.Target, target.ClassNames, probabilities, outcomes))
		}
	} else {
		figures = append(figures, scatterFigure("Predicted against observed", "The scored samples."+thinned(len(rows), predictionsFile), outcomes, figure.Blue))
	}
	scores := tested.AsHeldOut().AllRows(s.Spectra)
	figures = append(figures, scoreTable(scores, s.Positive))
	if test := tested.Permutation; test != nil {
		figures = append(figures, figure.NewFigure("Permutation test", "The same predictions against shuffled targets ("+test.Scheme+").", permutationChart(test, test.Null)))
	}
	page.Add("Evidence"+suffix, pointHint, append(figures, levelsFigure(tested.By, scores, s.Positive), alarmScoresFigure(tested, scores, s.Positive))...)
	drawErrors(page, suffix, "", target.ClassNames, outcomes)
	page.Add("Calibration"+suffix, "", reliabilityFigure(tested, s.Positive), intervalsFigure(tested, rows))
}

func alarmScoresFigure(tested data.Tested, scores []data.ScoreRow, positive string) figure.Figure {
	if tested.WithoutAlarms == nil {
		return figure.Figure{}
	}
	by := &data.ByLevel{Column: "Alarm", Levels: []data.LevelScores{*tested.WithoutAlarms, *tested.OnlyAlarms}}
	by.Levels[0].Level, by.Levels[1].Level = "silent", "went off"
	drawn := levelsFigure(by, scores, positive)
	drawn.Title, drawn.Caption = "Scores with and without the alarm", "The alarm does not see the labels. The first row holds for a user who sets aside every sample that alarms."
	return drawn
}

func reliabilityFigure(tested data.Tested, positive string) figure.Figure {
	c, points := tested.Calibration, figure.Series{Colour: figure.Blue}
	if c.Reliability == nil {
		return figure.Figure{}
	}
	for _, bin := range c.Reliability {
		points.Add(bin.Predicted, bin.Observed, words.Count(bin.Samples, "sample"))
	}
	if positive == "" || len(tested.NewClasses) > 0 {
		positive = "the most probable class"
	}
	return figure.NewFigure("Reliability", "Each point is a bin of samples, and true probabilities lie on the dashed line. "+c.InWords()+".", figure.Chart{
		X: figure.Axis{Label: "Probability of " + positive}, Y: figure.Axis{Label: "Share that are of that class"},
		Series: []figure.Series{{Mark: figure.Dashes, Colour: figure.Grey, X: []float64{0, 1}, Y: []float64{0, 1}}, {Mark: figure.Line, X: points.X, Y: points.Y}, points},
	})
}

// intervalsFigure shows each error against the bounds of its prediction.
func intervalsFigure(tested data.Tested, rows []data.TestedPrediction) figure.Figure {
	if tested.Calibration.Slope == nil {
		return figure.Figure{}
	}
	inside, outside := figure.Series{Name: "within its interval", Colour: figure.Blue}, figure.Series{Name: "outside", Colour: figure.Orange}
	for _, row := range data.Pick(rows, data.SpreadOut(len(rows), mostPoints)) {
		series := &outside
		if row.Covered() {
			series = &inside
		}
		series.Add(row.Number, row.Observed.Number-row.Number, row.ID)
	}
	return figure.NewFigure("Errors and intervals", "Calibrated predictions scatter evenly about 0. Observed on predicted has the "+tested.Calibration.InWords()+"."+thinned(len(rows), predictionsFile), figure.Chart{
		X: figure.Axis{Label: "Predicted " + tested.Target}, Y: figure.Axis{Label: "Observed less predicted"},
		Series: slices.DeleteFunc([]figure.Series{inside, outside}, func(s figure.Series) bool { return s.X == nil }), Guides: []figure.Guide{{Colour: figure.Grey}},
	})
}
