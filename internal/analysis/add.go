package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/request"
)

// OpenWith reads a model's training samples and, after them, new ones.
func OpenWith(ctx context.Context, m *modelfile.Model, in input.Spec, trainingData string) (*data.Set, error) {
	if m.Ellipsoid != nil {
		return nil, errors.New("a subspace of tall data keeps no record of its samples, and adding would save no work; run subspace on all the samples")
	}
	in.Like = m.Space.Clone()
	fresh, err := input.Open(ctx, m.Request.Claim(in))
	if err != nil {
		return nil, err
	}
	old, err := m.OpenTraining(ctx, trainingData)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; adding needs the training samples as they were: name their folder with --training-data DIR", err), fresh.Close())
	}
	in.Like.Layout = in.Like.Layout.Or(in.Layout) // the new tables will be read again too
	for _, block := range in.Blocks {
		if own := in.Like.Blocks[slices.Index(in.Like.BlockNames(), block.Name)].Space; own.Kind == data.Table {
			own.Layout = own.Layout.Or(block.Layout).Or(in.Layout)
		}
	}
	all := &data.Set{
		Source: data.Concat(old.Source, fresh.Source), Space: in.Like, Notes: fresh.Notes, Omissions: fresh.Omissions,
		Release: func() error { return errors.Join(old.Close(), fresh.Close()) },
	}
	if err := describeBoth(m, all, old, fresh); err != nil {
		return nil, errors.Join(err, all.Close())
	}
	if m.Space.Blocks != nil {
		err = widenBlocks(ctx, all, fresh.Origins)
	} else if m.Space.Background {
		err = widen(ctx, all, fresh.Origins)
	}
	if err != nil {
		return nil, errors.Join(err, all.Close())
	}
	return all, nil
}

// widen reads all images or surfaces again if the new ones have signal in what was the old ones' background.
func widen(ctx context.Context, all *data.Set, fresh []data.Origin) error {
	whole := &data.Space{Kind: all.Space.Kind, Grid: all.Space.Grid, Brain: all.Space.Brain, Reference: all.Space.Reference}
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
		return fmt.Errorf("%w; the new samples reach into the background of the old ones, whose files must therefore be read again", err)
	}
	err = all.Close()
	all.Source, all.Space, all.Release, all.Omissions = wider.Source, wider.Space, wider.Close, wider.Omissions
	return err
}

func describeBoth(m *modelfile.Model, all, old, fresh *data.Set) error {
	record := m.Training
	rows, err := fresh.Sheet.Extract(record.Columns)
	if err != nil {
		return err
	}
	all.Sheet = &data.Sheet{Columns: slices.Clone(record.Columns)}
	for _, row := range slices.Concat(record.Rows, rows) {
		all.Sheet.Rows = append(all.Sheet.Rows, slices.Clone(row))
	}
	if origins := record.Origins; origins != nil {
		if !m.Embedded {
			origins = old.Origins
		}
		all.Origins = slices.Concat(origins, fresh.Origins)
	}
	if record.Kept != nil || fresh.Kept != nil {
		all.Kept = slices.Concat(kept(record.Kept, len(record.IDs), 0), kept(fresh.Kept, len(fresh.IDs), len(record.IDs)))
	}
	all.Reading = record.Reading
	all.Reading.Selections, all.Reading.Earlier = slices.Concat(record.Reading.Selections, fresh.Reading.Selections), len(record.Learned())
	all.Reading.Simulated = record.Reading.Simulated && fresh.Reading.Simulated
	all.IDs = slices.Clone(record.IDs)
	first, _ := m.Space.Locate(0) // the block that gives the ids
	for i, id := range fresh.IDs {
		if origin := fresh.Origins[i]; first.Space.Kind == data.Table && origin.Name == "" && id == strconv.Itoa(origin.Index+1) {
			id = strconv.Itoa(len(record.IDs) + origin.Index + 1) // a row number, which goes on counting
		}
		if slices.Contains(record.IDs, id) {
			return fmt.Errorf("sample %s is in the model already; leave it out or, if it is another sample, give it another id", data.Quote(id))
		}
		all.IDs = append(all.IDs, id)
	}
	return nil
}

// Refit repeats a model's analysis on another set, as the task that it turned out to be.
func Refit(ctx context.Context, m *modelfile.Model, set *data.Set, brief bool) (*Result, error) {
	if m.Condition != "" {
		return nil, fmt.Errorf("the model comes from cross-decoding and keeps only its samples with %s, so that analysis cannot be repeated from it; run fit again on all the samples, with --train and --test", m.Condition)
	}
	earlier, err := reusableGram(ctx, m, set)
	if err != nil {
		return nil, err
	}
	r := m.Request
	r.Task, r.Design.Task, r.Brief = m.Task, m.Task, brief
	result, err := Run(ctx, set, r, earlier)
	if err == nil {
		result.Files = append(result.Files, m.Files()...)
	}
	return result, err
}

// reusableGram returns the model's Gram matrix if it is still that of the set's leading samples, and else nil.
func reusableGram(ctx context.Context, m *modelfile.Model, set *data.Set) (*gram.Gram, error) {
	chain := m.Request.Chain
	known, perSample := len(m.Training.IDs), m.Main.Prep == nil && chain.Columns() == nil
	set, err := predict.LinedUp(m, set)
	// A descent can turn a last bit of the Gram matrix into another optimum.
	steady := m.Request.Analysis != request.Subspace && !m.Request.Kind().LocalOptima
	extends := err == nil && steady && perSample && !m.Filled() && len(set.IDs) > known &&
		m.Training.Verify(ctx, data.Slice(set.Source, data.Span{Hi: known})) == nil
	if !extends {
		return nil, nil
	}
	if m.Unusable != nil { // a feature that comes into use changes the old samples under a step such as snv
		if unusable, err := findUnusable(ctx, chain, set); err != nil || !slices.Equal(unusable, m.Unusable) {
			return nil, err
		}
	}
	return &gram.Gram{G: m.Gram, Mean: m.Main.Mean, Rounding: m.Rounding}, nil
}

// widenBlocks is widen for each block of images that has no mask.
func widenBlocks(ctx context.Context, all *data.Set, fresh []data.Origin) (err error) {
	blocks, origins, before := all.Split(), data.SplitOrigins(fresh), *all
	all.Release = func() error {
		failed := before.Close()
		for _, block := range blocks {
			failed = errors.Join(failed, block.Close())
		}
		return failed
	}
	for b, block := range blocks {
		if block.Space.Background {
			if err := widen(ctx, block, origins[b]); err != nil {
				return data.InBlock(all.Space.Blocks[b].Name, err)
			}
		}
	}
	wider := data.Join(all.Space.BlockNames(), blocks)
	all.Source, all.Space, all.Omissions = wider.Source, wider.Space, slices.Concat(all.Omissions, wider.Omissions)
	return nil
}
