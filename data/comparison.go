package data

// Comparison sets the held-out scores of results on the same samples and folds against each other.
type Comparison struct {
	Results    []string `json:"results"` // their names, in the order given
	Samples    int      `json:"samples"` // that were scored
	Folds      int      `json:"folds"`   // 1 for a test set
	Validation string   `json:"validation"`
	// Fixed is set if all are evaluations. The pairs then speak of the saved models, and else of the ways to make one.
	Fixed bool `json:"fixed"`
	// Confidence is that of each interval: 0.95, or more where several pairs show no clear difference.
	Confidence float64 `json:"confidence"`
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
	// Interval leaves out 0 just if P is 0.05 or less; see [Comparison.Confidence].
	Interval Interval `json:"interval"`
	// P is two-sided, and corrected for all the pairs of the comparison by Holm's method.
	P            float64 `json:"p"`
	PUncorrected float64 `json:"p_uncorrected"`
	// Better is A or B if P is 0.05 or less, and else empty, which is no proof that they are equally good.
	Better string `json:"better,omitempty"`
	// Repeats has the difference in each deal of the folds, if both results repeated them. The test is of the first.
	Repeats []float64 `json:"repeats,omitempty"`
}
