package data

import (
	"fmt"
	"strings"
)

// Evaluated is the summary of a saved model's test on a labelled cohort.
type Evaluated struct {
	Analysis string   `json:"analysis"` // always "evaluate"
	Task     Task     `json:"task"`
	Classes  []string `json:"classes,omitempty"`        // the model's
	Positive string   `json:"positive_class,omitempty"` // of two: the one that sensitivity is of
	Samples  int      `json:"samples"`                  // of the cohort, whether they are scored or not
	// Spectra says that the features lie along a spectrum, so that SEP and RPD are shown.
	Spectra bool `json:"-"`

	Input Record `json:"input"`

	// With several targets, each is scored in Targets, and Tested has only their mean R².
	Tested
	Targets []Tested `json:"targets,omitempty"`

	Flagged []string       `json:"flagged,omitempty"`          // the samples that got no prediction
	Copies  []TrainingCopy `json:"training_samples,omitempty"` // those that the model learned from
	Alarmed []string       `json:"alarmed,omitempty"`          // those that are unlike the training samples
	// TrainedGroups are those of which the model learned from some samples, and the cohort has others.
	TrainedGroups   []string `json:"trained_groups,omitempty"`
	InTrainedGroups []string `json:"in_trained_groups,omitempty"` // those others, if they are left out

	Seed     uint64   `json:"seed"`
	Warnings []string `json:"warnings,omitempty"` // reasons to distrust the scores
	Notes    []string `json:"notes,omitempty"`
	Worries  []Worry  `json:"worries,omitempty"` // as in [Summary]
}

// Each returns the evidence about each target.
func (e *Evaluated) Each() []Tested {
	if e.Targets == nil {
		return []Tested{e.Tested}
	}
	return e.Targets
}

// Unscored counts the samples that a target's scores leave out for each reason, as in "2 without a label".
func (e *Evaluated) Unscored(t Tested) (reasons []string) {
	add := func(count int, reason string) {
		if count > 0 {
			reasons = append(reasons, fmt.Sprint(count, " ", reason))
		}
	}
	add(len(e.Copies), "that the model was trained on")
	add(len(e.InTrainedGroups), "of groups that the model was trained on")
	add(len(e.Flagged), "without a prediction")
	add(len(t.Unlabelled), "without a label")
	return reasons
}

// TrainingCopy is a sample of a cohort that the model learned from.
type TrainingCopy struct {
	ID string `json:"id"`
	// As is its id in training. It is empty for an altered copy, or a mixture of several.
	As string `json:"as,omitempty"`
}

// Tested is the evidence about one target on a cohort.
type Tested struct {
	Target string `json:"target"` // the cohort's column
	Scored int    `json:"scored,omitempty"`
	// Unit is the column whose levels count as independent in intervals; empty if samples do.
	Unit       string   `json:"unit,omitempty"`
	Units      int      `json:"units,omitempty"`
	Unlabelled []string `json:"unlabelled,omitempty"`
	// NewClasses are those that the model never saw. Their samples count as errors.
	NewClasses []string `json:"new_classes,omitempty"`

	Test         Scores         `json:"test"`
	TestInterval ScoreIntervals `json:"test_interval"` // 95%
	Chance       Scores         `json:"chance"`        // of the best single answer for the whole cohort
	// These part the scored samples by the alarm. Each is nil if it has none, and both are if none alarms.
	WithoutAlarms *LevelScores `json:"without_alarms,omitempty"`
	OnlyAlarms    *LevelScores `json:"only_alarms,omitempty"`
	By            *ByLevel     `json:"by,omitempty"`
	Calibration   Calibration  `json:"calibration,omitzero"`

	PermutationP         *float64     `json:"permutation_p"` // nil without permutations
	Permutations         int          `json:"permutations"`
	PermutationScheme    string       `json:"permutation_scheme,omitempty"`
	PermutationStatistic string       `json:"permutation_statistic,omitempty"`
	Permutation          *Permutation `json:"-"`
}

// AsHeldOut returns the scores in the form of those of a validation, which can word them.
func (t Tested) AsHeldOut() *Scored {
	return &Scored{Target: t.Target, CV: t.Test, CVInterval: t.TestInterval, Chance: t.Chance, PermutationP: t.PermutationP, Permutations: t.Permutations}
}

// Calibration says whether predictions can be taken at face value. What does not apply is nil.
type Calibration struct {
	// Brier is the mean squared error of the probabilities: of one of two classes, or summed over more.
	Brier   *float64 `json:"brier,omitempty"`
	LogLoss *float64 `json:"log_loss,omitempty"`
	// Their chance levels are those of giving each class its share of the cohort.
	BrierChance   *float64 `json:"brier_chance,omitempty"`
	LogLossChance *float64 `json:"log_loss_chance,omitempty"`
	// Reliability is that of the positive one of two classes, and else of each sample's most probable class.
	Reliability []ReliabilityBin `json:"reliability,omitempty"`

	// Slope and Intercept are those of the least-squares line of observed on predicted; 1 and 0 are ideal.
	Slope     *float64 `json:"slope,omitempty"`
	Intercept *float64 `json:"intercept,omitempty"`
	// Coverage is the share of observed values within their 90% intervals.
	Coverage         *float64  `json:"coverage,omitempty"`
	CoverageInterval *Interval `json:"coverage_interval,omitempty"`
}

// InWords states the figures that are defined.
func (c Calibration) InWords() string {
	var parts []string
	if c.Brier != nil {
		parts = append(parts, fmt.Sprintf("Brier score %.3f (chance %.3f), log loss %.3f (chance %.3f)", *c.Brier, *c.BrierChance, *c.LogLoss, *c.LogLossChance))
	}
	if c.Slope != nil && c.Intercept != nil {
		parts = append(parts, fmt.Sprintf("slope %.3f and intercept %.3g", *c.Slope, *c.Intercept))
	}
	if c.Coverage != nil {
		parts = append(parts, fmt.Sprintf("the 90%% intervals hold %.0f%% of the values", 100**c.Coverage))
	}
	return strings.Join(parts, "; ")
}

// ReliabilityBin is some samples with like probabilities of a class.
type ReliabilityBin struct {
	Samples   int     `json:"samples"`
	Predicted float64 `json:"predicted"` // their mean probability
	Observed  float64 `json:"observed"`  // the share that are of the class
}

// TestedPrediction sets a prediction for a cohort's sample beside the truth.
type TestedPrediction struct {
	Prediction
	Observed Value   // without a label, it has no class and its number is NaN
	Group    string  // the sample's unit of evidence, if it is scored and does not stand alone
	LeftOut  LeftOut // empty if it is scored
}

// Covered reports whether an observed number lies within its prediction's interval.
func (p TestedPrediction) Covered() bool {
	return p.Lower <= p.Observed.Number && p.Observed.Number <= p.Upper
}

// LeftOut says why a sample is not scored.
type LeftOut string

// The reasons. A sample has the first that applies.
const (
	NoPrediction   LeftOut = "no prediction"
	InTraining     LeftOut = "training sample"
	InTrainedGroup LeftOut = "training group"
	NoLabel        LeftOut = "no label"
)
