package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"example.org/sigspace/data"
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
