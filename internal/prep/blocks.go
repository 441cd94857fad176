package prep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// cutBlock splits "mrna:log2" into the block and the step. A colon after = belongs to the step.
func cutBlock(text string) (block, rest string) {
	if block, rest, found := strings.Cut(text, ":"); found && !strings.Contains(block, "=") {
		return strings.TrimSpace(block), rest
	}
	return "", text
}

// parseInBlock is parseStep for a step that may name its block.
func parseInBlock(text string) (step, error) {
	block, rest := cutBlock(text)
	s, err := parseStep(rest)
	if s.block = block; err == nil && block != "" && s.name == "average" {
		err = fmt.Errorf("it merges samples, which all blocks share; write %s alone", s.text)
	}
	return s, err
}

// meets reports whether two steps apply to some block in common.
func (s step) meets(other step) bool {
	return s.block == "" || other.block == "" || s.block == other.block
}

// written is the step as Parse reads it.
func (s step) written() string {
	if s.block == "" {
		return s.text
	}
	return s.block + ":" + s.text
}

// Block returns the steps of one block: those that name it, and those that name none.
func (c Chain) Block(name string) (own Chain) {
	for _, s := range c.steps {
		if s.block == "" || s.block == name {
			s.block = ""
			own.steps = append(own.steps, s)
		}
	}
	return own
}

// checkBlocks reports a step that names none of the listed blocks.
func (c Chain) checkBlocks(names []string) error {
	for _, s := range c.steps {
		switch {
		case s.block == "" || slices.Contains(names, s.block):
		case names == nil:
			return fmt.Errorf("--prep %s: the data are not in blocks; write %s, or give --block %s=DATA", s.written(), s.text, s.block)
		default:
			return fmt.Errorf("--prep %s: no block is named %s; choose among %s", s.written(), data.Quote(s.block), data.List(names))
		}
	}
	return nil
}

// fixedInBlocks is Fixed for a set of blocks, each of which is prepared by itself.
func (c Chain) fixedInBlocks(ctx context.Context, set *data.Set, usable []bool) (_ *data.Set, err error) {
	names, blocks := set.Space.BlockNames(), set.Split()
	for b, span := range set.Space.Spans() {
		own := usable
		if usable != nil {
			own = usable[span.Lo:span.Hi]
		}
		if own != nil && data.Count(own) == 0 {
			return nil, data.InBlock(names[b], ErrNoFeatureLeft)
		}
		if blocks[b], err = c.Block(names[b]).Fixed(ctx, blocks[b], own); err != nil {
			return nil, data.InBlock(names[b], err)
		}
	}
	all := data.Join(names, blocks)
	all.Notes, all.Omissions = slices.Concat(set.Notes, all.Notes), slices.Concat(set.Omissions, all.Omissions)
	return all, nil
}

// FittedBlock is what has been learned about one block: its own steps, and then one factor for all its features.
type FittedBlock struct {
	Features int     `json:"features"` // that Prep takes
	Prep     *Fitted `json:"prep,omitempty"`
	Factor   float64 `json:"factor"`
}

// Weighed returns a view of the blocks side by side, each times its factor. Their own steps are done.
func (f *Fitted) Weighed(blocks []data.Source) data.Source {
	var factors []float64
	for _, block := range f.Blocks {
		factors = append(factors, slices.Repeat([]float64{block.Factor}, block.Prep.Width(block.Features))...)
	}
	return scaled{data.Beside(blocks...), make([]float64, len(factors)), factors}
}

// applyInBlocks is Apply for blocks.
func (f *Fitted) applyInBlocks(ctx context.Context, set *data.Set) (_ *data.Set, err error) {
	if !f.fitsBlocks(set.Space) {
		return nil, errMisfit
	}
	names, blocks, sources := set.Space.BlockNames(), set.Split(), make([]data.Source, len(f.Blocks))
	for b, block := range f.Blocks {
		if blocks[b], err = block.Prep.Apply(ctx, blocks[b]); err != nil {
			return nil, data.InBlock(names[b], err)
		}
		sources[b] = blocks[b].Source
	}
	all := data.Join(names, blocks)
	all.Source = f.Weighed(sources)
	return all, nil
}

// fitsBlocks reports whether the blocks are those of a space that Fixed returned.
func (f *Fitted) fitsBlocks(space *data.Space) bool {
	return slices.EqualFunc(f.Blocks, space.Blocks, func(own FittedBlock, given data.NamedSpace) bool { return own.Features == given.Space.Features })
}

// pickedInBlocks is picked for blocks.
func (f *Fitted) pickedInBlocks() (features []int32) {
	if !slices.ContainsFunc(f.Blocks, func(block FittedBlock) bool { return block.Prep.picked() != nil }) {
		return nil
	}
	first := int32(0)
	for _, block := range f.Blocks {
		own := block.Prep.picked()
		for j := 0; own == nil && j < block.Features; j++ {
			features = append(features, first+int32(j))
		}
		for _, j := range own {
			features = append(features, first+j)
		}
		first += int32(block.Features)
	}
	return features
}

// blocksConsistent is Consistent for blocks.
func (f *Fitted) blocksConsistent(features int) bool {
	left := features
	for _, block := range f.Blocks {
		if block.Features < 1 || block.Features > left || !(block.Factor > 0) || block.Prep != nil && block.Prep.Blocks != nil || !block.Prep.Consistent(block.Features) {
			return false
		}
		left -= block.Features
	}
	return left == 0 && f.Features == features && f.Stages == nil
}
