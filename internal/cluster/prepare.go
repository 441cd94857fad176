package cluster

import (
	"context"
	"errors"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/provenance"
)

// featureNote is the set as it would have been opened in one piece.
type featureNote struct {
	Set      *data.Set // without values
	Columns  []int32   // of the read shards that are features; nil if all are
	Unusable []int32   // the features that preparation ignores
}

// features settles what only all samples together can say about the features.
func (t *task) features(context.Context, *writer) (any, error) {
	var all readNote
	for i, s := range t.shards[Read] {
		var part readNote
		if err := s.note(&part); err != nil {
			return nil, err
		}
		if i == 0 {
			all = part
			continue
		}
		for j := range all.Present {
			all.Present[j], all.Signal[j] = all.Present[j]+part.Present[j], all.Signal[j] || part.Signal[j]
		}
	}
	note := featureNote{Set: all.Set}
	if t.Listing != nil {
		var err error
		if note.Set, note.Columns, err = t.Listing.WithoutBackground(all.Signal); err != nil {
			return nil, err
		}
	}
	present := all.Present
	if note.Columns != nil {
		present = make([]int, len(note.Columns))
		for j, column := range note.Columns {
			present[j] = all.Present[column]
		}
	}
	if !t.Request.Chain.Empty() {
		note.Unusable = t.Request.Chain.Unusable(present, len(note.Set.IDs))
	}
	return note, nil
}

// prepareNote describes a part's samples.
type prepareNote struct {
	Checksums []string    // of the raw values, for the model
	Space     *data.Space // after preparation; only in the first part, and only if there is any
	Omissions []string    // that preparation adds; likewise
}

// prepare follows features because a step such as centre counts only the usable ones.
func (t *task) prepare(ctx context.Context, out *writer) (any, error) {
	whole, err := t.raw()
	if err != nil {
		return nil, err
	}
	var note prepareNote
	for samples := range slices.Chunk(t.part(t.index), batchSize) {
		set := &data.Set{Source: data.Choose(whole.Set.Source, samples), Space: whole.Set.Space, IDs: data.Pick(whole.Set.IDs, samples)}
		sums, err := provenance.Checksums(ctx, set.Source)
		if err != nil {
			return nil, err
		}
		note.Checksums = append(note.Checksums, sums...)
		if !t.Request.Chain.HasFixed() {
			continue
		}
		if set, err = t.Request.Chain.FixedBut(ctx, set, whole.Unusable); err != nil {
			return nil, err
		}
		if t.index == 0 {
			note.Space, note.Omissions = set.Space, set.Omissions
		}
		if err := errors.Join(out.add(ctx, set.Source), set.Close()); err != nil {
			return nil, err
		}
	}
	return note, nil
}

// part lists the samples in the shards of a task that reads or prepares.
func (t *task) part(index int) []int {
	if t.Listing == nil {
		return data.Indices(t.shards[Read][0].Rows)
	}
	return t.parts[index]
}

// raw returns the set before preparation, with its values.
func (t *task) raw() (*featureNote, error) {
	var note featureNote
	if err := t.shards[Features][0].note(&note); err != nil {
		return nil, err
	}
	note.Set.Source = t.stack(Read, note.Columns)
	return &note, nil
}

// prepared returns the samples as the analysis would have prepared them, and their checksums.
func (t *task) prepared() (p analysis.Prepared, checksums []string, err error) {
	raw, err := t.raw()
	if err != nil {
		return p, nil, err
	}
	set := *raw.Set
	checksums = make([]string, len(set.IDs))
	for index, s := range t.shards[Prepare] {
		var note prepareNote
		if err := s.note(&note); err != nil {
			return p, nil, err
		}
		for row, i := range t.part(index) {
			checksums[i] = note.Checksums[row]
		}
		if note.Space != nil {
			set.Space, set.Source = note.Space, t.stack(Prepare, nil)
			set.Omissions = slices.Concat(set.Omissions, note.Omissions)
		}
	}
	return analysis.Prepared{Given: raw.Set, Raw: raw.Set, Set: &set, Unusable: raw.Unusable}, checksums, nil
}
