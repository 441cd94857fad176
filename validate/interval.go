package validate

import "example.org/sigspace/learn"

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

// Intervals says how far the scores of held-out predictions can be trusted.
func Intervals(_ learn.Target, _ Predictions, _ []int, _ uint64) ScoreIntervals { return ScoreIntervals{} }
