package data

import "fmt"

// Learned describes a model and its validation.
type Learned struct {
	Task       Task     `json:"task"`
	Classes    []string `json:"classes,omitempty"`
	Positive   string   `json:"positive_class,omitempty"` // of two: the one that sensitivity is of
	Model      string   `json:"model"`
	Learner    string   `json:"learner,omitempty"` // the model and how it was tuned, to follow "predicted by"
	HeldOut    HeldOut  `json:"held_out"`
	Validation string   `json:"validation"` // the outer folds, in words
	Folds      int      `json:"folds"`
	Cross      *Cross   `json:"cross,omitempty"` // nil unless one condition is learned from, and another tested
	// Unit is the column whose levels count as independent in intervals; empty if samples do.
	Unit  string `json:"unit,omitempty"`
	Units int    `json:"units"`
	// SavedModelSawTest is set after a train and test split, whose test samples the saved model has learned from too.
	SavedModelSawTest bool `json:"saved_model_saw_test,omitempty"`
	// Spectra says that the features lie along a spectrum, so that SEP and RPD are shown.
	Spectra bool `json:"-"`
	// With several targets, each is scored in Targets, and Scored has only their mean R².
	Scored
	Targets []Scored `json:"targets,omitempty"`
}

// Scored is the evidence about one target.
type Scored struct {
	Target   string `json:"target"`
	Settings        // of the saved model, which is fitted on all samples
	// ScoredModel is the one that CV scores, after a train and test split. It is nil with several folds.
	ScoredModel *ScoredModel   `json:"scored_model,omitempty"`
	Candidates  []Candidate    `json:"candidates,omitempty"`     // all that a blend weighed
	PLS         []PLSComponent `json:"pls_components,omitempty"` // of the saved model

	CV          Scores          `json:"cv"`                     // on held-out samples
	CVInterval  ScoreIntervals  `json:"cv_interval"`            // 95%, from resampling groups
	Chance      Scores          `json:"chance"`                 // of each fold's training mean, or of the best single class
	TrainingFit Scores          `json:"training_fit"`           // optimistic: not an estimate for new samples
	Confounds   *ConfoundScores `json:"cv_confounds,omitempty"` // nil without confounds
	By          *ByLevel        `json:"by,omitempty"`           // nil unless it was asked for
	Repeats     *Repeats        `json:"repeats,omitempty"`      // likewise
	Within      *Within         `json:"within,omitempty"`       // nil except in cross-decoding

	PermutationP         *float64     `json:"permutation_p"` // nil without permutations
	Permutations         int          `json:"permutations"`
	PermutationScheme    string       `json:"permutation_scheme,omitempty"`
	PermutationStatistic string       `json:"permutation_statistic,omitempty"`
	Permutation          *Permutation `json:"-"`

	Tuning        []Trial      `json:"tuning,omitempty"`
	LearningCurve []CurvePoint `json:"learning_curve,omitempty"`
}

// ConfoundScores sets the features beside the confounds, on the same held-out samples
// as CV, which scores only what is left of the features without the confounds.
type ConfoundScores struct {
	Alone        Scores `json:"alone"`
	WithFeatures Scores `json:"with_features"`
	Added        Scores `json:"added"` // the second less the first
}

// BesideConfounds states the main score of the confounds alone, and what the features
// add. It is empty without confounds.
func (s *Scored) BesideConfounds() string {
	if s.Confounds == nil || s.Rows() == nil {
		return ""
	}
	main := func(scores Scores) ScoreRow { return scores.Rows(s.Chance, s.CVInterval)[0] }
	alone, both := main(s.Confounds.Alone), main(s.Confounds.WithFeatures)
	return fmt.Sprintf("%s %s from the confounds alone and %s with the features, which add %s", alone.Name, alone.Format(alone.Value), both.Format(both.Value), both.Format(both.Value-alone.Value))
}

// SetPermutation records a test.
func (s *Scored) SetPermutation(test Permutation) {
	s.Permutation, s.PermutationP, s.Permutations, s.PermutationScheme = &test, Defined(test.P), test.Count, test.Scheme
	s.PermutationStatistic = test.Statistic
}

// Rows lists the leading held-out scores that are defined, the main one first.
func (s *Scored) Rows() []ScoreRow { return s.CV.Rows(s.Chance, s.CVInterval) }

// AllRows is Rows, and after them the further scores that suit the samples.
func (s *Scored) AllRows(spectra bool) []ScoreRow {
	return append(s.Rows(), s.CV.FurtherRows(s.Chance, s.CVInterval, spectra)...)
}

// ScoreOf formats a candidate's main score.
func (s *Scored) ScoreOf(c Candidate) string {
	if c.CV == nil {
		return "given up"
	}
	if rows := c.CV.Rows(s.Chance, ScoreIntervals{}); rows != nil {
		return rows[0].Format(rows[0].Value)
	}
	return "undefined"
}

// Each returns the evidence about each target, of which there may be none.
func (l *Learned) Each() []*Scored {
	if l.Targets == nil && l.Target != "" {
		return []*Scored{&l.Scored}
	}
	each := make([]*Scored, len(l.Targets))
	for t := range each {
		each[t] = &l.Targets[t]
	}
	return each
}

// InWords states the main score with its interval and chance. It is empty if there is none.
func (s *Scored) InWords() string {
	if s.Rows() == nil {
		return ""
	}
	row, interval := s.Rows()[0], ""
	if row.Interval != nil {
		interval = " (95% interval " + row.FormatInterval() + ")"
	}
	return fmt.Sprintf("held-out %s is %s%s, where chance is %s", row.Name, row.Format(row.Value), interval, row.FormatChance())
}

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
	Hidden              int     `json:"hidden,omitempty"`   // a network's hidden units
	Features            int     `json:"features,omitempty"` // that a sparse model kept
	EffectiveParameters float64 `json:"effective_parameters,omitempty"`
	Error               float64 `json:"error"` // the learner's own loss per inner held-out sample
	Chosen              bool    `json:"chosen,omitempty"`
}

// BlendShare is one candidate's part in a blend.
type BlendShare struct {
	Name   string  `json:"name"`
	Weight float64 `json:"weight"`
}

// Candidate is one that a blend weighed, with its own scores in the outer folds. Those are nil if,
// on many samples, some fold gave it up early. The best of them is optimistic, since it is a choice.
type Candidate struct {
	BlendShare
	CV *Scores `json:"cv"`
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
