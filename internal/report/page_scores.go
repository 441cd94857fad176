package report

import (
	"fmt"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// scoreTable lists every score. Positive is the class that sensitivity is of.
func scoreTable(rows []data.ScoreRow, positive string) figure.Figure {
	if rows == nil {
		return figure.Figure{}
	}
	table := figure.Table{Columns: []string{"Score", "Value", "95% interval", "Chance"}, Numeric: []bool{false, true, true, true}}
	caption := "On samples that the model never saw."
	for _, row := range rows {
		table.Rows = append(table.Rows, append([]string{row.Label(positive)}, scoreCells(row)...))
		if meaning := row.Meaning(positive); meaning != "" {
			caption += " " + meaning
		}
	}
	return figure.NewFigure("Scores", caption, table)
}

// scoreCells are a score's value, its interval and its chance level.
func scoreCells(row data.ScoreRow) []string {
	cells := []string{row.Format(row.Value), "", ""}
	if row.Interval != nil {
		cells[1] = row.FormatInterval()
	}
	if row.HasChance() {
		cells[2] = row.FormatChance()
	}
	return cells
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
		table := figure.Table{Columns: []string{by.Column, "Samples", score.Label(positive), "95% interval", "Chance"}, Numeric: []bool{false, true, true, true, true}}
		if grouped {
			table.Columns, table.Numeric = append(table.Columns, "Groups"), append(table.Numeric, true)
		}
		for _, level := range by.Levels {
			cells := []string{"undefined", "", ""}
			if row, defined := level.Row(score.Name); defined {
				cells = scoreCells(row)
			}
			table.Rows = append(table.Rows, slices.Concat([]string{level.Name(), strconv.Itoa(level.Samples)}, cells, []string{strconv.Itoa(level.Units)})[:len(table.Columns)])
		}
		drawn.Panels = append(drawn.Panels, figure.Panel{Name: score.Label(positive), Body: table})
	}
	return drawn
}
