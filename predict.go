package sigspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/targets"
)

// PredictOptions says how to find the training samples, which the alarm and kernel models need.
type PredictOptions struct {
	NoAlarm      bool
	TrainingData string // the folder that the training files have moved to

	Report  string // if not empty, the new file for a page about the samples
	Force   bool   // replace that file
	Command string // to quote in it
}

// Prediction is a model's answer for one sample and target.
type Prediction struct {
	ID, Target    string
	Value                   // unset if the model has no target
	Lower, Upper  float64   // the 90% interval of a number
	Probabilities []float64 // of each of the model's classes
	Coordinates   []float64 // on the model's directions, if it has any
	Novelty       *Novelty  // nil with NoAlarm
	Missing       int       // values that were not finite, and were filled as in training
	// Flag says why the sample has no answer, or is empty if it has one. The numbers
	// of a flagged sample are NaN, and it has no class.
	Flag string
	// Unseen names the confounds whose level no training sample had. The levels' mean
	// effect stands in for its own, as it does in validation.
	Unseen []string
}

// Novelty says how unlike the training samples a sample is.
type Novelty struct {
	data.Position
	P     float64 // the share of left-out training samples that are at least as strange
	Novel bool    // the alarm: do not trust the prediction
}

// Open reads new samples and lines their features up with the model's.
func (m *Model) Open(ctx context.Context, in Input) (*Set, error) {
	in.Like = m.saved.Space
	return Open(ctx, m.saved.study().claimInputs(in))
}

// Predict answers for each sample of a set from [Model.Open] or [FromRows], target
// after target. Unless samples are prepared within levels, a sample's numbers do
// not depend on what else is in the set.
func (m *Model) Predict(ctx context.Context, set *Set, options PredictOptions) ([]Prediction, error) {
	if options.Report != "" {
		inputs := slices.Concat(data.Files(set.Origins), m.files())
		if err := store.CheckFile(options.Report, options.Force, inputs...); err != nil {
			return nil, err
		}
	}
	if err := m.checkSpace(set); err != nil {
		return nil, err
	}
	fresh, err := m.prepare(ctx, set)
	if err != nil {
		return nil, err
	}
	samples, err := m.screen(ctx, fresh)
	if err != nil {
		return nil, err
	}
	sound := slices.DeleteFunc(data.Indices(len(samples)), func(i int) bool { return samples[i].Flag != "" })
	batch, release, err := m.newBatch(ctx, subset(fresh, sound), options)
	if err != nil {
		return nil, err
	}
	defer release()
	answered := data.Pick(samples, sound)
	if !options.NoAlarm {
		if err := m.judge(ctx, batch, answered); err != nil {
			return nil, err
		}
	}
	answers, err := m.answer(ctx, batch, answered)
	if err != nil {
		return nil, err
	}
	predictions := m.withFlagged(answers, samples, !options.NoAlarm)
	if options.Report != "" {
		if err := m.saveReport(ctx, set, batch, predictions, options); err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

// newBatch takes prepared new samples, and adds the training ones if they are needed.
func (m *Model) newBatch(ctx context.Context, fresh *Set, options PredictOptions) (batch *predictor.Batch, release func(), err error) {
	saved := &m.saved
	batch, release = &predictor.Batch{Main: saved.Main, Gram: saved.gram, Views: saved.Views}, func() {}
	if batch.Fresh, err = m.withConfounds(fresh); err != nil {
		return nil, nil, err
	}
	hasTerms := func(p *predictor.Predictor) bool { return p.Terms != nil }
	kernel := hasTerms(saved.Main) || slices.ContainsFunc(saved.Folds, hasTerms)
	if !kernel && (options.NoAlarm || saved.Ellipsoid != nil) {
		return batch, release, nil
	}
	training, release, err := m.trainingSamples(ctx, options.TrainingData)
	switch {
	case err != nil && kernel:
		return nil, nil, fmt.Errorf("%w; this model needs its training samples as they were: name their folder with --training-data DIR", err)
	case err != nil:
		return nil, nil, fmt.Errorf("%w; the alarm needs the training samples as they were: name their folder with --training-data DIR, or do without it with --no-alarm", err)
	}
	if training, err = m.prepare(ctx, training); err == nil {
		batch.Training, err = m.withConfounds(training)
	}
	if err == nil && len(training.IDs) != len(saved.Groups) {
		err = errors.New("the training samples do not fit the model; fit it again")
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return batch, release, nil
}

// prepare treats a set as the training one was treated, up to the learned steps.
func (m *Model) prepare(ctx context.Context, set *Set) (*Set, error) {
	own := *set
	own.Space = m.saved.Space
	prepared, err := applyFixed(ctx, m.chain(), &own, m.saved.unusable)
	if err == nil && prepared.Space.Features != m.saved.Features {
		return nil, errors.New("the prepared samples do not fit the model; fit it again")
	}
	return prepared, err
}

func (m *Model) withConfounds(set *Set) (predictor.Samples, error) {
	confounds, err := design.Encode(set.Sheet, m.saved.Confounds)
	return predictor.Samples{Set: set, Confounds: confounds}, err
}

func (m *Model) checkSpace(set *Set) error {
	own, given := m.saved.Space, set.Space
	switch {
	case set.Source == nil:
		return data.ErrClosed
	case given.Features != own.Features:
		return fmt.Errorf("the samples have %d features, and the model has %d; give it samples like its training ones", given.Features, own.Features)
	case !geometry.Of(own).LinedUp(given):
		return errors.New("the samples' features are not lined up with the model's; read them with Model.Open")
	}
	return nil
}

// answer completes each sample's prediction, once for each target.
func (m *Model) answer(ctx context.Context, batch *predictor.Batch, samples []Prediction) ([]Prediction, error) {
	saved := &m.saved
	forms, err := batch.Forms(ctx, saved.Main)
	if err != nil {
		return nil, err
	}
	for i := range samples {
		samples[i].Coordinates = forms.Row(i)[:saved.Coordinates]
	}
	if saved.Targets == nil {
		return samples, nil
	}
	lower, upper, err := batch.Intervals(ctx, saved.Folds, len(saved.Targets))
	if err != nil {
		return nil, err
	}
	kind := targets.Target{Classes: len(saved.Classes), ClassNames: saved.Classes}.Kind()
	outputs, predictions := saved.Main.Outputs(forms), make([]Prediction, 0, len(samples)*len(saved.Targets))
	for t, target := range saved.Targets {
		for i, p := range samples {
			p.Target, p.Value = target, kind.Decide(outputs.Row(i), t)
			if saved.Classes == nil {
				// The final model saw more samples than any fold's, and may stand outside their range.
				p.Lower, p.Upper = min(lower.At(i, t), p.Number), max(upper.At(i, t), p.Number)
			} else {
				if saved.PriorOffset != nil {
					p.Value = kind.Decide(floats.AddTo(make([]float64, outputs.Cols), outputs.Row(i), saved.PriorOffset), t)
				}
				p.Probabilities = outputs.Row(i)
				linalg.Softmax(p.Probabilities)
			}
			predictions = append(predictions, p)
		}
	}
	return predictions, nil
}
