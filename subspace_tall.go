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
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/learn"
	"example.org/sigspace/novelty"
	"example.org/sigspace/subspace"
	"example.org/sigspace/validate"
)

const (
	// With fewer samples per feature, second moments are mostly noise.
	tallSamplesPerFeature = 6
	mostTallFeatures      = 3000
	// calibrationSamples is enough held-out samples to place the alarm's level.
	calibrationSamples = 2000
)

func isTall(set *Set) bool {
	if set.Source == nil {
		return false
	}
	samples, features := set.Source.Dims()
	return samples >= tallSamplesPerFeature*features && features <= mostTallFeatures
}

// tallSubspace is [Subspace] in feature space.
func tallSubspace(ctx context.Context, set *Set, study *study, options SubspaceOptions) (*Result, error) {
	origin, err := findOrigin(ctx, set.Source)
	if err != nil {
		return nil, err
	}
	search := tallSearch{subspace.Samples{Source: set.Source, Target: study.target.Target, Groups: study.groups.Of, Origin: origin}, options.settings()}
	splits, everyone := study.plan.Splits, data.Indices(len(set.IDs))
	advance := progress.Start(ctx, "Searching", 1+len(splits))
	ctx = progress.With(ctx, nil)

	found, coordinates, err := search.run(ctx, folds.Split{Train: everyone, Test: everyone})
	if err != nil {
		return nil, err
	}
	model, outputs := &learn.Model{Rule: found.Rule, Notes: found.Notes}, make([]*data.Matrix, len(splits))
	for f, split := range splits {
		advance(1)
		inFold, heldOut, err := search.run(ctx, split)
		if err != nil {
			return nil, split.Blame(err)
		}
		outputs[f] = (&learn.Model{Rule: inFold.Rule}).Outputs(heldOut)
	}
	ellipsoid, calibration, err := search.calibrate(ctx, splits)
	if err != nil {
		return nil, err
	}
	advance(1)

	result := &Result{Summary: describeSet(set, study.groups, origin), Model: &Model{training: set, saved: saved{
		request: request{Subspace: &options}, Space: set.Space, Alarm: calibration, Ellipsoid: ellipsoid,
		mean: found.Mean, weights: found.Basis,
	}}, ids: set.IDs, files: data.Files(set.Origins)}
	result.Summary.Seed = options.Seed
	result.Summary.Notes = append(result.Summary.Notes, result.Model.AlarmNotes()...)
	reportSubspace(result, study, validate.Gather(model, model.Outputs(coordinates), splits, outputs), found, coordinates)
	return result, nil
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
		count := min(len(split.Test), 1+calibrationSamples/len(splits))
		probes := make([]int, count)
		for i := range probes {
			probes[i] = split.Test[i*len(split.Test)/count]
		}
		positions, err := t.locateHeldOut(ctx, split, probes, sum, outer)
		if err != nil {
			return nil, calibration, err
		}
		calibration.Add(positions, data.Pick(t.Groups, probes))
	}
	ellipsoid, err := novelty.NewEllipsoid(samples, sum, outer)
	return ellipsoid, calibration, err
}

func (t tallSearch) locateHeldOut(ctx context.Context, split folds.Split, probes []int, allSum []float64, allOuter *data.Matrix) ([]novelty.Position, error) {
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
	return ellipsoid.Locate(ctx, data.Choose(t.Source, probes), floats.AddScaledTo(sum, t.Origin, 1/float64(len(split.Train)), sum))
}
