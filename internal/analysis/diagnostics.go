package analysis

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/diagnose"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// diagnose judges the samples of a fit whose alarm is calibrated.
func (f Fitted) diagnose(l learned) ([]diagnose.Finding, error) {
	heldOut, err := l.everySampleHeldOut()
	if err != nil {
		return nil, err
	}
	study := diagnose.Study{
		Target: f.Design.Target, HeldOut: heldOut, Nesting: f.Design.Plan.Nesting,
		Positions: make([]data.Position, f.Alarm.Gram.Rows), Gram: f.Alarm.Gram,
	}
	for k, i := range f.Alarm.Samples {
		study.Positions[i] = f.Alarm.Calibration.LeftOut[k]
	}
	return diagnose.Samples(study)
}

// everySampleHeldOut returns the predictions to judge the records by. They include what the confounds
// explain, which is no record's fault. A train and test split predicts none of its training samples,
// so there they are those on which the saved model was calibrated, if it was.
func (l learned) everySampleHeldOut() (targets.Predictions, error) {
	f, ofClasses := l.folds, l.validated.Whole.Fit.HeldOut
	switch {
	case l.calibrationSplits != nil:
		var outputs []*data.Matrix
		for _, held := range l.held {
			outputs = append(outputs, held.decided)
		}
		heldOut := targets.Gather(l.calibrationSplits, outputs).Without(f.Unscored)
		if f.Confounds == nil {
			return heldOut, nil
		}
		_, both, err := f.WithConfounds(l.calibrationSplits, heldOut)
		return both, err
	case f.Confounds != nil:
		return l.own.Evidence.WithFeatures, nil
	case len(f.Splits) == 1 && ofClasses != nil && ofClasses.Rows == f.Len():
		return targets.OnAll(ofClasses).Without(f.Unscored), nil
	}
	return l.validated.HeldOut, nil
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

// recordOf says what the sheet records of a target.
func recordOf(target targets.Target) string {
	return words.If(target.IsClass(), "label", "reference value")
}

func doubtInBrief(doubtful []data.DoubtfulSample, target targets.Target) string {
	return words.Count(len(doubtful), recordOf(target)) + " may be wrong"
}

// doubtInWords names the doubtful samples, and says what to do about them.
func doubtInWords(doubtful []data.DoubtfulSample, target targets.Target) string {
	var ids []string
	for _, d := range doubtful {
		if !slices.Contains(ids, d.ID) { // it may be doubtful in several targets
			ids = append(ids, d.ID)
		}
	}
	what := recordOf(target) + words.If(len(ids) > 1, "s of samples", " of sample")
	return fmt.Sprintf("Doubtful %s %s. Check your records, and fit again if one is wrong. "+
		"All samples stay in the score, since dropping those that are predicted badly would make it optimistic.", what, data.List(ids))
}
