package modelfile

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/predictor"
)

// Block is what a model keeps of a block of features, beside its space and its preparation.
type Block struct {
	Weight float64 `json:"weight"` // its share of the variance that the main predictor sees
	// MostMissing is the most of the block's features, of those that were learned from, that a training sample lacks.
	MostMissing int `json:"most_missing,omitempty"`
}

// BlockLimit says how many of a block's features a new sample may lack.
type BlockLimit struct {
	Name     string
	Features data.Span // after the fixed preparation
	Usable   []bool    // of those
	Limit    int
}

// BlockLimits is GapLimit for each block, since a small block may be missing whole where few of all features are.
func (m *Model) BlockLimits() (limits []BlockLimit) {
	if m.Blocks == nil {
		return nil
	}
	usable, first := m.Main.Used(), 0
	if m.Candidates != nil {
		usable, _ = m.CandidateLimit()
	}
	for b, block := range m.Blocks {
		span := data.Span{Lo: first, Hi: first + m.Main.Prep.Blocks[b].Features}
		own := usable[span.Lo:span.Hi]
		limits, first = append(limits, BlockLimit{m.Space.Blocks[b].Name, span, own, GapLimit(block.MostMissing, data.Count(own))}), span.Hi
	}
	return limits
}

func (m *Model) blocksFit() bool {
	count := len(m.Space.Blocks)
	misfit := func(p *predictor.Predictor) bool {
		return p.Prep == nil && count > 0 || p.Prep != nil && len(p.Prep.Blocks) != count
	}
	return len(m.Blocks) == count && !misfit(m.Main) && !slices.ContainsFunc(m.Folds, misfit) &&
		!slices.ContainsFunc(m.Blocks, func(b Block) bool { return b.MostMissing < 0 || b.MostMissing > m.Features })
}
