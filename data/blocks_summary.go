package data

import (
	"strings"
)

// BlockSummary describes one block of features.
type BlockSummary struct {
	Name     string `json:"name"`
	Features int    `json:"features"` // that are learned from
	// Weight is the block's share of the variance that the final model sees.
	Weight float64 `json:"weight"`
	// BlockScores is nil but for a fit. With several targets, each is scored in Targets, and it has only their mean R².
	*BlockScores
	Targets []BlockScores `json:"targets,omitempty"`
}

// BlockScores says what a block is worth, on the same held-out samples as [Scored.CV].
type BlockScores struct {
	Target  string `json:"target"`
	Alone   Scores `json:"alone"`
	Without Scores `json:"without"` // of the other blocks, or of chance if there are none
	Added   Scores `json:"added"`   // that of all blocks, less Without
}

// Of returns the block's scores for the target with the given number, or nil if it has none.
func (b BlockSummary) Of(target int) *BlockScores {
	if b.Targets != nil {
		return &b.Targets[target]
	}
	return b.BlockScores
}

// Format writes the main score, which the model's evidence must have, of the block alone and
// of the others without it, and what it adds.
func (b *BlockScores) Format(model *Scored) (alone, without, added string) {
	main := func(scores Scores) string {
		for _, row := range scores.Rows(model.Chance, ScoreIntervals{}) {
			if row.Name == model.Rows()[0].Name {
				return strings.Replace(row.Format(row.Value), "-0.000", "0.000", 1)
			}
		}
		return "undefined"
	}
	return main(b.Alone), main(b.Without), main(b.Added)
}
