package sigspace

import (
	"context"
	"path/filepath"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/predictor"
)

// judge fills in the novelty of each prediction.
func (m *Model) judge(ctx context.Context, batch *predictor.Batch, predictions []Prediction) error {
	positions, err := m.locate(ctx, batch)
	if err != nil {
		return err
	}
	alarm := novelty.NewAlarm(m.saved.Alarm)
	parallel.Each(len(positions), func(_, i int) {
		p, novel := alarm.Judge(positions[i])
		predictions[i].Novelty = &Novelty{Position: positions[i], P: p, Novel: novel}
	})
	return nil
}

func (m *Model) locate(ctx context.Context, batch *predictor.Batch) ([]data.Position, error) {
	if m.saved.Ellipsoid != nil {
		fresh, err := m.saved.Main.Prep.Apply(ctx, batch.Fresh.Set)
		if err != nil {
			return nil, err
		}
		return m.saved.Ellipsoid.Locate(ctx, fresh.Source, m.saved.Main.Mean)
	}
	views, err := batch.Folds(ctx, m.saved.Main, 0)
	if err != nil {
		return nil, err
	}
	return novelty.Locate(views[0].Gram, m.saved.members(), views[0].Products, views[0].Norms)
}

// trainingSamples returns the verified training samples from the nearest place:
// the set still open, the copy in the result, or the original files, which may
// have moved to another folder.
func (m *Model) trainingSamples(ctx context.Context, moved string) (set *Set, release func(), err error) {
	record, space := m.saved.Training, m.saved.Space
	if m.training != nil && m.training.Source != nil {
		return m.training, func() {}, record.Verify(ctx, m.training.Source)
	}
	if m.saved.Embedded && moved == "" {
		record.Origins, space = make([]data.Origin, len(record.IDs)), &data.Space{Kind: data.Array, Features: space.Features}
		for i := range record.Origins {
			record.Origins[i] = data.Origin{File: filepath.Join(m.dir, embeddedFile), Index: i}
		}
	}
	set, err = record.Reopen(ctx, space, moved)
	return set, func() { _ = set.Close() }, err // it was only read, so closing loses nothing
}
