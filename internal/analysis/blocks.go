package analysis

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn/weigh"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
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

// underlayOfBlocks is Underlay for a set of blocks, given the space of the mean.
func underlayOfBlocks(raw *data.Set, chain prep.Chain, prepared *data.Space, mean []float64) (underlay []float64, err error) {
	spans := prepared.Spans()
	for b, block := range raw.Split() {
		own, err := Underlay(block, chain.Block(raw.Space.Blocks[b].Name), prepared.Blocks[b].Space, mean[spans[b].Lo:spans[b].Hi])
		if err != nil {
			return nil, err
		}
		underlay = append(underlay, own...)
	}
	return underlay, nil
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

// inBlockUnits takes the blocks' factors out of the maps that have a unit, so
// that each reads as if its block had been fitted alone.
func inBlockUnits(maps map[string]data.Maps, main *predictor.Predictor, space *data.Space) {
	for b := range space.Blocks {
		span, factor := space.Spans()[b], main.Prep.Blocks[b].Factor
		for stem, by := range map[string]float64{explain.Weights: factor, explain.Sensitivity: factor, explain.Pattern: 1 / factor, explain.Loadings: 1 / factor} {
			for k := range maps[stem].Names {
				floats.Scale(by, maps[stem].Values.Row(k)[span.Lo:span.Hi])
			}
		}
	}
}

// blockSummaries gives each block's weight and, after a fit, what it is worth.
func (f Fitted) blockSummaries(space *data.Space, learned data.Learned) (all []data.BlockSummary) {
	for b, block := range space.Blocks {
		span := space.Spans()[b]
		summary := data.BlockSummary{Name: block.Name, Features: gram.CountUsable(f.Mean[span.Lo:span.Hi]), Weight: f.Blocks[b].Weight}
		for t := 0; f.Evidence != nil && t < len(learned.Each()); t++ {
			scored, evidence := learned.Each()[t], f.Evidence.Blocks[b]
			own := data.BlockScores{Target: scored.Target, Alone: f.scores(evidence.Alone, t), Without: scored.Chance}
			if evidence.Without.Outputs != nil {
				own.Without = f.scores(evidence.Without, t)
			}
			own.Added = scored.CV.Less(own.Without)
			summary.Targets = append(summary.Targets, own)
		}
		if len(summary.Targets) == 1 {
			summary.BlockScores, summary.Targets = &summary.Targets[0], nil
		} else if summary.Targets != nil {
			alone := meanR2(summary.Targets, func(s data.BlockScores) data.Scores { return s.Alone })
			without := meanR2(summary.Targets, func(s data.BlockScores) data.Scores { return s.Without })
			summary.BlockScores = &data.BlockScores{Target: learned.Target, Alone: alone, Without: without, Added: learned.CV.Less(without)}
		}
		all = append(all, summary)
	}
	return all
}

// column returns the predictions of one column of the target.
func (f Fitted) column(p targets.Predictions, t int) targets.Predictions {
	if f.Design.Target.Columns() > 1 {
		return p.Column(t)
	}
	return p
}

// scores returns those of predictions for one column of the target.
func (f Fitted) scores(p targets.Predictions, column int) data.Scores {
	if p = f.column(p, column); p.PriorOffsets == nil { // what is compared with the model shares its folds, and so the classes' shares in them
		p.PriorOffsets = f.Validation.HeldOut.PriorOffsets
	}
	scores, _ := f.Design.Target.Column(column).Kind().Score(p)
	return scores
}

// blockNotes says what a reader could mistake about the weights.
func (f Fitted) blockNotes(r request.Request) (notes words.Notes) {
	switch {
	case len(f.Blocks) < 2 || r.Analysis != request.Fit:
	case r.Kind().Selects:
		return notes.With(words.Remark, "The blocks' weights are those that suit ridge. Where a sparse model standardises the features it ignores them, and selected.csv shows which blocks it uses.")
	case !slices.ContainsFunc(f.Blocks, func(b modelfile.Block) bool { return b.Weight != f.Blocks[0].Weight }):
		return notes.With(words.Remark, "No block predicts clearly by itself, so all have the same weight.")
	}
	return notes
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
