package cli

import (
	"unicode/utf8"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// addRows puts each score on a line, and the heading on the first. Positive is the class that sensitivity is of.
func (l *lines) addRows(heading string, rows []data.ScoreRow, positive string) {
	for _, row := range rows {
		l.add(heading, "%s %s", row.Label(positive), scoreWithDoubt(row))
		if heading = ""; row.Name == "r" && row.Value < 0 {
			l.add("", "%s", row.Meaning(positive))
		}
	}
}

func scoreWithDoubt(row data.ScoreRow) string {
	text := row.Format(row.Value)
	if row.HasChance() {
		text += " (chance " + row.FormatChance() + ")"
	}
	if row.Interval != nil {
		text += ", 95% interval " + row.FormatInterval()
	}
	return text
}

// addLevels gives the main score at each level, if there are any. Where a level leaves that undefined, it gives the next.
func (l *lines) addLevels(by *data.ByLevel, main []data.ScoreRow) {
	if by == nil {
		return
	}
	const mostShown = 25
	shown, width := by.Levels[:min(mostShown, len(by.Levels))], 0
	for _, level := range shown {
		width = max(width, utf8.RuneCountInString(level.Name()))
	}
	l.add("Scores by", "%s, where chance is the best single answer for the level", by.Column)
	for _, level := range shown {
		l.add("", "%-*s %13s %s", width, level.Name(), words.Count(level.Samples, "sample")+":", levelScore(level, main))
	}
	if more := len(by.Levels) - len(shown); more > 0 {
		l.add("", "and %s, in summary.json", words.Count(more, "more level"))
	}
}

// levelScore words the first of some scores that a level defines.
func levelScore(level data.LevelScores, main []data.ScoreRow) string {
	score := "no score is defined"
	for _, wanted := range main {
		if row, defined := level.Row(wanted.Name); defined {
			if score = row.Name + " " + scoreWithDoubt(row); row.Interval == nil {
				score += ", no interval"
			}
			break
		}
	}
	if row, defined := level.Row("MAE"); defined { // since R² depends on the level's own spread
		score += "; MAE " + row.Format(row.Value)
	}
	if len(level.Classes) == 1 {
		score += "; one class only"
	}
	return score
}
