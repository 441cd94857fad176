package analysis

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/words"
)

// Prepared is a set before and after its fixed preparation.
type Prepared struct {
	Given    *data.Set // as the caller has it, and may close it
	Raw, Set *data.Set
	Unusable []int32 // the raw features that the fixed steps ignore
}

// Prepare applies the steps that come before any learned one.
func Prepare(ctx context.Context, set *data.Set, chain prep.Chain) (p Prepared, err error) {
	p.Given = set
	if p.Raw, err = set.Checked(); err != nil {
		return p, err
	}
	if p.Unusable, err = findUnusable(ctx, chain, p.Raw); err == nil {
		p.Set, err = chain.FixedBut(ctx, p.Raw, p.Unusable)
	}
	return p, err
}

func findUnusable(ctx context.Context, chain prep.Chain, raw *data.Set) ([]int32, error) {
	if raw.Space.Blocks != nil {
		return unusableInBlocks(ctx, chain, raw)
	}
	if chain.Empty() {
		return nil, nil
	}
	extent, err := data.Survey(ctx, raw.Source)
	return chain.Unusable(extent.Present, len(raw.IDs)), err
}

// unusableInBlocks is findUnusable for a set of blocks.
func unusableInBlocks(ctx context.Context, chain prep.Chain, raw *data.Set) (unusable []int32, err error) {
	spans := raw.Space.Spans()
	for b, block := range raw.Split() {
		own, err := findUnusable(ctx, chain.Block(raw.Space.Blocks[b].Name), block)
		if err != nil {
			return nil, err
		}
		for _, j := range own {
			unusable = append(unusable, int32(spans[b].Lo)+j)
		}
	}
	return unusable, nil
}

// notes are those of reading and preparing that a result passes on.
func (p Prepared) notes() words.Notes {
	return slices.Concat(words.Remarks(p.Set.Omissions...), words.Misreadings(p.Given.Warnings...))
}

// keptOf lists the samples of a set that are analysed.
func keptOf(set *data.Set) []int { return kept(set.Kept, len(set.IDs), 0) }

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
