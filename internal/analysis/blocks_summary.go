package analysis

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/explain"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/words"
)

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
