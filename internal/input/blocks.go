package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

var layoutFlag = regexp.MustCompile(`--(samples-in|header|names|values|exclude|missing|mask|edges|nodes)\b`)

// openBlocks reads each block with its own reader, and joins them.
func openBlocks(ctx context.Context, spec Spec) (*data.Set, error) {
	blocks, err := blocksFor(spec.Blocks, spec.Like)
	if err != nil {
		return nil, err
	}
	if loose := append(slices.Clip(spec.Data), spec.Pattern)[0]; loose != "" {
		return nil, fmt.Errorf("%s: with --block, all data belong to a block; write --block NAME=%[1]s", loose)
	}
	set, err := readBlocks(namesOf(blocks), func(b int) (*data.Set, error) {
		block := blocks[b]
		block.Edges = block.Edges || spec.Like != nil && spec.Like.Blocks[b].Space.Kind == data.Edges
		own, err := spec.ofBlock(ctx, block)
		if err != nil {
			return nil, err
		}
		if spec.Like != nil {
			own.Like = spec.Like.Blocks[b].Space
		}
		if b > 0 && spec.Samples == "" { // the first table has the targets, and the others may
			own.Targets, own.Columns = nil, slices.Concat(own.Targets, own.Columns)
		}
		set, err := Open(ctx, own)
		if err == nil {
			nameHemisphere(set, block.Name)
		}
		if flag := layoutFlag.FindStringSubmatch(fmt.Sprint(err)); flag != nil {
			value := cmp.Or(map[string]string{"edges": "true"}[flag[1]], "VALUE")
			err = fmt.Errorf("%w\nTo give such a flag to this block alone, write --block %s:%s=%s", err, block.Name, flag[1], value)
		}
		return set, err
	}, Join)
	if err == nil && spec.Mask != "" && !slices.ContainsFunc(set.Space.Blocks, func(b data.NamedSpace) bool { return suitsMask(spec.Mask, b.Space.Kind) }) {
		return nil, errors.Join(errors.New("--mask is for images or surfaces, and no block has any of its kind; leave it out"), set.Close())
	}
	return set, err
}

func namesOf(blocks []data.BlockInput) (names []string) {
	for _, block := range blocks {
		names = append(names, block.Name)
	}
	return names
}

// blocksFor checks the blocks' names, and puts the blocks in the order of any model's.
func blocksFor(blocks []data.BlockInput, model *data.Space) (ordered []data.BlockInput, err error) {
	names := namesOf(blocks)
	if err := data.CheckBlockNames(names); model == nil || err != nil && names != nil {
		return blocks, err
	}
	if model.Blocks == nil {
		return nil, errors.New("--block: the model was fitted without blocks; name the data files without it")
	}
	wanted := model.BlockNames()
	if b := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(wanted, name) }); b >= 0 {
		return nil, fmt.Errorf("--block %s: the model has no such block; its blocks are %s", names[b], data.List(wanted))
	}
	for _, name := range wanted {
		b := slices.Index(names, name)
		if b < 0 {
			return nil, fmt.Errorf("block %s is not given, and the model needs all of %s; add --block %[1]s=DATA or, if these samples lack it, fit a model without it", name, data.List(wanted))
		}
		ordered = append(ordered, blocks[b])
	}
	return ordered, nil
}

// ofBlock returns the spec of one block. The flags of all apply where they suit its kind.
func (s Spec) ofBlock(ctx context.Context, block data.BlockInput) (Spec, error) {
	if len(block.Data) == 0 && block.Pattern == "" {
		return s, fmt.Errorf("it has no data; add --block %s=DATA", block.Name)
	}
	own := s
	own.Blocks, own.Like, own.Learns, own.Resample = nil, nil, false, s.Resample || block.Resample
	own.Data, own.Pattern, own.Mask, own.Layout, own.Reference = block.Data, block.Pattern, block.Mask, block.Layout, block.Reference
	own.Edges, own.Nodes = block.Edges, block.Nodes
	_, kind, err := identify(ctx, own)
	if s.Edges && canHoldEdges(kind) {
		own.Edges, kind = true, data.Edges
	}
	switch kind {
	case data.Edges:
		own.Nodes = cmp.Or(own.Nodes, s.Nodes)
		own.Layout = own.Layout.Or(data.Layout{Missing: s.Layout.Missing})
		if s.Edges { // and so no block is a table, for which the layout could be meant
			own.Layout = own.Layout.Or(s.Layout)
		}
	case data.Image, data.Surface:
		if suitsMask(s.Mask, kind) {
			own.Mask = cmp.Or(own.Mask, s.Mask)
		}
	case data.Table:
		own.Layout = own.Layout.Or(s.Layout)
	case data.Array:
		own.Layout.SamplesIn = cmp.Or(own.Layout.SamplesIn, s.Layout.SamplesIn)
	}
	return own, err
}

// suitsMask reports whether a mask is for a kind of block. One that is for neither goes to both, whose readers say what is wrong with it.
func suitsMask(mask string, kind data.Kind) bool {
	path, _ := splitVolume(mask)
	own := kindAt(path)
	return takesMask(kind) && (own == kind || !takesMask(own))
}

// reopenBlocks is Reopen for a space of blocks.
func reopenBlocks(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	each := data.SplitOrigins(origins)
	if len(each) != len(space.Blocks) {
		return nil, errors.New("the record of the samples does not fit the model's blocks; fit it again")
	}
	return readBlocks(space.BlockNames(), func(b int) (*data.Set, error) { return Reopen(ctx, each[b], space.Blocks[b].Space) },
		func(names []string, blocks []*data.Set) (*data.Set, error) { return data.Join(names, blocks), nil })
}

// readBlocks joins what read returns for each block, into a set that closes them all.
func readBlocks(names []string, read func(block int) (*data.Set, error), join func([]string, []*data.Set) (*data.Set, error)) (*data.Set, error) {
	var blocks []*data.Set
	release := func() (err error) {
		for _, block := range blocks {
			err = errors.Join(err, block.Close())
		}
		return err
	}
	for b, name := range names {
		block, err := read(b)
		if err != nil {
			return nil, errors.Join(data.InBlock(name, err), release())
		}
		blocks = append(blocks, block)
	}
	all, err := join(names, blocks)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	all.Release = release
	return all, nil
}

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
