package sigspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/learn"
	"example.org/sigspace/novelty"
)

// mostMissing is the share of a model's features that a new sample may lack.
const mostMissing = 0.01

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
	Missing       int       // values that were not finite, and took the training mean
}

// Novelty says how unlike the training samples a sample is.
type Novelty struct {
	novelty.Position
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
	batch, release, err := m.newBatch(ctx, set, options)
	if err != nil {
		return nil, err
	}
	defer release()
	predictions, err := m.describe(ctx, batch)
	if err != nil {
		return nil, err
	}
	if !options.NoAlarm {
		if err := m.judge(ctx, batch, predictions); err != nil {
			return nil, err
		}
	}
	if predictions, err = m.answer(ctx, batch, predictions); err == nil && options.Report != "" {
		err = m.saveReport(ctx, set, batch, predictions, options)
	}
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

// newBatch prepares the new samples and, if they are needed, the training ones.
func (m *Model) newBatch(ctx context.Context, set *Set, options PredictOptions) (batch *predictor.Batch, release func(), err error) {
	if err := m.checkSpace(set); err != nil {
		return nil, nil, err
	}
	saved := &m.saved
	batch, release = &predictor.Batch{Main: saved.Main, Gram: saved.gram}, func() {}
	if batch.Views, err = parseViews(saved.Views); err != nil {
		return nil, nil, err
	}
	if batch.Fresh, err = m.prepare(ctx, set); err != nil {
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
	if batch.Training, err = m.prepare(ctx, training); err == nil && len(batch.Training.Set.IDs) != len(saved.Groups) {
		err = errors.New("the training samples do not fit the model; fit it again")
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return batch, release, nil
}

// prepare treats a set as the training one was treated, up to the learned steps.
func (m *Model) prepare(ctx context.Context, set *Set) (samples predictor.Samples, err error) {
	own := *set
	own.Space = m.saved.Space
	if samples.Set, err = applyFixed(ctx, m.chain(), &own, m.saved.unusable); err != nil {
		return samples, err
	}
	if samples.Set.Space.Features != m.saved.Features {
		return samples, errors.New("the prepared samples do not fit the model; fit it again")
	}
	samples.Confounds, err = design.Encode(samples.Set.Sheet, m.saved.Confounds)
	return samples, err
}

func (m *Model) checkSpace(set *Set) error {
	own, given := m.saved.Space, set.Space
	switch {
	case set.Source == nil:
		return errClosed
	case given.Features != own.Features:
		return fmt.Errorf("the samples have %d features, and the model has %d; give it samples like its training ones", given.Features, own.Features)
	case given.Names != nil && own.Names != nil && !slices.Equal(given.Names, own.Names),
		given.Grid != nil && own.Grid != nil && (given.Grid.Affine != own.Grid.Affine || !slices.Equal(given.Voxels, own.Voxels)):
		return errors.New("the samples' features are not lined up with the model's; read them with Model.Open")
	}
	return nil
}

// describe starts each sample's prediction, and refuses one that lacks too much.
func (m *Model) describe(ctx context.Context, batch *predictor.Batch) ([]Prediction, error) {
	missing, err := batch.Missing(ctx)
	if err != nil {
		return nil, err
	}
	used, predictions := countUsable(m.saved.Main.Mean), make([]Prediction, len(missing))
	for i, id := range batch.Fresh.Set.IDs {
		if float64(missing[i]) > mostMissing*float64(used) {
			return nil, fmt.Errorf("sample %s has no finite value for %d of the model's %d features, and at most 1%% can be filled in; mend the sample, or leave it out",
				data.Quote(id), missing[i], used)
		}
		predictions[i] = Prediction{ID: id, Missing: missing[i]}
	}
	return predictions, nil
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
	outputs, predictions := saved.Main.Outputs(forms), make([]Prediction, 0, len(samples)*len(saved.Targets))
	for t, target := range saved.Targets {
		for i, p := range samples {
			p.Target, p.Value = target, decide(outputs.Row(i), saved.Classes, t)
			if saved.Classes == nil {
				// The final model saw more samples than any fold's, and may stand outside their range.
				p.Lower, p.Upper = min(lower.At(i, t), p.Number), max(upper.At(i, t), p.Number)
			} else {
				if saved.Handicap != nil {
					p.Value = decide(floats.AddTo(make([]float64, outputs.Cols), outputs.Row(i), saved.Handicap), saved.Classes, t)
				}
				p.Probabilities = outputs.Row(i)
				learn.Softmax(p.Probabilities)
			}
			predictions = append(predictions, p)
		}
	}
	return predictions, nil
}
