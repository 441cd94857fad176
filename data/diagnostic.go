package data

import (
	"fmt"
	"math"
	"strconv"
)

// Diagnostic says how well a held-out sample's label or reference value agrees with the other samples.
type Diagnostic struct {
	ID, Target string
	// With confounds, Predicted is from the features and the confounds together. With a train
	// and test split it is from folds of all samples, and so differs from the [Outcome].
	Observed, Predicted Value
	// Residual is the observed value less the predicted one. For classes it is the log odds of the
	// likeliest other class against the observed one, were they equally common: above 0 if misclassified.
	Residual float64
	// Standardised is the residual in robust standard deviations from those of like samples,
	// allowing for how far out the sample lies.
	Standardised float64
	// Leverage and Distance are those of the sample's [Position] with its group left out.
	Leverage, Distance float64
	Doubtful           bool // whether the record should be checked
}

// DoubtfulSample is a sample whose label or reference value should be checked.
type DoubtfulSample struct {
	ID     string `json:"id"`
	Target string `json:"target"`
	// Observed and Predicted are classes, as strings, or else numbers.
	Observed     any     `json:"observed"`
	Predicted    any     `json:"predicted"`
	Standardised float64 `json:"standardised_residual"`
}

// String names the sample, with what was recorded and what was predicted.
func (d DoubtfulSample) String() string {
	return fmt.Sprintf("sample %s: %s is %v, but predicted as %s", Quote(d.ID), d.Target, d.Observed, d.predictedText())
}

// predictedText writes a number to four digits, or to as many more as show how it differs from the observed one.
func (d DoubtfulSample) predictedText() string {
	predicted, isNumber := d.Predicted.(float64)
	if !isNumber {
		return fmt.Sprint(d.Predicted)
	}
	observed, _ := d.Observed.(float64)
	digits := 4
	for digits < 15 && math.Abs(predicted-observed)*math.Pow10(digits-2) < math.Abs(predicted) {
		digits++
	}
	return strconv.FormatFloat(predicted, 'g', digits, 64)
}

// PLSComponent is a component of partial least squares, with the shares of the training
// samples' variance that it explains. Those overstate what it explains in new samples.
type PLSComponent struct {
	Name      string  `json:"name"`
	VarianceX float64 `json:"variance_x"` // of the prepared features
	VarianceY float64 `json:"variance_y"` // of the target, or of the classes' codes
}
