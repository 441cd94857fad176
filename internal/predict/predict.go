// Package predict applies a model to new samples.
package predict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predictor"
)

// Job is a model with new samples, and its training samples if it needs them.
type Job struct {
	Model    *modelfile.Model
	Alarm    bool
	Raw      *data.Set // the new samples
	Fresh    *data.Set // those after the fixed preparation
	Training *data.Set // likewise, or nil

	opened     *data.Set // for Training
	ownOnly    bool      // whether the new samples came with only the features that the model selected
	askedAlarm bool
}

// Open prepares new samples. Moved is the folder that the training files have moved to, if they have.
func Open(ctx context.Context, m *modelfile.Model, set *data.Set, alarm bool, moved string) (j *Job, err error) {
	j = &Job{Model: m, askedAlarm: alarm, Raw: widened(m, set)}
	j.ownOnly = j.Raw != nil
	j.Alarm = alarm && (!j.ownOnly || !m.Main.Sparse) // after top, the alarm looks only at what that kept
	if j.Raw, err = LinedUp(m, cmp.Or(j.Raw, set)); err != nil {
		return nil, err
	}
	if j.Fresh, err = prepare(ctx, m, j.Raw); err != nil {
		return nil, err
	}
	kernel := slices.ContainsFunc(predictors(m), func(p *predictor.Predictor) bool { return p.Terms != nil })
	if !kernel && (!j.Alarm || m.Ellipsoid != nil) {
		return j, nil
	}
	j.opened, err = m.OpenTraining(ctx, moved)
	switch {
	case ctx.Err() != nil && err != nil:
		return nil, err
	case err != nil && kernel:
		return nil, fmt.Errorf("%w; this model needs its training samples as they were: name their folder with --training-data DIR", err)
	case err != nil:
		return nil, fmt.Errorf("%w; the alarm needs the training samples as they were: name their folder with --training-data DIR, or do without it with --no-alarm", err)
	}
	if j.Training, err = prepare(ctx, m, j.opened); err == nil && len(j.Training.IDs) != len(m.Groups) {
		err = errors.New("the training samples do not fit the model; fit it again")
	}
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// Close lets go of the training samples.
func (j *Job) Close() error { return cmp.Or(j.opened, &data.Set{}).Close() }

// LinedUp returns the checked set, unless its features are not the model's.
func LinedUp(m *modelfile.Model, set *data.Set) (*data.Set, error) {
	set, err := set.Checked()
	switch {
	case err != nil:
		return nil, err
	case set.Space.Features < m.Space.Features && m.Mixing() != "":
		return nil, fmt.Errorf("the samples have %d features, and the model has %d; give them all. %s", set.Space.Features, m.Space.Features, whyAll(m.Mixing()))
	case set.Space.Features < m.Space.Features && m.Own() != nil:
		return nil, fmt.Errorf("the samples have %d features, and the model has %d; give them all, or only its own, named in the set's Space: %s",
			set.Space.Features, m.Space.Features, data.List(OwnNames(m)))
	case m.Space.Blocks != nil && set.Space.Blocks != nil && !slices.Equal(set.Space.BlockNames(), m.Space.BlockNames()):
		return nil, fmt.Errorf("the samples have the blocks %s, and the model has %s; join the same blocks, in that order", data.List(set.Space.BlockNames()), data.List(m.Space.BlockNames()))
	case set.Space.Features != m.Space.Features:
		return nil, fmt.Errorf("the samples have %d features, and the model has %d; give it samples like its training ones", set.Space.Features, m.Space.Features)
	case !geometry.Of(m.Space).LinedUp(set.Space):
		return nil, errors.New("the samples' features are not lined up with the model's; read them with Model.Open")
	}
	return set, nil
}

// prepare treats a set as the training one was treated, up to the learned steps.
func prepare(ctx context.Context, m *modelfile.Model, set *data.Set) (*data.Set, error) {
	own := *set
	own.Space = m.Space
	prepared, err := m.Request.Chain.FixedBut(ctx, &own, m.Unusable)
	if err == nil && prepared.Space.Features != m.Features {
		return nil, errors.New("the prepared samples do not fit the model; fit it again")
	}
	return prepared, err
}

func predictors(m *modelfile.Model) []*predictor.Predictor {
	return append([]*predictor.Predictor{m.Main}, m.Folds...)
}

// Comparable returns the raw values of the new samples and of the training ones, in the features that the
// new ones came with. It opens the training samples, as [Open] does, unless that has done so.
func (j *Job) Comparable(ctx context.Context, moved string) (fresh, training data.Source, err error) {
	if j.opened == nil {
		if j.opened, err = j.Model.OpenTraining(ctx, moved); err != nil {
			return nil, nil, err
		}
	}
	if j.ownOnly {
		return data.Columns(j.Raw.Source, j.Model.Own()), data.Columns(j.opened.Source, j.Model.Own()), nil
	}
	return j.Raw.Source, j.opened.Source, nil
}
