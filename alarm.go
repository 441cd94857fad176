package sigspace

import (
	"context"
	"fmt"
	"path/filepath"

	"example.org/sigspace/data"
	"example.org/sigspace/gram"
	"example.org/sigspace/novelty"
)

// judge fills in the novelty of each prediction.
func (m *Model) judge(ctx context.Context, values data.Source, moved string, predictions []Prediction) error {
	training, release, err := m.trainingSamples(ctx, moved)
	if err != nil {
		if ctx.Err() != nil {
			return err
		}
		return fmt.Errorf("%w; the alarm needs the training samples as they were: name their folder with --training-data DIR, or do without it with --no-alarm", err)
	}
	defer release()
	trained, err := m.prepare(ctx, training)
	if err != nil {
		return err
	}
	products, err := gram.Cross(ctx, values, trained, m.saved.mean)
	if err != nil {
		return err
	}
	positions, err := novelty.Locate(m.saved.gram, m.saved.members(), products.Values, products.Norms)
	if err != nil {
		return err
	}
	alarm := novelty.NewAlarm(m.saved.LeftOut, m.saved.members())
	for i, position := range positions {
		p, novel := alarm.Judge(position)
		predictions[i].Novelty = &Novelty{Position: position, P: p, Novel: novel}
	}
	return nil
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
