package input

import (
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// recordSelection notes which rows of a sheet the conditions chose among so many, given the results of selectLevels.
func recordSelection(set *data.Set, sheet *data.Sheet, where []string, all int, rows, kept []int) {
	if len(where) == 0 {
		return
	}
	selection := data.Selection{Kept: all - leftOut(all, rows, kept), Of: all}
	for _, text := range where {
		selection.Where = append(selection.Where, ConditionOf(sheet, text))
	}
	set.Reading.Selections = []data.Selection{selection}
}

// record adds to what a reader has recorded the mask, and the exclusions that it has not counted.
func record(set *data.Set, spec Spec) {
	block := set.Reading.Block(0)
	if spec.Mask != "" {
		block.Mask = filepath.Base(spec.Mask)
	}
	if len(spec.Layout.Exclude) > 0 && !slices.ContainsFunc(block.Dropped, func(d data.Dropped) bool { return d.Reason == byName }) {
		block.Dropped = append(block.Dropped, data.Dropped{Thing: words.If(set.Space.Kind == data.Edges, "node", "feature"), Names: spec.Layout.Exclude, Reason: byName})
	}
	set.Reading.Blocks = []data.BlockReading{block}
}

// byName is the reason for what the user has excluded.
const byName = "by name"

// recordDropped notes what a series has lost, given what [layout.leave] returned for it.
func (l *layout) recordDropped(before series, stay []int, reason string) {
	const named = 3
	if stay == nil {
		return
	}
	d := data.Dropped{Thing: words.If(before.isRows, "row", "column"), Count: len(before.at) - len(stay), Reason: reason}
	for i := 0; len(d.Names) < min(named, d.Count); i++ {
		if _, stays := slices.BinarySearch(stay, i); !stays {
			d.Names = append(d.Names, l.nameOf(before, i))
		}
	}
	l.dropped = append(l.dropped, d)
}

// droppedFrom lists what some tables have lost, each loss once.
func droppedFrom(parts []*features) (all []data.Dropped) {
	for _, part := range parts {
		for _, d := range part.dropped {
			if !slices.ContainsFunc(all, func(earlier data.Dropped) bool {
				return earlier.Reason == d.Reason && slices.Equal(earlier.Names, d.Names)
			}) {
				all = append(all, d)
			}
		}
	}
	return all
}
