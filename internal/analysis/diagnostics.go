package analysis

import (
	"fmt"
	"math"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/diagnose"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// diagnose judges the held-out samples of a fit whose alarm is calibrated.
func (f Fitted) diagnose() ([]diagnose.Finding, error) {
	study := diagnose.Study{
		Target: f.Design.Target, HeldOut: f.Validation.HeldOut, Nesting: f.Design.Plan.Nesting,
		Positions: make([]data.Position, f.Alarm.Gram.Rows), Gram: f.Alarm.Gram,
	}
	if both := f.Evidence.WithFeatures; both.Outputs != nil { // what the confounds explain is no fault of a record
		study.HeldOut = both
	}
	for k, i := range f.Alarm.Samples {
		study.Positions[i] = f.Alarm.Calibration.LeftOut[k]
	}
	return diagnose.Samples(study)
}

// diagnostics is nil for any analysis but a fit.
func (f Fitted) diagnostics(ids []string) (all []data.Diagnostic) {
	if f.Evidence == nil {
		return nil
	}
	for _, found := range f.Evidence.Diagnostics {
		found.ID = ids[found.Sample]
		all = append(all, found.Diagnostic)
	}
	return all
}

func doubtfulSamples(all []data.Diagnostic) (doubtful []data.DoubtfulSample) {
	plain := func(v data.Value) any {
		if v.Class != "" {
			return v.Class
		}
		return v.Number
	}
	for _, d := range all {
		if d.Doubtful {
			doubtful = append(doubtful, data.DoubtfulSample{ID: d.ID, Target: d.Target, Observed: plain(d.Observed), Predicted: plain(d.Predicted), Standardised: d.Standardised})
		}
	}
	return doubtful
}

// doubtInWords names the doubtful samples, and says what to do about them.
func doubtInWords(doubtful []data.DoubtfulSample, target targets.Target) string {
	what := "reference value"
	if target.IsClass() {
		what = "label"
	}
	var named []string
	for _, d := range doubtful {
		predicted := fmt.Sprint(d.Predicted)
		if number, ok := d.Predicted.(float64); ok {
			predicted = beside(number, d.Observed.(float64))
		}
		named = append(named, fmt.Sprintf("sample %s (%s is %v, predicted %s)", data.Quote(d.ID), d.Target, d.Observed, predicted))
	}
	if len(named) > 1 {
		what += "s"
	}
	return fmt.Sprintf("Doubtful %s: %s. Check the records, and fit again if one is wrong. All samples stay in the score: "+
		"dropping those that are predicted badly would make it optimistic. See diagnostics.csv.", what, words.Some(named))
}

// beside writes a number to four digits, or to as many more as show how it differs from another.
func beside(number, other float64) string {
	digits := max(4, min(15, 2+math.Ceil(math.Log10(math.Abs(number/(number-other))))))
	return strconv.FormatFloat(number, 'g', int(digits), 64)
}
