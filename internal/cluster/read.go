package cluster

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/provenance"
)

// batchSize is the number of files that are read, or of samples that are prepared, at a time.
const batchSize = 16

// stamp tells whether a file has changed, without reading it.
type stamp struct {
	File       string
	Size, Time int64
}

func stampOf(file string) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{File: file}
	}
	return stamp{file, info.Size(), info.ModTime().UnixNano()}
}

// otherHalf leads from a file of an Analyze pair to the other.
var otherHalf = strings.NewReplacer(".hdr", ".img", ".img", ".hdr", ".HDR", ".IMG", ".IMG", ".HDR")

// readNote is what a task saw of its samples.
type readNote struct {
	Stamps  []stamp
	Set     *data.Set // without values; nil if the plan lists the samples
	Present []int     // the number of samples in which each feature is finite
	Signal  []bool    // whether it is finite and not 0 in any
}

func (n *readNote) stamp(files []string) {
	for _, file := range files {
		n.Stamps = append(n.Stamps, stampOf(file))
		tail := max(0, len(file)-len(".hdr.gz"))
		if other := file[:tail] + otherHalf.Replace(file[tail:]); other != file {
			other = strings.TrimSuffix(other, ".gz")
			n.Stamps = append(n.Stamps, stampOf(other), stampOf(other+".gz"))
		}
	}
}

func inputsUnchanged(s *shard) bool {
	var note struct{ Stamps []stamp }
	return s.note(&note) == nil && !slices.ContainsFunc(note.Stamps, func(then stamp) bool { return stampOf(then.File) != then })
}

// read inflates a part's samples into its shard.
func (t *task) read(ctx context.Context, out *writer) (any, error) {
	note := &readNote{}
	if t.Listing == nil {
		return note, t.readWhole(ctx, out, note)
	}
	out.Single = t.Listing.Single
	listed := t.Listing.Set
	for files := range slices.Chunk(byFile(listed.Origins, t.parts[t.index]), batchSize) {
		origins := data.Pick(listed.Origins, slices.Concat(files...))
		note.stamp(data.Files(origins))
		set, err := input.Reopen(ctx, origins, listed.Space)
		if err != nil {
			return nil, err
		}
		if err := note.take(ctx, out, set); err != nil {
			return nil, err
		}
	}
	return note, nil
}

func (t *task) readWhole(ctx context.Context, out *writer, note *readNote) (err error) {
	note.stamp(t.Input.Files())
	if note.Set, err = input.Open(ctx, t.Input); err != nil {
		return err
	}
	if err := t.Save.CheckFor(note.Set); err != nil {
		return errors.Join(err, note.Set.Close())
	}
	note.stamp(data.Files(note.Set.Origins))
	out.Single = data.IsSingle(note.Set.Source)
	return note.take(ctx, out, note.Set)
}

// take writes a set's values, tallies them and closes it.
func (n *readNote) take(ctx context.Context, out *writer, set *data.Set) (err error) {
	defer func() { err = errors.Join(err, set.Close()) }()
	samples, features := set.Source.Dims()
	if n.Present == nil {
		n.Present, n.Signal = make([]int, features), make([]bool, features)
	}
	var block data.Block
	row := make([]float64, features)
	for i := range samples {
		if err := errors.Join(ctx.Err(), set.Source.Read(&block, data.Span{Lo: i, Hi: i + 1}, data.Span{Hi: features})); err != nil {
			return err
		}
		block.Row(row, 0)
		for j, v := range row {
			if data.Finite(v) {
				n.Present[j]++
				n.Signal[j] = n.Signal[j] || v != 0
			}
		}
	}
	return out.add(ctx, set.Source)
}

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
