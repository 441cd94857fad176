package report

import (
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// scoreTable lists every score. Positive is the class that sensitivity is of.
func scoreTable(rows []data.ScoreRow, positive string) figure.Figure {
	if rows == nil {
		return figure.Figure{}
	}
	caption := "On samples that the model never saw."
	for _, row := range rows {
		if meaning := row.Meaning(positive); meaning != "" {
			caption += " " + meaning
		}
	}
	names := textColumn("Score", func(i int) string { return rows[i].Label(positive) })
	return figure.NewFigure("Scores", caption, figure.Table{Rows: len(rows), Columns: append([]column{names}, scoreColumns("Value", rows)...)})
}

// scoreColumns are the values of some scores, their intervals and their chance levels. An undefined value is NaN.
func scoreColumns(name string, rows []data.ScoreRow) []column {
	end := func(k int) func(int) float64 {
		return func(i int) float64 {
			if rows[i].Interval == nil {
				return math.NaN()
			}
			return rows[i].Interval[k]
		}
	}
	shown := func(c column, format func(data.ScoreRow) string, otherwise string) column {
		c.Text = func(i int) string {
			if math.IsNaN(c.Number(i)) {
				return otherwise
			}
			return format(rows[i])
		}
		return c
	}
	return []column{
		shown(numberColumn(name, func(i int) float64 { return rows[i].Value }), func(row data.ScoreRow) string { return row.Format(row.Value) }, "undefined"),
		shown(column{Name: "95% interval", Number: end(0), Upper: end(1)}, data.ScoreRow.FormatInterval, ""),
		shown(numberColumn("Chance", func(i int) float64 { return rows[i].Chance }), data.ScoreRow.FormatChance, ""),
	}
}

// mainScore is the one among some scores that a model is judged by, or NaN if they lack it.
func mainScore(model *data.Scored, scores *data.Scores) float64 {
	if scores != nil {
		for _, row := range scores.Rows(model.Chance, data.ScoreIntervals{}) {
			if row.Name == model.Rows()[0].Name {
				return row.Value
			}
		}
	}
	return math.NaN()
}

// levelsFigure has a table of the levels, if there are any, for each of the scores.
func levelsFigure(by *data.ByLevel, scores []data.ScoreRow, positive string) figure.Figure {
	if by == nil {
		return figure.Figure{}
	}
	drawn := figure.Figure{Title: "Scores by " + by.Column, Chooser: "Score", Wide: true, Caption: fmt.Sprintf(
		"The same predictions, scored within each %s. Chance is the best single answer for that level. A score is undefined where the level has too few samples or classes, and one group gives no interval. Among many levels, some score high or low by luck.", by.Column)}
	grouped := slices.ContainsFunc(by.Levels, func(level data.LevelScores) bool { return level.Units < level.Samples })
	for _, score := range scores {
		rows := slices.Repeat([]data.ScoreRow{{Value: math.NaN(), Chance: math.NaN()}}, len(by.Levels))
		for i, level := range by.Levels {
			if row, defined := level.Row(score.Name); defined {
				rows[i] = row
			}
		}
		table := figure.Table{Rows: len(rows), Columns: append([]column{
			textColumn(by.Column, func(i int) string { return by.Levels[i].Name() }),
			countColumn("Samples", func(i int) int { return by.Levels[i].Samples }),
		}, scoreColumns(score.Label(positive), rows)...)}
		if grouped {
			table.Columns = append(table.Columns, countColumn("Groups", func(i int) int { return by.Levels[i].Units }))
		}
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: score.Label(positive), Body: table})
	}
	return drawn
}
