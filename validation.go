package sigspace

import (
	"context"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

// heldOutFold is what a model keeps of one outer fold.
type heldOutFold struct {
	predictor *predictor.Predictor // for intervals; nil for classes
	outputs   *data.Matrix         // on the samples that it held out
	centred   *data.Matrix         // those less the mean of its training outputs; nil for amounts
	samples   []int                // those samples and
	positions []data.Position      // their places, if no closed form gives them
}

func (s *signalSpace) job(learner learn.Learner) validate.Job {
	return validate.Job{Samples: s.samples, Learner: learner, Target: s.Target, Splits: s.Plan.Splits, Nesting: s.Plan.Nesting, Unscored: s.Unscored}
}

// validate runs a job and reports its scores under the model's name. Visit, unless
// it is nil, sees each outer fold's model too.
func (s *signalSpace) validate(ctx context.Context, job validate.Job, name string, visit func(*validate.Fold, *learn.Fit)) (*validate.Result, error) {
	// The test samples of a single split are too few, or of the wrong mix, to calibrate on.
	calibration := job
	apart := len(job.Splits) == 1 && (s.samples.Refits() || !s.Target.IsClass())
	if apart {
		calibration.Splits = s.innerSplits(job.Target.Labels)
	}
	s.heldOut = make([]heldOutFold, len(calibration.Splits))
	keep := func(f int, fold *validate.Fold, model *learn.Fit) error {
		return s.keep(ctx, &s.heldOut[f], fold, model)
	}
	validated, err := job.Run(ctx, func(f int, fold *validate.Fold, model *learn.Fit) error {
		if visit != nil {
			visit(fold, model)
		}
		if apart {
			return nil
		}
		return keep(f, fold, model)
	})
	if err == nil && apart {
		_, err = calibration.Run(ctx, keep)
	}
	if err != nil {
		return nil, err
	}
	if s.samples.Refits() && s.Target.IsClass() && validated.Model.Rule == nil {
		s.recalibrate(validated, calibration.Splits)
	}
	s.report(s.result, name, validated)
	return validated, nil
}

func (s *signalSpace) innerSplits(labels []int) []folds.Split {
	return folds.Inner(s.samples.Len(), s.Groups.Of, labels, 10, s.samples.Seed)
}

// keep takes from a fold what calibrates the alarm, the intervals and the probabilities.
func (s *signalSpace) keep(ctx context.Context, held *heldOutFold, fold *validate.Fold, model *learn.Fit) (err error) {
	held.outputs = model.PredictFold(fold.Views)
	if s.Target.IsClass() && s.samples.Refits() {
		held.centred = model.PredictCentred(fold.Views)
	}
	if err := s.place(held, fold); err != nil || s.Target.IsClass() {
		return err
	}
	if held.predictor, err = predictor.New(ctx, s.easel, fold, model); err == nil {
		held.predictor.Errors = absoluteErrors(held.outputs, s.Target.Pick(fold.Test))
	}
	return err
}

// recalibrate corrects a classifier that calibrated itself on samples which the
// learned preparation had seen. A given decay keeps its decisions, and for logistic
// regression its probabilities, as other tools would give them.
func (s *signalSpace) recalibrate(validated *validate.Result, splits []folds.Split) {
	outputs, centred := make([]*data.Matrix, len(splits)), make([]*data.Matrix, len(splits))
	for f, held := range s.heldOut {
		outputs[f], centred[f] = held.outputs, held.centred
	}
	model, heldOut := validated.Model, targets.Gather(splits, outputs)
	labels := data.Pick(s.Target.Labels, heldOut.Samples)
	switch model.Calibrated {
	case learn.Rebalanced:
		model.CalibrateOn(validated.Fold.Views, s.Target, targets.Gather(splits, centred).Outputs, labels)
	case learn.Sharpened:
		model.Sharpen(heldOut.Outputs, labels)
	}
	validated.Training.Outputs = validate.Judge(model, validated.Fold.Own())
}

// absoluteErrors overwrites outputs.
func absoluteErrors(outputs *data.Matrix, truth targets.Target) *data.Matrix {
	for i := range outputs.Rows {
		for t, v := range outputs.Row(i) {
			outputs.Set(i, t, math.Abs(v-truth.Values.At(i, t)))
		}
	}
	return outputs
}

// place locates a fold's held-out samples, where the alarm must be calibrated on them.
func (s *signalSpace) place(held *heldOutFold, fold *validate.Fold) (err error) {
	if view := fold.Views[0]; s.samples.Refits() {
		held.samples = fold.Test
		held.positions, err = novelty.Locate(view.Gram, nil, view.Products, view.Norms)
	}
	return err
}

// finish makes the result's model of one that was fitted on the fold of all
// samples: it draws every map that has been asked for, and calibrates the alarm.
func (s *signalSpace) finish(ctx context.Context, fold *validate.Fold, model *learn.Fit) (err error) {
	saved, summary, g := s.result.Model.saved, &s.result.Summary, fold.Form.Grams[0]
	saved.Groups, saved.Rounding, saved.Gram = s.Groups.Of, g.Rounding, g.G
	if g.Single() {
		summary.Precision = "float32"
	}
	if saved.Main, err = predictor.New(ctx, s.easel, fold, model); err != nil {
		return err
	}
	if err := s.recordGaps(ctx, saved, s.samples.Plain.Grams[0].Gappy); err != nil {
		return err
	}
	if err := s.easel.Draw(ctx); err != nil {
		return err
	}
	for _, held := range s.heldOut {
		if held.predictor != nil {
			saved.Folds = append(saved.Folds, held.predictor)
		}
	}
	return s.whileRecording(ctx, func() error { return s.calibrateAlarm(ctx, g.G) })
}

// whileRecording runs a step that leaves cores idle, and meanwhile records the
// training samples, unless that has been done.
func (s *signalSpace) whileRecording(ctx context.Context, step func() error) error {
	saved := s.result.Model.saved
	if saved.Training.Checksums != nil {
		return step()
	}
	var record provenance.Record
	err := parallel.For(ctx, 2, func(_, job int) (err error) {
		if job == 0 {
			return step()
		}
		record, err = provenance.Of(ctx, s.raw, s.asked.Columns())
		return err
	})
	saved.Training = record
	return err
}

func (s *signalSpace) calibrateAlarm(ctx context.Context, g *data.Matrix) error {
	saved, summary := s.result.Model.saved, &s.result.Summary
	placed := s.heldOut
	if !s.samples.Refits() {
		positions, err := novelty.LeaveOut(ctx, g, folds.Members(len(saved.Groups), saved.Groups))
		if err != nil {
			return err
		}
		placed = []heldOutFold{{samples: data.Indices(g.Rows), positions: positions}}
	}
	for _, held := range placed {
		saved.Alarm.Add(held.positions, data.Pick(s.Groups.Of, held.samples))
		s.result.calibrated = append(s.result.calibrated, held.samples...)
	}
	saved.Alarm.Growth = float64(g.Rows) / (float64(g.Rows) - s.typicalHeldOut())
	if outliers := data.Pick(s.result.calibrated, novelty.NewAlarm(saved.Alarm).Outliers); len(outliers) > 0 {
		summary.Outliers = data.Pick(s.set.IDs, outliers)
		summary.worry("Outliers, far from all other training samples: %s. They are learned from, so check them.", s.list(outliers))
	}
	summary.Notes = append(summary.Notes, s.result.Model.AlarmNotes()...)
	return nil
}

// typicalHeldOut is the number of samples that were left out along with a typical one.
func (s *signalSpace) typicalHeldOut() float64 {
	sets := folds.Members(len(s.result.Model.saved.Groups), s.result.Model.saved.Groups)
	if s.samples.Refits() {
		sets = nil
		for _, held := range s.heldOut {
			sets = append(sets, held.samples)
		}
	}
	pairs, samples := 0, 0
	for _, set := range sets {
		pairs, samples = pairs+len(set)*len(set), samples+len(set)
	}
	return float64(pairs) / float64(samples)
}

// placeWithoutTarget does for the alarm what validate does, where there is nothing to validate.
func (s *signalSpace) placeWithoutTarget(ctx context.Context) error {
	if !s.samples.Refits() {
		return nil
	}
	splits := s.innerSplits(nil)
	s.heldOut = make([]heldOutFold, len(splits))
	for f, split := range splits {
		fold, err := s.samples.Fold(ctx, split, targets.Target{})
		if err != nil {
			return err
		}
		if err := s.place(&s.heldOut[f], fold); err != nil {
			return err
		}
	}
	return nil
}
