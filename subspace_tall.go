package sigspace

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/folds"
	"example.org/sigspace/gram"
	"example.org/sigspace/internal/linalg"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/learn"
	"example.org/sigspace/novelty"
	"example.org/sigspace/subspace"
	"example.org/sigspace/validate"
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
func tallSubspace(ctx context.Context, study *study, options SubspaceOptions) (*Result, error) {
	source := study.set.Source
	origin, err := findOrigin(ctx, source)
	if err != nil {
		return nil, err
	}
	result := study.newResult(origin)
	duplicates, err := provenance.Duplicates(ctx, source)
	if err != nil {
		return nil, err
	}
	if err := study.keepTogether(&result.Summary, duplicates); err != nil {
		return nil, err
	}
	saved, splits := &result.Model.saved, study.plan.Splits
	search := tallSearch{subspace.Samples{Source: source, Target: study.target.Target, Groups: study.groups.Of, Origin: origin}, options.settings()}
	advance := progress.Start(ctx, "Searching", 1+len(splits))
	ctx = progress.With(ctx, nil)

	everyone := data.Indices(len(study.set.IDs))
	found, coordinates, err := search.run(ctx, folds.Split{Train: everyone, Test: everyone})
	if err != nil {
		return nil, err
	}
	saved.Main = predictorOf(found)
	outputs := make([]*data.Matrix, len(splits))
	for f, split := range splits {
		advance(1)
		inFold, heldOut, err := search.run(ctx, split)
		if err != nil {
			return nil, split.Blame(err)
		}
		fold := predictorOf(inFold)
		if outputs[f] = fold.Outputs(heldOut); !study.target.IsClass() {
			some := probes(split, len(splits))
			fold.Errors = absoluteErrors(outputs[f].PickRows(some), study.target.Pick(data.Pick(split.Test, some)))
			saved.Folds = append(saved.Folds, fold)
		}
	}
	if saved.Ellipsoid, saved.Alarm, err = search.calibrate(ctx, splits); err != nil {
		return nil, err
	}
	advance(1)

	result.Summary.Notes = append(result.Summary.Notes, result.Model.AlarmNotes()...)
	study.report(result, "", &validate.Result{
		Model: &learn.Model{Notes: found.Notes}, HeldOut: validate.Gather(splits, outputs), Training: validate.OnAll(saved.Main.Outputs(coordinates)),
	})
	reportSubspace(result, found, coordinates)
	return result, nil
}

func predictorOf(found *subspace.Model) *predictor.Predictor {
	return &predictor.Predictor{Mean: found.Mean, Weights: found.Basis, Offset: make([]float64, found.Basis.Rows), Rule: &found.Rule}
}

// probes returns evenly spread positions among the test samples of one of so many splits.
func probes(split folds.Split, splits int) []int {
	return spreadOut(len(split.Test), 1+calibrationSamples/splits)
}

// findOrigin returns a point near the mean, with NaN for features that are not finite throughout.
func findOrigin(ctx context.Context, src data.Source) ([]float64, error) {
	extent, err := data.Survey(ctx, src)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(extent.Finite, true) {
		return nil, errNoFiniteFeature
	}
	// A sample is within the spread of the mean, which is all that precision asks.
	var block data.Block
	origin := make([]float64, len(extent.Finite))
	if err := src.Read(&block, data.Span{Hi: 1}, data.Span{Hi: len(origin)}); err != nil {
		return nil, err
	}
	block.Row(origin, 0)
	for j, finite := range extent.Finite {
		if !finite {
			origin[j] = math.NaN()
		}
	}
	return origin, nil
}

type tallSearch struct {
	subspace.Samples
	settings subspace.Settings
}

// run searches a split's training samples, and returns the coordinates of its test ones.
func (t tallSearch) run(ctx context.Context, split folds.Split) (*subspace.Model, *data.Matrix, error) {
	t.Rows = split.Train
	found, err := subspace.Find(ctx, t.Samples, t.settings)
	if err != nil {
		return nil, nil, err
	}
	coordinates, err := gram.Apply(ctx, data.Choose(t.Source, split.Test), found.Mean, found.Basis)
	if err != nil {
		return nil, nil, err
	}
	return found, coordinates.Values, nil
}

// calibrate returns the ellipsoid of all samples, and the positions of some of
// each fold's samples in the ellipsoid of the others.
func (t tallSearch) calibrate(ctx context.Context, splits []folds.Split) (*novelty.Ellipsoid, novelty.Calibration, error) {
	var calibration novelty.Calibration
	samples, _ := t.Source.Dims()
	sum, outer, err := gram.Scatter(ctx, t.Source, data.Indices(samples), t.Origin)
	if err != nil {
		return nil, calibration, err
	}
	for _, split := range splits {
		some := data.Pick(split.Test, probes(split, len(splits)))
		positions, err := t.locateHeldOut(ctx, split, some, sum, outer)
		if err != nil {
			return nil, calibration, err
		}
		calibration.Add(positions, data.Pick(t.Groups, some))
	}
	ellipsoid, err := novelty.NewEllipsoid(samples, sum, outer)
	return ellipsoid, calibration, err
}

func (t tallSearch) locateHeldOut(ctx context.Context, split folds.Split, samples []int, allSum []float64, allOuter *data.Matrix) ([]novelty.Position, error) {
	sum, outer, err := gram.Scatter(ctx, t.Source, split.Test, t.Origin)
	if err != nil {
		return nil, err
	}
	floats.SubTo(sum, allSum, sum)
	rest := linalg.New(outer.Rows, outer.Cols)
	for j := range rest.Rows {
		floats.SubTo(rest.Row(j), allOuter.Row(j), outer.Row(j))
	}
	ellipsoid, err := novelty.NewEllipsoid(len(split.Train), sum, rest)
	if err != nil {
		return nil, err
	}
	return ellipsoid.Locate(ctx, data.Choose(t.Source, samples), floats.AddScaledTo(sum, t.Origin, 1/float64(len(split.Train)), sum))
}
