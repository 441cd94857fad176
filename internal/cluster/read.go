package cluster

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/input"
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
