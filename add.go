package sigspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/predict"
)

// OpenWith reads the model's training samples and, after them, the new ones that
// in names, whose sheet must have the columns that the model was fitted with.
// TrainingData is the folder that the training files have moved to, if they have.
func (m *Model) OpenWith(ctx context.Context, in Input, trainingData string) (*Set, error) {
	if m.saved.Ellipsoid != nil {
		return nil, errors.New("a subspace of tall data keeps no record of its samples, and adding would save no work; run subspace on all the samples")
	}
	in.Like = m.saved.Space
	fresh, err := input.Open(ctx, m.saved.Request.Claim(input.Spec(in)))
	if err != nil {
		return nil, err
	}
	old, err := m.saved.OpenTraining(ctx, trainingData)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; adding needs the training samples as they were: name their folder with --training-data DIR", err), fresh.Close())
	}
	all := &Set{
		Source: data.Concat(old.Source, fresh.Source), Space: m.saved.Space, Notes: fresh.Notes, Omissions: fresh.Omissions,
		Release: func() error { return errors.Join(old.Close(), fresh.Close()) },
	}
	if err := m.describeBoth(all, old, fresh); err != nil {
		return nil, errors.Join(err, all.Close())
	}
	if m.saved.Space.Background {
		if err := widen(ctx, all, fresh.Origins); err != nil {
			return nil, errors.Join(err, all.Close())
		}
	}
	return all, nil
}

// widen reads all images again if the new ones have signal in what was the old ones' background.
func widen(ctx context.Context, all *Set, fresh []data.Origin) error {
	whole := &data.Space{Kind: data.Image, Grid: all.Space.Grid}
	probe, err := input.Reopen(ctx, fresh, whole)
	if err != nil {
		return err
	}
	outside := slices.ContainsFunc(probe.Space.Voxels, func(voxel int32) bool {
		_, known := slices.BinarySearch(all.Space.Voxels, voxel)
		return !known
	})
	if err := probe.Close(); err != nil || !outside {
		return err
	}
	wider, err := input.Reopen(ctx, all.Origins, whole)
	if err != nil {
		return fmt.Errorf("%w; the new images reach into the background of the old ones, whose files must therefore be read again", err)
	}
	err = all.Close()
	all.Source, all.Space, all.Release, all.Omissions = wider.Source, wider.Space, wider.Close, wider.Omissions
	return err
}

func (m *Model) describeBoth(all, old, fresh *Set) error {
	record := m.saved.Training
	rows, err := fresh.Sheet.Extract(record.Columns)
	if err != nil {
		return err
	}
	all.Sheet = &data.Sheet{Columns: record.Columns, Rows: slices.Concat(record.Rows, rows)}
	if origins := record.Origins; origins != nil {
		if !m.saved.Embedded {
			origins = old.Origins
		}
		all.Origins = slices.Concat(origins, fresh.Origins)
	}
	if record.Kept != nil || fresh.Kept != nil {
		all.Kept = slices.Concat(kept(record.Kept, len(record.IDs), 0), kept(fresh.Kept, len(fresh.IDs), len(record.IDs)))
	}
	all.IDs = slices.Clone(record.IDs)
	for i, id := range fresh.IDs {
		if origin := fresh.Origins[i]; m.saved.Space.Kind == data.Table && origin.Name == "" && id == strconv.Itoa(origin.Index+1) {
			id = strconv.Itoa(len(record.IDs) + origin.Index + 1) // a row number, which goes on counting
		}
		if slices.Contains(record.IDs, id) {
			return fmt.Errorf("sample %s is in the model already; leave it out or, if it is another sample, give it another id", data.Quote(id))
		}
		all.IDs = append(all.IDs, id)
	}
	return nil
}

// kept returns a set's Kept samples, counted from first.
func kept(listed []int, samples, first int) []int {
	if listed = slices.Clone(listed); listed == nil {
		listed = data.Indices(samples)
	}
	for i := range listed {
		listed[i] += first
	}
	return listed
}

// Refit repeats the model's analysis, validation included, on a set such as
// [Model.OpenWith] returns; brief is as in [FitOptions]. If the set starts with the
// model's training samples, their products with each other are not computed again,
// unless the new samples change how they are prepared or filled.
func (m *Model) Refit(ctx context.Context, set *Set, brief bool) (*Result, error) {
	earlier, err := m.reusableGram(ctx, set)
	if err != nil {
		return nil, err
	}
	r := m.saved.Request
	r.Task, r.Design.Task, r.Brief = m.saved.Task, m.saved.Task, brief
	return repeat(ctx, r, set, earlier)
}

// reusableGram returns the model's Gram matrix if it is still that of the set's leading samples, and else nil.
func (m *Model) reusableGram(ctx context.Context, set *Set) (*gram.Gram, error) {
	saved, chain := m.saved, m.saved.Request.Chain
	known, perSample := len(saved.Training.IDs), !chain.Learned() && chain.Columns() == nil
	_, err := predict.LinedUp(saved, set)
	extends := err == nil && saved.Gram != nil && perSample && saved.MostMissing == 0 && len(set.IDs) > known &&
		saved.Training.Verify(ctx, data.Slice(set.Source, data.Span{Hi: known})) == nil
	if !extends {
		return nil, nil
	}
	if saved.Unusable != nil { // a feature that comes into use changes the old samples under a step such as snv
		if unusable, err := findUnusable(ctx, chain, set); err != nil || !slices.Equal(unusable, saved.Unusable) {
			return nil, err
		}
	}
	return &gram.Gram{G: saved.Gram, Mean: saved.Main.Mean, Rounding: saved.Rounding}, nil
}
