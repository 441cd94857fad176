package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/targets"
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
	page.Add(title, "Validation: "+r.Summary.Validation+". Hover over a point for its name.", figures...)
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
		score := scores.Rows(scored.Chance, data.ScoreIntervals{})[0].Value
		points.Add(float64(k+1), score, row.Format(score))
	}
	return figure.NewFigure("Repeats", "The same samples, dealt into other folds. The first deal is the one that the rest of this page shows. Their spread is no interval for new samples.", figure.Chart{
		X: figure.Axis{Label: "Deal of the folds", Whole: true}, Y: figure.Axis{Label: "Held-out " + row.Name},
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

// confusion counts the samples by their observed and their predicted class.
func confusion(classes []string, outcomes []data.Outcome) [][]int {
	counts, index := make([][]int, len(classes)), map[string]int{}
	for k, class := range classes {
		counts[k], index[class] = make([]int, len(classes)), k
	}
	for _, o := range outcomes {
		counts[index[o.Observed.Class]][index[o.Predicted.Class]]++
	}
	return counts
}

func confusionFigure(classes []string, outcomes []data.Outcome) figure.Figure {
	drawn := figure.NewFigure("Confusion matrix", "Held-out samples. The shade is the share of each observed class; hover for the count.",
		figure.Heatmap{Target: outcomes[0].Target, Classes: classes, Counts: confusion(classes, outcomes)})
	if drawn.Wide = len(classes) > figure.FewClasses; len(classes) > figure.MostNamed {
		drawn.Caption += fmt.Sprintf(" All %d classes are drawn, but there is no room to name each.", len(classes))
	}
	return drawn
}

func (r result) rocFigure() figure.Figure {
	return rocFigure("A class against the rest, from the held-out outputs of all folds together. The AUC above compares samples only within a fold.",
		r.Summary.Target, r.Summary.Classes, r.Validation.HeldOut.Probabilities(), r.HeldOut)
}

// rocFigure has one curve for two classes. Too many for the colours are pooled, and have a panel each.
func rocFigure(caption, target string, classes []string, probabilities *data.Matrix, outcomes []data.Outcome) figure.Figure {
	const mostPanels = 200
	curve := func(name string, colour int, pooled ...int) figure.Series {
		var calls []call
		for _, k := range pooled {
			for i, o := range outcomes {
				calls = append(calls, call{probabilities.At(i, k), o.Observed.Class == classes[k]})
			}
		}
		x, y := roc(calls)
		return figure.Curve(name, figure.Colour(colour), x, y)
	}
	chart := func(curves ...figure.Series) figure.Chart {
		return figure.Chart{
			X: figure.Axis{Label: "False positive rate"}, Y: figure.Axis{Label: "True positive rate"}, Legend: target,
			Series: append([]figure.Series{{Mark: figure.Dashes, Colour: figure.Grey, X: []float64{0, 1}, Y: []float64{0, 1}}}, curves...),
		}
	}
	if k := targets.Positive(classes); len(classes) == 2 {
		return figure.NewFigure("ROC curve", caption, chart(curve(classes[k], 0, k)))
	} else if len(classes) <= figure.Colours {
		var curves []figure.Series
		for k, class := range classes {
			curves = append(curves, curve(class, k, k))
		}
		return figure.NewFigure("ROC curve", caption, chart(curves...))
	}
	drawn := figure.Figure{Title: "ROC curve", Chooser: "Class", Caption: caption + someOf(mostPanels, len(classes), "curve", "those of the first classes", predictionsFile),
		Panels: []figure.Panel{{Name: "all, pooled", Body: chart(curve("all classes, pooled", 0, data.Indices(len(classes))...))}}}
	for k, class := range classes[:min(mostPanels, len(classes))] {
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: class, Body: chart(curve(class, 0, k))})
	}
	return drawn
}

// call is the probability given to a class, and whether the sample is of it.
type call struct {
	probability float64
	right       bool
}

func roc(calls []call) (falseRate, trueRate []float64) {
	slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(b.probability, a.probability) })
	falseRate, trueRate = []float64{0}, []float64{0}
	wrong, right := 0.0, 0.0
	for i, c := range calls {
		if c.right {
			right++
		} else {
			wrong++
		}
		if i < len(calls)-1 && calls[i+1].probability == c.probability {
			continue
		}
		if n := len(falseRate); n > 1 && (falseRate[n-2] == wrong || trueRate[n-2] == right) { // the last point is no corner
			falseRate, trueRate = falseRate[:n-1], trueRate[:n-1]
		}
		falseRate, trueRate = append(falseRate, wrong), append(trueRate, right)
	}
	for i := range falseRate {
		falseRate[i], trueRate[i] = falseRate[i]/wrong, trueRate[i]/right
	}
	return falseRate, trueRate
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
		caption += map[bool]string{
			false: " The statistic is how much of the held-out error the features remove.",
			true:  " Labels were shuffled in each condition and in both, and this is the test with the largest p.",
		}[r.Summary.Cross != nil]
	}
	if len(r.Summary.Blocks) > 1 {
		caption += " " + blockStatistic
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

func candidatesFigure(scored *data.Scored) figure.Figure {
	if scored.Candidates == nil || scored.Rows() == nil {
		return figure.Figure{}
	}
	all := scored.Candidates
	weight := formatted("%.2f", numberColumn("Weight", func(i int) float64 { return all[i].Weight }))
	weight.Marks = func(i int) bool { return all[i].Weight > 0 }
	score := numberColumn("Held-out "+scored.Rows()[0].Name, func(i int) float64 { return mainScore(scored, all[i].CV) })
	score.Text = func(i int) string { return scored.ScoreOf(all[i]) }
	table := figure.Table{Rows: len(all), Columns: []column{textColumn("Candidate", func(i int) string { return all[i].Name }), weight, score}}
	return figure.NewFigure("Candidates", "Each is scored alone in the outer folds. The best of several scores is optimistic, so report that of the blend.", table)
}

func tuningFigure(trials []data.Trial) figure.Figure {
	if len(trials) < 2 {
		return figure.Figure{}
	}
	errors := figure.Axis{Label: "Inner held-out error", Log: true}
	drawn := figure.Figure{Title: "Tuning", Chooser: "Against", Caption: "The final model's tuning. Each outer fold tuned for itself, so this minimum is not the score."}
	for _, along := range []struct {
		axis  figure.Axis
		value func(data.Trial) float64
	}{
		{figure.Axis{Label: "Effective parameters"}, func(t data.Trial) float64 { return t.EffectiveParameters }},
		{figure.Axis{Label: "Features kept", Whole: true}, func(t data.Trial) float64 { return float64(t.Features) }},
		{figure.Axis{Label: "Decay", Log: true}, func(t data.Trial) float64 { return t.Decay }},
		{figure.Axis{Label: "Components", Whole: true}, func(t data.Trial) float64 { return float64(t.Components) }},
	} {
		if !slices.ContainsFunc(trials, func(t data.Trial) bool { return along.value(t) > 0 }) || trials[0].Hidden > 0 && !along.axis.Log {
			continue // a network's components are told by its curve's name
		}
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: along.axis.Label, Body: figure.Chart{X: along.axis, Y: errors, Series: tuningCurves(trials, along.axis, along.value)}})
	}
	return drawn
}

// tuningCurves has one curve, or one for each network that was tried.
func tuningCurves(trials []data.Trial, axis figure.Axis, value func(data.Trial) float64) (series []figure.Series) {
	var names []string
	curves := map[string][]data.Trial{}
	for _, trial := range trials {
		name := ""
		if trial.Hidden > 0 {
			name = words.Count(trial.Hidden, "unit") + ", all components"
			if trial.Components > 0 {
				name = words.Count(trial.Hidden, "unit") + ", " + words.Count(trial.Components, "component")
			}
		}
		if curves[name] == nil {
			names = append(names, name)
		}
		curves[name] = append(curves[name], trial)
	}
	chosen, colour := figure.Series{Name: "chosen", Colour: figure.Orange}, figure.Blue
	for _, name := range names {
		line, points := figure.Series{Mark: figure.Line, Colour: colour}, figure.Series{Name: name, Colour: colour}
		if colour++; colour == chosen.Colour {
			colour++
		}
		slices.SortStableFunc(curves[name], func(a, b data.Trial) int { return cmp.Compare(value(a), value(b)) })
		for _, trial := range curves[name] {
			x, tip := value(trial), fmt.Sprintf("%s %s, error %s", axis.Label, figure.Number(value(trial)), figure.Number(trial.Error))
			if line.Add(x, trial.Error, ""); trial.Chosen {
				chosen.Add(x, trial.Error, tip)
			} else {
				points.Add(x, trial.Error, tip)
			}
		}
		series = append(series, line, points)
	}
	return append(series, chosen)
}

func learningFigure(scored *data.Scored) figure.Figure {
	if len(scored.LearningCurve) < 2 || scored.Rows() == nil {
		return figure.Figure{}
	}
	row, points := scored.Rows()[0], figure.Series{}
	for _, point := range scored.LearningCurve {
		score := math.NaN()
		if rows := point.Rows(scored.Chance, data.ScoreIntervals{}); rows != nil {
			score = rows[0].Value
		}
		points.Add(float64(point.Samples), score, fmt.Sprintf("%d samples: %s", point.Samples, row.Format(score)))
	}
	return figure.NewFigure("Learning curve", "The same folds, trained on part of their groups. If the curve still rises at its end, more samples would help.", figure.Chart{
		X: figure.Axis{Label: "Training samples", Whole: true, Include: []float64{0}}, Y: figure.Axis{Label: "Held-out " + row.Name},
		Series: []figure.Series{{Mark: figure.Line, X: points.X, Y: points.Y}, points},
		Guides: []figure.Guide{{Name: "chance", At: row.Chance, Colour: figure.Grey}},
	})
}
