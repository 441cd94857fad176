package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Scores are pooled over the predicted samples. One that does not apply to the
// task, or that the samples leave undefined, is nil.
type Scores struct {
	R2               *float64 `json:"r2,omitempty"`
	RMSE             *float64 `json:"rmse,omitempty"`
	Accuracy         *float64 `json:"accuracy,omitempty"`
	BalancedAccuracy *float64 `json:"balanced_accuracy,omitempty"`
	// AUC compares pairs within a fold, since the outputs of different folds'
	// models are offset. With several classes it is the mean of each against the rest.
	AUC *float64 `json:"auc,omitempty"`

	MAE  *float64 `json:"mae,omitempty"`  // the mean absolute error
	R    *float64 `json:"r,omitempty"`    // Pearson's correlation of predicted with observed
	Bias *float64 `json:"bias,omitempty"` // the mean of predicted less observed
	SEP  *float64 `json:"sep,omitempty"`  // the standard error of prediction: the errors' standard deviation
	RPD  *float64 `json:"rpd,omitempty"`  // the observed values' standard deviation over SEP
	// Of two classes: the share of [Learned.Positive] that is predicted right, and that of the other.
	Sensitivity *float64 `json:"sensitivity,omitempty"`
	Specificity *float64 `json:"specificity,omitempty"`
}

func (s *Scores) fields() []**float64 {
	return []**float64{&s.R2, &s.RMSE, &s.Accuracy, &s.BalancedAccuracy, &s.AUC, &s.MAE, &s.R, &s.Bias, &s.SEP, &s.RPD, &s.Sensitivity, &s.Specificity}
}

// Defined returns a pointer to v, or nil if v is not finite.
func Defined(v float64) *float64 {
	if !Finite(v) {
		return nil
	}
	return &v
}

// Less returns how far each score is above another's, where both are defined.
func (s Scores) Less(other Scores) Scores {
	return combine(s, other, (*Scores).fields, func(a, b *float64) *float64 {
		if a == nil || b == nil {
			return nil
		}
		return new(*a - *b)
	})
}

// combine sets each field of a to what it gives with that of b.
func combine[All, One any](a, b All, fields func(*All) []*One, both func(a, b One) One) All {
	others := fields(&b)
	for k, field := range fields(&a) {
		*field = both(*field, *others[k])
	}
	return a
}

// Interval is a low and a high bound.
type Interval [2]float64

// Hull returns the least interval that holds both, or nil if either is nil.
func (i *Interval) Hull(other *Interval) *Interval {
	if i == nil || other == nil {
		return nil
	}
	return &Interval{min(i[0], other[0]), max(i[1], other[1])}
}

// ScoreIntervals holds a 95% confidence interval for each of Scores, or nil.
type ScoreIntervals struct {
	R2               *Interval `json:"r2,omitempty"`
	RMSE             *Interval `json:"rmse,omitempty"`
	Accuracy         *Interval `json:"accuracy,omitempty"`
	BalancedAccuracy *Interval `json:"balanced_accuracy,omitempty"`
	AUC              *Interval `json:"auc,omitempty"`
	MAE              *Interval `json:"mae,omitempty"`
	R                *Interval `json:"r,omitempty"`
	Bias             *Interval `json:"bias,omitempty"`
	SEP              *Interval `json:"sep,omitempty"`
	RPD              *Interval `json:"rpd,omitempty"`
	Sensitivity      *Interval `json:"sensitivity,omitempty"`
	Specificity      *Interval `json:"specificity,omitempty"`
}

func (s *ScoreIntervals) fields() []**Interval {
	return []**Interval{&s.R2, &s.RMSE, &s.Accuracy, &s.BalancedAccuracy, &s.AUC, &s.MAE, &s.R, &s.Bias, &s.SEP, &s.RPD, &s.Sensitivity, &s.Specificity}
}

// Hull returns that of each score's two intervals.
func (s ScoreIntervals) Hull(other ScoreIntervals) ScoreIntervals {
	return combine(s, other, (*ScoreIntervals).fields, (*Interval).Hull)
}

// ScoreRow is one score, ready to be shown.
type ScoreRow struct {
	Name          string
	Value, Chance float64   // see HasChance
	Interval      *Interval // nil if there is none
	verb          string
}

// HasChance reports whether the score has a chance level, as all but the bias do.
func (r ScoreRow) HasChance() bool { return !math.IsNaN(r.Chance) }

// Label is the score's name, with the positive class where it depends on that.
func (r ScoreRow) Label(positive string) string {
	if r.Name != "sensitivity" && r.Name != "specificity" {
		return r.Name
	}
	if MeansNumber(positive) { // which the score would run on from
		positive = Quote(positive)
	}
	return r.Name + " for " + positive
}

// Meaning explains a score that a reader could mistake, in a sentence. It is empty for the others.
func (r ScoreRow) Meaning(positive string) string {
	switch {
	case r.Name == "sensitivity":
		return "The positive class is " + positive + ": sensitivity is the share of its samples that are predicted right, and specificity that of the others."
	case r.Name == "bias":
		return "Bias is the mean of predicted less observed."
	case r.Name == "r" && r.Value < 0:
		return "Noise gives an r below 0 when folds are pooled, so that shows no inverse relation."
	}
	return ""
}

// Format writes a value of the row's score to the digits that matter.
func (r ScoreRow) Format(value float64) string {
	if math.Abs(value) >= 1e4 {
		return fmt.Sprintf("%.4g", value)
	}
	return fmt.Sprintf(r.verb, value)
}

// FormatInterval writes the row's interval. Below an R² of −1, how far no longer matters.
func (r ScoreRow) FormatInterval() string {
	if r.Name == "R²" && r.Interval[0] < -1 && r.Interval[1] > -1 {
		return "below -1 to " + r.Format(r.Interval[1])
	}
	return r.Format(r.Interval[0]) + " to " + r.Format(r.Interval[1])
}

// FormatChance is Format for the chance level, without trailing zeros.
func (r ScoreRow) FormatChance() string {
	rounded, _ := strconv.ParseFloat(r.Format(r.Chance), 64)
	return fmt.Sprint(rounded + 0) // which turns −0 into 0
}

// Rows lists the leading scores that are defined, the main one first.
func (s Scores) Rows(chance Scores, intervals ScoreIntervals) (rows []ScoreRow) {
	add := func(name, verb string, value, chance *float64, interval *Interval) {
		if value != nil && chance != nil {
			rows = append(rows, ScoreRow{name, *value, *chance, interval, verb})
		}
	}
	add("R²", "%.3f", s.R2, chance.R2, intervals.R2)
	add("RMSE", "%.4g", s.RMSE, chance.RMSE, intervals.RMSE)
	add("accuracy", "%.3f", s.Accuracy, chance.Accuracy, intervals.Accuracy)
	add("balanced accuracy", "%.3f", s.BalancedAccuracy, chance.BalancedAccuracy, intervals.BalancedAccuracy)
	if len(rows) == 2 && chance.Accuracy != nil && *chance.Accuracy >= 1.2**chance.BalancedAccuracy {
		slices.Reverse(rows) // accuracy would mostly count the commonest class
	}
	add("AUC", "%.3f", s.AUC, chance.AUC, intervals.AUC)
	return rows
}

// FurtherRows lists the other scores that are defined, but SEP and RPD only for spectra.
func (s Scores) FurtherRows(chance Scores, intervals ScoreIntervals, spectra bool) (rows []ScoreRow) {
	add := func(name, verb string, value, chance *float64, interval *Interval) {
		if value != nil {
			rows = append(rows, ScoreRow{name, *value, *cmp.Or(chance, new(math.NaN())), interval, verb})
		}
	}
	add("MAE", "%.4g", s.MAE, chance.MAE, intervals.MAE)
	add("r", "%.3f", s.R, chance.R, intervals.R)
	if add("bias", "%.3g", s.Bias, nil, intervals.Bias); spectra {
		add("SEP", "%.4g", s.SEP, chance.SEP, intervals.SEP)
		add("RPD", "%.2f", s.RPD, chance.RPD, intervals.RPD)
	}
	add("sensitivity", "%.3f", s.Sensitivity, chance.Sensitivity, intervals.Sensitivity)
	add("specificity", "%.3f", s.Specificity, chance.Specificity, intervals.Specificity)
	return rows
}
