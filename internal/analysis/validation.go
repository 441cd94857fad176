package analysis

import (
	"cmp"
	"context"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// Validation is a learner's fit to all samples, and how it predicts.
type Validation struct {
	Model, Title      string // its name in the summary, and in a sentence
	Description       string // of the learner and its tuning
	Fit               *learn.Fit
	Linear            *data.Matrix // the fit's linear scores of its own samples
	HeldOut, Training targets.Predictions
	// SplitFit, with its number of linear scores, is the one behind HeldOut if there is a single split, and else nil.
	SplitFit   *learn.Fit
	SplitWidth int
}

// validation is nil without a target.
func (l learned) validation() *Validation {
	whole := l.validated.Whole
	if whole.Fit == nil {
		return nil
	}
	training := targets.OnAll(whole.Decided())
	training.PriorOffsets = [][]float64{whole.Fit.PriorOffset}
	return &Validation{l.model, l.title, l.description, whole.Fit, whole.Linear, l.validated.HeldOut, training, l.splitFit, l.splitWidth}
}

// heldOutFold is what is kept of one fold, to calibrate the intervals, the probabilities and the alarm.
type heldOutFold struct {
	predictor *predictor.Predictor // for a continuous target, as are its
	weights   []gram.Projection
	placement placement
	outputs   *data.Matrix // on the samples that it held out
	decided   *data.Matrix // those as they decide a class, if the fold is no outer one
	centred   *data.Matrix // those less the mean of its training outputs, if the classifier is calibrated again
	measure   *data.Matrix
}

// crossValidate runs a learner in the folds. Measure, if not nil, takes something more from each outer one.
func crossValidate(ctx context.Context, f *validate.Folds, learner learn.Learner, measure func(context.Context, validate.Trained) (*data.Matrix, error)) (l learned, err error) {
	l.folds, l.alarm = f, newCalibrator(f)
	// The test samples of a single split are too few, or of the wrong mix, to calibrate on.
	splits, apart := f.Splits, len(f.Splits) == 1 && !f.Tall() && (f.Refits() || !f.Target.IsClass())
	l.validated, l.held, err = validate.Run(ctx, f, learner, func(ctx context.Context, t validate.Trained) (held heldOutFold, err error) {
		if len(f.Splits) == 1 {
			l.splitFit, l.splitWidth = t.Fit, t.Linear.Cols
		}
		if !apart {
			held, err = keep(ctx, f, l.alarm, t)
		}
		if measure != nil && err == nil {
			held.measure, err = measure(ctx, t)
		}
		return held, err
	})
	for _, held := range l.held {
		l.measures = append(l.measures, held.measure)
	}
	if err == nil && apart {
		splits = f.CalibrationSplits(f.Whole.Train)
		l.calibrationSplits = splits
		l.held, err = validate.Each(ctx, f, splits, func(ctx context.Context, _ int, fold *validate.Fold) (heldOutFold, error) {
			trained, err := fold.Learn(ctx, learner)
			if err != nil {
				return heldOutFold{}, err
			}
			held, err := keep(ctx, f, l.alarm, trained)
			held.decided = trained.Decided()
			return held, err
		})
	}
	if whole := l.validated.Whole; err == nil && f.Refits() && whole.Fit.Calibrated != learn.AsFitted {
		l.validated.Whole.Fit = recalibrated(whole, splits, l.held)
	}
	l.main = l.validated.Whole.Fit
	return l, err
}

func keep(ctx context.Context, f *validate.Folds, alarm calibrator, t validate.Trained) (held heldOutFold, err error) {
	if held.outputs = t.Outputs(); f.Refits() && t.Fit.Calibrated == learn.Rebalanced {
		training, err := t.TrainingOutputs(ctx)
		if err != nil {
			return held, err
		}
		held.centred = held.outputs.Clone().AddToRows(-1, training.ColMeans())
	}
	if held.placement, err = alarm.place(ctx, t.Fold); err != nil || f.Target.IsClass() {
		return held, err
	}
	if held.predictor, held.weights, err = predictor.New(ctx, t.Fold, t.Fit); err != nil {
		return held, err
	}
	some := calibrating(f, t.Fold)
	errors := held.outputs.PickRows(some)
	for i, observed := range f.Target.Values.PickRows(data.Pick(t.Fold.Test, some)).Data {
		errors.Data[i] = math.Abs(errors.Data[i] - observed)
	}
	held.predictor.Errors = errors
	return held, nil
}

// calibrating returns the positions of a fold's test samples that calibrate the alarm and
// the intervals. Of tall data, a few thousand in all are enough.
func calibrating(f *validate.Folds, fold *validate.Fold) []int {
	if f.Tall() {
		return data.SpreadOut(len(fold.Test), 1+2000/len(f.Splits))
	}
	return data.Indices(len(fold.Test))
}

// recalibrated corrects a classifier that calibrated itself on samples which the learned preparation had seen.
func recalibrated(whole validate.Trained, splits []folds.Split, held []heldOutFold) *learn.Fit {
	fit, target, outputs := *whole.Fit, whole.Fold.Problem.Target, make([]*data.Matrix, len(splits))
	for f := range held {
		outputs[f] = cmp.Or(held[f].centred, held[f].outputs)
	}
	heldOut := targets.Gather(splits, outputs)
	if labels := data.Pick(target.Labels, heldOut.Samples); fit.Calibrated == learn.Sharpened {
		fit.Sharpen(heldOut.Outputs, labels)
	} else {
		fit.CalibrateOn(whole.Outputs(), target, heldOut.Outputs, labels)
	}
	return &fit
}
