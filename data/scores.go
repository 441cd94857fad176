package data

import (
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
	less := func(a, b *float64) *float64 {
		if a == nil || b == nil {
			return nil
		}
		return new(*a - *b)
	}
	return Scores{less(s.R2, other.R2), less(s.RMSE, other.RMSE), less(s.Accuracy, other.Accuracy), less(s.BalancedAccuracy, other.BalancedAccuracy), less(s.AUC, other.AUC)}
}

// Interval is a low and a high bound.
type Interval [2]float64

// ScoreIntervals holds a 95% confidence interval for each of Scores, or nil.
type ScoreIntervals struct {
	R2               *Interval `json:"r2,omitempty"`
	RMSE             *Interval `json:"rmse,omitempty"`
	Accuracy         *Interval `json:"accuracy,omitempty"`
	BalancedAccuracy *Interval `json:"balanced_accuracy,omitempty"`
	AUC              *Interval `json:"auc,omitempty"`
}

// ScoreRow is one score, ready to be shown.
type ScoreRow struct {
	Name          string
	Value, Chance float64
	Interval      *Interval // nil if there is none
	verb          string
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
	if r.Interval[0] < -1 && r.Interval[1] > -1 {
		return "below -1 to " + r.Format(r.Interval[1])
	}
	return r.Format(r.Interval[0]) + " to " + r.Format(r.Interval[1])
}

// FormatChance is Format for the chance level, without trailing zeros.
func (r ScoreRow) FormatChance() string {
	rounded, _ := strconv.ParseFloat(r.Format(r.Chance), 64)
	return fmt.Sprint(rounded + 0) // which turns −0 into 0
}

// Rows lists the scores that are defined, the main one first.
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
