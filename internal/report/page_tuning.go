package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/words"
)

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
	drawn := figure.Figure{Title: "Tuning", Chooser: "Against", Caption: "The final model's tuning. These errors are not the score, for which the tuning was done again without the held-out samples."}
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
