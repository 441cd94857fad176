package modelfile

import (
	"cmp"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/prep"
)

// Candidates describes the prepared features from which a sparse model, or top, selected its
// own. The folds' models, the alarm and the steps that mix features may depend on all of them.
type Candidates struct {
	LeftOut     []int32 `json:"-"`            // the features that too few training samples had
	MostMissing int     `json:"most_missing"` // of the others, in any scored training sample
}

// NewCandidates takes the mean of the prepared features, which is NaN for those that were left out.
func NewCandidates(mean []float64, mostMissing int) *Candidates {
	c := &Candidates{MostMissing: mostMissing}
	for j, v := range mean {
		if !data.Finite(v) {
			c.LeftOut = append(c.LeftOut, int32(j))
		}
	}
	return c
}

// Filled reports whether any scored training sample had gaps.
func (m *Model) Filled() bool {
	return m.MostMissing > 0 || m.Candidates != nil && m.Candidates.MostMissing > 0
}

// Selects reports whether the main predictor uses only some of the features.
func (m *Model) Selects() bool { return m.Main.Sparse || m.Request.Chain.Supervised() }

// CandidateLimit flags the prepared features that were selected from, and returns how many
// of them a whole sample may lack. The flags are nil if the model has no Candidates.
func (m *Model) CandidateLimit() (usable []bool, limit int) {
	if m.Candidates == nil {
		return nil, 0
	}
	usable = prep.UsableBut(m.Candidates.LeftOut, m.Features)
	return usable, GapLimit(m.Candidates.MostMissing, data.Count(usable))
}

// Mixing returns a step by which the selected features depend on the others, or "" if there is none.
func (m *Model) Mixing() string {
	if !m.Main.Sparse {
		return m.Request.Chain.Selecting().Mixing()
	}
	step := m.Request.Chain.Mixing()
	for _, view := range m.Main.Views {
		step = cmp.Or(step, m.Views[view.View-1].Mixing())
	}
	return step
}

// Own lists the features of Space that are enough to predict from, or is nil if all are needed.
// A feature's namesakes come with it, since only their order tells them apart.
func (m *Model) Own() []int {
	if !m.Selects() || m.Space.Kind != data.Table || m.Mixing() != "" {
		return nil
	}
	kept, err := m.Request.Chain.Kept(m.Space)
	if err != nil || len(kept) != m.Features { // preparing the samples reports that
		return nil
	}
	var own []int
	names := map[string]bool{}
	for j, used := range m.Main.Used() {
		if used {
			own = append(own, kept[j])
		}
	}
	for _, name := range data.Pick(m.Space.Names, own) {
		names[name] = true
	}
	if len(names) > 0 {
		own = slices.DeleteFunc(data.Indices(m.Space.Features), func(j int) bool { return !names[m.Space.Names[j]] })
	}
	if len(own) == m.Space.Features {
		return nil
	}
	return own
}

func (m *Model) candidatesFit() bool {
	c := m.Candidates
	return c == nil || c.MostMissing >= 0 && c.MostMissing <= m.Features &&
		!slices.ContainsFunc(c.LeftOut, func(j int32) bool { return j < 0 || int(j) >= m.Features })
}
