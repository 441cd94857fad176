package sigspace

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
)

const (
	// With fewer samples per feature, second moments are mostly noise.
	tallSamplesPerFeature = 6
	mostTallFeatures      = 3000
	// calibrationSamples is enough held-out samples to calibrate the alarm and the intervals.
	calibrationSamples = 2000
)

func (s *study) isTall() bool {
	samples, features := s.set.Source.Dims()
	return samples >= tallSamplesPerFeature*features && features <= mostTallFeatures
}

// tallSubspace is [Subspace] in feature space.
func tallSubspace(ctx context.Context, study *study, options request.Request) (*Result, error) {
	everyone := data.Indices(len(study.set.IDs))
	search, err := newTallSearch(ctx, study, subspace.Settings{Method: subspace.Method(options.Method), Dimension: options.Dimension, Seed: options.Seed})
	if err != nil {
		return nil, err
	}
	result := study.newResult(search.origin)
	if _, err := study.reportGaps(ctx, &result.Summary, search.gappy, gram.Usable(search.origin)); err != nil {
		return nil, err
	}
	duplicates, err := provenance.Duplicates(ctx, study.set.Source)
	if err != nil {
		return nil, err
	}
	if err := study.keepTogether(&result.Summary, duplicates); err != nil {
		return nil, err
	}
	saved, splits := result.Model.saved, study.Plan.Splits
	advance := progress.Start(ctx, "Searching", 1+len(splits))
	ctx = progress.With(ctx, nil)

	found, coordinates, err := search.run(ctx, folds.Split{Train: everyone, Test: everyone})
	if err != nil {
		return nil, err
	}
	saved.Main = predictorOf(found)
	if err := study.recordGaps(ctx, saved, search.gappy); err != nil {
		return nil, err
	}
	outputs := make([]*data.Matrix, len(splits))
	for f, split := range splits {
		advance(1)
		inFold, heldOut, err := search.run(ctx, split)
		if err != nil {
			return nil, split.Blame(err)
		}
		fold := predictorOf(inFold)
		if outputs[f] = inFold.judge(study.Target.Pick(split.Train)).Decide(fold.Outputs(heldOut)); !study.Target.IsClass() {
			some := probes(split, len(splits))
			fold.Errors = absoluteErrors(outputs[f].PickRows(some), study.Target.Pick(data.Pick(split.Test, some)))
			saved.Folds = append(saved.Folds, fold)
		}
	}
	if saved.Ellipsoid, saved.Alarm, err = search.calibrate(ctx, splits); err != nil {
		return nil, err
	}
	advance(1)

	result.Summary.Notes = append(result.Summary.Notes, result.Model.AlarmNotes()...)
	model := found.judge(study.Target)
	study.report(result, "", &validate.Result{
		Model: model, HeldOut: targets.Gather(splits, outputs).Without(study.Unscored), Training: targets.OnAll(model.Decide(saved.Main.Outputs(coordinates))),
	})
	reportSubspace(result, found.Subspace, coordinates)
	return result, nil
}

func predictorOf(found *tallModel) *predictor.Predictor {
	return &predictor.Predictor{Prep: found.prep, Mean: found.Mean, Weights: found.Basis, Offset: make([]float64, found.Basis.Rows), Rule: &found.Rule}
}

// probes returns evenly spread positions among the test samples of one of so many splits.
func probes(split folds.Split, splits int) []int {
	return spreadOut(len(split.Test), 1+calibrationSamples/splits)
}

// tallSearch is a study whose samples are streamed, in one split after another.
type tallSearch struct {
	*study
	settings subspace.Settings
	origin   []float64 // near the mean of all samples; NaN for a feature that is left out
	gappy    []int     // the features that some samples have and others lack
}

// tallModel is a subspace, with the learned steps that come before it.
type tallModel struct {
	*subspace.Subspace
	prep *prep.Fitted
}

// judge returns what decides on the outputs of a model that was learned from target.
func (m *tallModel) judge(target targets.Target) *learn.Fit {
	return &learn.Fit{PriorOffset: m.Rule.PriorOffset(target), Notes: m.Notes}
}

func newTallSearch(ctx context.Context, study *study, settings subspace.Settings) (*tallSearch, error) {
	extent, err := data.Survey(ctx, study.set.Source)
	if err != nil {
		return nil, err
	}
	t := &tallSearch{study: study, settings: settings, gappy: extent.Gappy()}
	// Without gaps, one sample is within the spread of the mean, which is all that precision asks.
	samples := []int{0}
	if t.gappy != nil {
		samples = data.Indices(len(study.set.IDs))
	}
	if t.origin, err = data.Means(ctx, study.set.Source, samples, study.chain.LeastPresent(len(samples))); err == nil && gram.CountUsable(t.origin) == 0 {
		err = prep.ErrNoFeatureLeft
	}
	return t, err
}

// refits reports whether splits differ by more than their mean.
func (t *tallSearch) refits() bool { return t.gappy != nil || t.chain.Learned() }

// samples returns all samples, with the steps learned and the gaps filled from those in train.
func (t *tallSearch) samples(ctx context.Context, train []int) (s subspace.Problem, fitted *prep.Fitted, err error) {
	s = subspace.Problem{Source: t.set.Source, Rows: train, Target: t.Target, Groups: t.Groups.Of, Origin: t.origin}
	if !t.refits() {
		return s, nil, nil
	}
	if fitted, err = t.chain.Fit(ctx, t.set, train, prep.Target{}); err != nil {
		return s, nil, err
	}
	set, err := fitted.Apply(ctx, t.set)
	if err != nil {
		return s, nil, err
	}
	s.Origin, err = data.Means(ctx, set.Source, train, data.Enough(len(train)))
	s.Source = data.Filled(set.Source, s.Origin)
	return s, fitted, err
}

// run searches a split's training samples, and returns the coordinates of its test ones.
func (t *tallSearch) run(ctx context.Context, split folds.Split) (*tallModel, *data.Matrix, error) {
	samples, fitted, err := t.samples(ctx, split.Train)
	if err != nil {
		return nil, nil, err
	}
	found, err := subspace.Find(ctx, samples, t.settings)
	if err != nil {
		return nil, nil, err
	}
	coordinates, err := gram.Apply(ctx, data.Choose(samples.Source, split.Test), found.Mean, data.MatrixRows(found.Basis))
	if err != nil {
		return nil, nil, err
	}
	return &tallModel{found, fitted}, coordinates.Values, nil
}

// calibrate returns the ellipsoid of all samples, and the positions of some of
// each fold's samples in the ellipsoid of the others.
func (t *tallSearch) calibrate(ctx context.Context, splits []folds.Split) (*novelty.Ellipsoid, novelty.Calibration, error) {
	var calibration novelty.Calibration
	all, err := t.scatter(ctx, data.Indices(len(t.set.IDs)))
	if err != nil {
		return nil, calibration, err
	}
	for _, split := range splits {
		some := data.Pick(split.Test, probes(split, len(splits)))
		positions, err := t.locateHeldOut(ctx, split, some, all)
		if err != nil {
			return nil, calibration, err
		}
		calibration.Add(positions, data.Pick(t.Groups.Of, some))
	}
	ellipsoid, err := novelty.NewEllipsoid(len(all.Rows), all.sum, all.outer)
	return ellipsoid, calibration, err
}

// scatter is the sum and the summed outer products of some samples, about their origin.
type scatter struct {
	subspace.Problem
	sum   []float64
	outer *data.Matrix
}

func (t *tallSearch) scatter(ctx context.Context, rows []int) (s scatter, err error) {
	if s.Problem, _, err = t.samples(ctx, rows); err == nil {
		s.sum, s.outer, err = gram.Scatter(ctx, s.Source, rows, s.Origin)
	}
	return s, err
}

// trainingScatter takes the fewer test samples from all, where that gives the same.
func (t *tallSearch) trainingScatter(ctx context.Context, split folds.Split, all scatter) (scatter, error) {
	if t.refits() {
		return t.scatter(ctx, split.Train)
	}
	s, err := t.scatter(ctx, split.Test)
	if err != nil {
		return s, err
	}
	floats.SubTo(s.sum, all.sum, s.sum)
	floats.SubTo(s.outer.Data, all.outer.Data, s.outer.Data)
	s.Rows = split.Train
	return s, nil
}

func (t *tallSearch) locateHeldOut(ctx context.Context, split folds.Split, samples []int, all scatter) ([]data.Position, error) {
	s, err := t.trainingScatter(ctx, split, all)
	if err != nil {
		return nil, err
	}
	ellipsoid, err := novelty.NewEllipsoid(len(s.Rows), s.sum, s.outer)
	if err != nil {
		return nil, err
	}
	return ellipsoid.Locate(ctx, data.Choose(s.Source, samples), floats.AddScaledTo(s.sum, s.Origin, 1/float64(len(s.Rows)), s.sum))
}
