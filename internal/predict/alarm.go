package predict

import (
	"context"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/parallel"
)

// judge returns the novelty of each sample, which is nil unless it is wanted.
func (b *batch) judge(ctx context.Context, wanted bool) ([]*data.Novelty, error) {
	novelties := make([]*data.Novelty, len(b.fresh.IDs))
	if !wanted {
		return novelties, nil
	}
	positions, err := b.locate(ctx)
	if err != nil {
		return nil, err
	}
	alarm := novelty.NewAlarm(b.model.Alarm)
	parallel.Each(len(positions), func(_, i int) {
		p, novel := alarm.Judge(positions[i])
		novelties[i] = &data.Novelty{Position: positions[i], P: p, Novel: novel}
	})
	return novelties, nil
}

func (b *batch) locate(ctx context.Context) ([]data.Position, error) {
	m := b.model
	if m.Ellipsoid != nil {
		fresh, err := m.Main.Prep.Apply(ctx, b.fresh)
		if err != nil {
			return nil, err
		}
		return m.Ellipsoid.Locate(ctx, fresh.Source, m.Main.Mean)
	}
	views, err := b.views(ctx, m.Main, 0)
	if err != nil {
		return nil, err
	}
	return novelty.Locate(views[0].Gram, folds.Members(len(m.Groups), m.Groups), views[0].Products, views[0].Norms)
}

// unjudged is the novelty of a sample that the alarm cannot judge.
func unjudged() *data.Novelty {
	nan := math.NaN()
	return &data.Novelty{Position: data.Position{Distance: nan, Elevation: nan, Leverage: nan}, P: nan}
}
