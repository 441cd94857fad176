package data

// Cross describes cross-decoding, in which [Scored.CV] is of the samples of another condition than was learned from.
type Cross struct {
	Train        string    `json:"train"` // the conditions, as COL=VALUE
	Test         string    `json:"test"`
	TrainWhere   Condition `json:"train_where"` // their parts
	TestWhere    Condition `json:"test_where"`
	TrainSamples int       `json:"train_samples"`
	TestSamples  int       `json:"test_samples"`
	// WithinValidation is the folds of [Scored.Within], in words.
	WithinValidation string `json:"within_validation"`
}

// Within has the held-out scores within the condition that cross-decoding learns from.
type Within struct {
	CV         Scores         `json:"cv"`
	CVInterval ScoreIntervals `json:"cv_interval"`
	Chance     Scores         `json:"chance"`
}

// InWords is as [Scored.InWords].
func (w *Within) InWords() string {
	return (&Scored{CV: w.CV, CVInterval: w.CVInterval, Chance: w.Chance}).InWords()
}
