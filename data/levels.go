package data

// ByLevel has the scores of the samples at each level of a column, such as each site.
type ByLevel struct {
	Column string        `json:"column"`
	Levels []LevelScores `json:"levels"` // in natural order, and then the samples without a value
}

// LevelScores are the scores of the predicted samples at one level.
type LevelScores struct {
	Level   string `json:"level"` // empty for the samples without a value
	Samples int    `json:"samples"`
	// Units counts the groups, or else the samples, that the intervals take to be independent.
	Units    int            `json:"units"`
	Classes  map[string]int `json:"classes,omitempty"` // the samples of each
	Scores   Scores         `json:"scores"`
	Interval ScoreIntervals `json:"interval"`
	// Chance is the best score of one answer for the whole level, so that telling the levels apart earns nothing.
	Chance Scores `json:"chance"`
}

// Name is the level as a reader is shown it.
func (l LevelScores) Name() string {
	if l.Level == "" {
		return "(no value)"
	}
	return l.Level
}

// Row returns the score of the given name, if the level's samples define it.
func (l LevelScores) Row(name string) (row ScoreRow, defined bool) {
	for _, row := range append(l.Scores.Rows(l.Chance, l.Interval), l.Scores.FurtherRows(l.Chance, l.Interval, true)...) {
		if row.Name == name {
			return row, true
		}
	}
	return row, false
}
