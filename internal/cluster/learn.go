package cluster

import (
	"cmp"
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/report"
)

// strip returns the task's share of the prepared features, which may be empty.
func (t *task) strip() (src data.Source, features data.Span, err error) {
	p, _, err := t.prepared()
	if err != nil {
		return nil, features, err
	}
	features = data.Share(t.index, p.Set.Space.Features, t.Shards)
	return data.Part(p.Set.Source, features), features, nil
}

// gram works in float64, since only the sum's spectrum could justify less. Its note is the mean.
func (t *task) gram(ctx context.Context, out *writer) (any, error) {
	own, features, err := t.strip()
	if err != nil || features.Len() == 0 {
		return nil, err
	}
	g, err := gram.Complete(ctx, own)
	if err != nil {
		return nil, err
	}
	return g.Mean, out.add(ctx, data.MatrixRows(g.G))
}

// merge adds up the Gram matrices of the strips.
func (t *task) merge(ctx context.Context) (*gram.Gram, error) {
	merged := &gram.Gram{}
	for _, s := range t.shards[Gram] {
		if s.Rows == 0 {
			continue
		}
		part := &gram.Gram{G: linalg.New(s.Rows, s.Cols)}
		if err := cmp.Or(ctx.Err(), s.note(&part.Mean), s.copyTo(part.G)); err != nil {
			return nil, err
		}
		if err := merged.Join(part); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

// learn saves the fitted stage: its Gram matrix as the shard's, and the rest as the note.
func (t *task) learn(ctx context.Context, out *writer) (any, error) {
	p, _, err := t.prepared()
	if err != nil {
		return nil, err
	}
	if _, err := t.atlas(ctx, p.Set.Space); err != nil { // the plan could not check it against a table
		return nil, err
	}
	planned, err := analysis.Plan(ctx, p, t.Request)
	if err != nil {
		return nil, err
	}
	g, err := t.merge(ctx)
	if err == nil {
		g, err = gram.WithGaps(ctx, p.Set.Source, g)
	}
	if err != nil {
		return nil, err
	}
	fitted, err := planned.Fit(ctx, g)
	if err != nil {
		return nil, err
	}
	err = out.add(ctx, data.MatrixRows(fitted.Alarm.Gram))
	fitted.Alarm.Gram = nil
	return fitted, err
}

// project draws the maps on the task's features.
func (t *task) project(ctx context.Context, out *writer) (any, error) {
	var fitted analysis.Fitted
	own, features, err := t.strip()
	if err := cmp.Or(err, t.shards[Learn][0].note(&fitted)); err != nil || features.Len() == 0 {
		return nil, err
	}
	maps, err := fitted.Project(ctx, own, features.Lo)
	if err != nil {
		return nil, err
	}
	return nil, out.add(ctx, data.MatrixRows(maps))
}

// finish puts the strips of the maps side by side, and writes the result.
func (t *task) finish(ctx context.Context) (*data.Summary, error) {
	var fitted analysis.Fitted
	p, checksums, err := t.prepared()
	learned, strips := t.shards[Learn][0], t.shards[Project]
	if err := cmp.Or(err, learned.note(&fitted)); err != nil {
		return nil, err
	}
	fitted.Alarm.Gram = linalg.New(learned.Rows, learned.Cols)
	projected, first := linalg.New(strips[len(strips)-1].Rows, len(fitted.Mean)), 0 // the last strip is never empty
	err = learned.copyTo(fitted.Alarm.Gram)
	for _, s := range strips {
		err = cmp.Or(err, s.copyTo(projected.View(0, s.Rows, first, first+s.Cols)))
		first += s.Cols
	}
	if err != nil {
		return nil, err
	}
	atlas, err := t.atlas(ctx, p.Set.Space)
	if err != nil {
		return nil, err
	}
	result, err := fitted.Result(p, t.Request, projected, checksums)
	if err == nil && atlas != nil {
		result, err = result.WithAtlas(atlas)
	}
	if err != nil {
		return nil, err
	}
	summary := result.Summary
	summary.Notes = slices.Concat(summary.Notes, report.ColourNotes(result, t.Save.Colour))
	return &summary, report.Save(ctx, result, t.Out, t.Save)
}
