package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// Join sets the features of checked sets side by side. It pairs their samples by id, in the order of
// the first set, whose sheet gains the columns that only the others have.
func Join(names []string, blocks []*data.Set) (*data.Set, error) {
	lined, first := slices.Clone(blocks), *blocks[0]
	lined[0] = &first
	for b, block := range blocks {
		if block.Space.Blocks != nil {
			return nil, data.InBlock(names[b], errors.New("it has blocks itself; join them all at once"))
		}
		if b == 0 {
			continue
		}
		order, note, err := pairSamples(&first, block, names[0], names[b])
		if err != nil {
			return nil, err
		}
		own := *block
		if lined[b] = &own; !slices.IsSorted(order) {
			own.Source, own.Origins = data.Choose(own.Source, order), data.Pick(own.Origins, order)
		}
		if note != "" {
			own.Notes, own.Omissions = append(slices.Clip(own.Notes), note), append(slices.Clip(own.Omissions), note)
		}
		first.Sheet = withColumnsOf(first.Sheet, block.Sheet.Pick(order))
	}
	return data.Join(names, lined), nil
}

// pairSamples finds each of the first block's samples in another. The note says what was assumed.
func pairSamples(first, other *data.Set, firstName, otherName string) (order []int, note string, err error) {
	const remedy = "every block needs every sample, under the same id; give --samples with a sheet of those that all blocks have, or leave the others out with --where"
	switch {
	case slices.Equal(first.IDs, other.IDs) && (!positional(first) || !positional(other)):
		return data.Indices(len(first.IDs)), "", nil
	case positional(first) && positional(other) && slices.EqualFunc(first.Origins, other.Origins, func(a, b data.Origin) bool { return a.Index == b.Index }):
		return data.Indices(len(first.IDs)), "its samples have no ids, so they are taken to be in the order of block " + firstName, nil
	case positional(first) || positional(other):
		if !positional(other) {
			first, other, firstName, otherName = other, first, otherName, firstName
		}
		return nil, "", fmt.Errorf("block %s has no ids by which to pair its %d samples with the %d of block %s; give --samples with a sheet that has a row for each sample, in that block's order",
			otherName, len(other.IDs), len(first.IDs), firstName)
	}
	ids, otherIDs := first.IDs, other.IDs
	if first.Space.Kind == data.Surface && other.Space.Kind == data.Surface && first.Sheet == nil {
		ids, otherIDs = withoutHemispheres(ids), withoutHemispheres(otherIDs)
	}
	match := newIDIndex(ids).match(otherIDs, byPart)
	order = slices.Repeat([]int{-1}, len(first.IDs))
	var spare []string
	for i, row := range match.rows {
		if row < 0 || order[row] >= 0 {
			spare = append(spare, other.IDs[i])
			continue
		}
		if order[row] = i; note == "" && other.IDs[i] != first.IDs[row] {
			note = fmt.Sprintf("its ids match those of block %s nearly, and one to one; for example, %s is %s", firstName, data.Quote(other.IDs[i]), data.Quote(first.IDs[row]))
		}
	}
	lacking := data.Pick(first.IDs, slices.DeleteFunc(data.Indices(len(order)), func(row int) bool { return order[row] >= 0 }))
	if len(lacking) == 0 {
		lacking, firstName, otherName = spare, otherName, firstName
	}
	if len(lacking) > 0 {
		return nil, "", fmt.Errorf("block %s lacks %s of block %s: %s; %s", otherName, words.Count(len(lacking), "sample"), firstName, data.List(lacking), remedy)
	}
	return order, note, nil
}

// positional reports whether the ids of a set say only where its samples lie in one file.
func positional(set *data.Set) bool {
	for i, origin := range set.Origins {
		position := strings.HasSuffix(set.IDs[i], indexedID("", origin.Index)) || set.IDs[i] == strconv.Itoa(origin.Index+1)
		if !position || origin.Name != "" || origin.File != set.Origins[0].File {
			return false
		}
	}
	return set.Origins != nil
}

// withColumnsOf returns a sheet with the columns that only another of the same samples has.
func withColumnsOf(sheet, other *data.Sheet) *data.Sheet {
	if sheet == nil || other == nil {
		return cmp.Or(sheet, other)
	}
	all := *sheet
	all.Rows = slices.Clone(all.Rows)
	for col, name := range other.Columns {
		if col == other.ID && other.Path != "" || all.Has(name) {
			continue
		}
		all.Borrowed = append(slices.Clip(all.Borrowed), other.Borrow(col, len(all.Columns)))
		for row := range all.Rows {
			cells := make([]string, len(all.Columns), len(all.Columns)+1)
			copy(cells, all.Rows[row])
			all.Rows[row] = append(cells, other.Cell(row, col))
		}
		all.Columns = append(slices.Clip(all.Columns), name)
	}
	return &all
}
