package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn/weigh"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
)

// weighing says how an analysis weighs blocks. Components must not depend on the
// target, and a subspace may hold what no regression sees.
func weighing(r request.Request) weigh.Method {
	switch {
	case r.Analysis != request.Fit:
		return weigh.Equally
	case r.Kind().Curved:
		return weigh.Curved
	}
	return weigh.Linear
}

// reduceBlocks returns the Gram matrices of the blocks, each of which must be fit to learn from.
func (s Planned) reduceBlocks(ctx context.Context) (*gram.Gram, error) {
	grams := make([]*gram.Gram, len(s.Set.Space.Blocks))
	for b, set := range s.Set.Split() {
		own, name := s, s.Set.Space.Blocks[b].Name
		own.Set, own.Request.Chain = set, s.Request.Chain.Block(name)
		g, err := gram.Compute(ctx, set.Source)
		if err == nil {
			g, err = own.withRareFeatures(ctx, g)
		}
		if err == nil {
			err = own.checkBlock(ctx, g)
		}
		if err != nil {
			return nil, data.InBlock(name, err)
		}
		grams[b] = g
	}
	return gram.OfBlocks(grams), nil
}

func (s Planned) checkBlock(ctx context.Context, g *gram.Gram) error {
	if gram.CountUsable(g.Mean) == 0 {
		return prep.ErrNoFeatureLeft
	}
	gaps, _, err := s.countGaps(ctx, g, gram.Usable(g.Mean))
	if err != nil {
		return err
	}
	return s.checkValues(ctx, g, gaps)
}

// withDuplicatesInBlocks groups the samples that are copies in one block, such as the visits
// that share a patient's scan. A model would recognise a held-out one by that block.
func (s Planned) withDuplicatesInBlocks(d design.Design, grams []*gram.Gram) (_ design.Design, err error) {
	for b, block := range s.Set.Split() {
		name := s.Set.Space.Blocks[b].Name
		var duplicates [][]int
		for _, copies := range gram.Duplicates(grams[b].G) {
			if slices.ContainsFunc(d.Duplicates, func(known []int) bool { return slices.Equal(known, copies) }) {
				continue
			}
			chance, err := alikeByChance(block.Source, grams[b].G, copies)
			if err != nil {
				return d, data.InBlock(name, err)
			}
			if !chance {
				duplicates = append(duplicates, copies)
			}
		}
		if d, err = d.WithDuplicates(s.Set, duplicates, name); err != nil {
			return d, data.InBlock(name, err)
		}
	}
	return d, nil
}

// alikeByChance reports whether the nearest other sample differs from identical ones in only a few
// features. Unrelated samples then agree too, as they do in sex and stage, or in having no mutation.
func alikeByChance(src data.Source, g *data.Matrix, copies []int) (bool, error) {
	const few = 4
	distances := g.Diagonal() // squared, less a constant
	floats.AddScaled(distances, -2, g.Row(copies[0]))
	for _, i := range copies {
		distances[i] = math.Inf(1)
	}
	_, features := src.Dims()
	var block data.Block
	if err := data.Choose(src, []int{copies[0], floats.MinIdx(distances)}).Read(&block, data.Span{Hi: 2}, data.Span{Hi: features}); err != nil {
		return false, err
	}
	own, nearest, differing := make([]float64, features), make([]float64, features), 0
	block.Row(own, 0)
	block.Row(nearest, 1)
	for j, v := range own {
		if v < nearest[j] || v > nearest[j] { // a gap is neither
			differing++
		}
	}
	return differing <= few, nil
}

// describeBlocks returns what a model keeps of each block.
func (s Planned) describeBlocks(ctx context.Context, f *validate.Folds) (blocks []modelfile.Block, err error) {
	used := gram.Usable(f.Plain.Grams[0].Mean)
	for b := range s.Set.Space.Blocks {
		span, own := s.Set.Space.Spans()[b], make([]bool, len(used))
		copy(own[span.Lo:], used[span.Lo:span.Hi])
		missing, err := s.mostMissing(ctx, f.Plain.Grams[0], own)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, modelfile.Block{Weight: f.Whole.Reduced.Shares[b], MostMissing: missing})
	}
	return blocks, nil
}
