package validate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Row is one score, ready to be shown.
type Row struct {
	Name          string
	Value, Chance float64
	Interval      *Interval // nil if there is none
	verb          string
}

// Format writes a value of the row's score to the digits that matter.
func (r Row) Format(value float64) string {
	if math.Abs(value) >= 1e4 {
		return fmt.Sprintf("%.4g", value)
	}
	return fmt.Sprintf(r.verb, value)
}

// FormatInterval writes the row's interval. Below an R² of −1, how far no longer matters.
func (r Row) FormatInterval() string {
	if r.Interval[0] < -1 && r.Interval[1] > -1 {
		return "below -1 to " + r.Format(r.Interval[1])
	}
	return r.Format(r.Interval[0]) + " to " + r.Format(r.Interval[1])
}

// FormatChance is Format for the chance level, without trailing zeros.
func (r Row) FormatChance() string {
	rounded, _ := strconv.ParseFloat(r.Format(r.Chance), 64)
	return fmt.Sprint(rounded + 0) // which turns −0 into 0
}

// Rows lists the scores that are defined, the main one first.
func Rows(scores, chance Scores, intervals ScoreIntervals) (rows []Row) {
	add := func(name, verb string, value, chance *float64, interval *Interval) {
		if value != nil && chance != nil {
			rows = append(rows, Row{name, *value, *chance, interval, verb})
		}
	}
	add("R²", "%.3f", scores.R2, chance.R2, intervals.R2)
	add("RMSE", "%.4g", scores.RMSE, chance.RMSE, intervals.RMSE)
	add("accuracy", "%.3f", scores.Accuracy, chance.Accuracy, intervals.Accuracy)
	add("balanced accuracy", "%.3f", scores.BalancedAccuracy, chance.BalancedAccuracy, intervals.BalancedAccuracy)
	if len(rows) == 2 && chance.Accuracy != nil && *chance.Accuracy >= 1.2**chance.BalancedAccuracy {
		slices.Reverse(rows) // accuracy would mostly count the commonest class
	}
	add("AUC", "%.3f", scores.AUC, chance.AUC, intervals.AUC)
	return rows
}
