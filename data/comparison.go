package data

// Comparison sets the held-out scores of results on the same samples and folds against each other.
type Comparison struct {
	Results    []string `json:"results"` // their names, in the order given
	Samples    int      `json:"samples"` // that were scored
	Folds      int      `json:"folds"`   // 1 for a test set, which needs no allowance for overlapping training folds
	Validation string   `json:"validation"`
	// Unit is the column whose levels count as independent; empty if samples do.
	Unit  string `json:"unit,omitempty"`
	Units int    `json:"units"`
	// Pairs has every pair of results, for each target in turn.
	Pairs    []Pair   `json:"pairs"`
	Warnings []string `json:"warnings,omitempty"` // reasons to distrust the differences
}

// Pair is the difference between two results in one score of one target.
type Pair struct {
	A          string  `json:"a"`
	B          string  `json:"b"`
	Target     string  `json:"target"`
	Score      string  `json:"score"` // its key in a summary, such as "r2"
	ScoreA     float64 `json:"score_a"`
	ScoreB     float64 `json:"score_b"`
	Difference float64 `json:"difference"` // the first less the second
	// Interval covers this pair's difference with 95% confidence, however many pairs there are.
	Interval Interval `json:"interval"`
	// P is two-sided, and corrected for all the pairs of the comparison by Holm's method.
	P            float64 `json:"p"`
	PUncorrected float64 `json:"p_uncorrected"`
	// Better is A or B if P is 0.05 or less, and else empty, which is no proof that they are equally good.
	Better string `json:"better,omitempty"`
}
