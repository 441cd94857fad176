package data

// Task says whether a target is continuous or has classes.
type Task string

// The tasks. The empty Task asks for the target's values to decide.
const (
	Regress  Task = "regress"
	Classify Task = "classify"
)

// Trial is one setting that tuning tried.
type Trial struct {
	Decay               float64 `json:"decay,omitempty"`
	Components          int     `json:"components,omitempty"`
	EffectiveParameters float64 `json:"effective_parameters,omitempty"`
	Error               float64 `json:"error"` // the learner's own loss per inner held-out sample
	Chosen              bool    `json:"chosen,omitempty"`
}

// BlendShare is one candidate's part in a blend.
type BlendShare struct {
	Name   string  `json:"name"`
	Weight float64 `json:"weight"`
}

// Permutation is the outcome of a permutation test of one target.
type Permutation struct {
	P          float64   `json:"p"`
	Count      int       `json:"count"` // of labelings other than the true one
	Exhaustive bool      `json:"exhaustive"`
	Scheme     string    `json:"scheme"`    // in words
	Statistic  string    `json:"statistic"` // in words; higher is better
	Observed   float64   `json:"observed"`
	Null       []float64 `json:"-"` // the statistic of each other labeling
	Notes      []string  `json:"-"`
}

// CurvePoint is the held-out scores of fits on so many samples, on average over the folds.
type CurvePoint struct {
	Samples int `json:"samples"`
	Scores
}
