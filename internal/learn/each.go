package learn

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// Each fits several numeric targets one at a time, so that each is tuned for
// itself and equals its single fit. Anything else goes straight to Learner.
type Each struct {
	Learner
	Names []string // one per target, to tell their hidden units and notes apart; nil numbers them
}

// Fit implements [Learner]. Settings such as the decay are in the model's Parts.
func (e Each) Fit(ctx context.Context, problem Problem) (*Model, error) {
	if problem.Target.IsClass() || problem.Target.Outputs() == 1 {
		return e.Learner.Fit(ctx, problem)
	}
	values, model := problem.Target.Values, &Model{}
	for k := range values.Cols {
		name := fmt.Sprintf("target_%d", k+1)
		if e.Names != nil {
			name = e.Names[k]
		}
		problem.Target = Target{Values: linalg.Wrap(values.Rows, 1, values.Col(k))}
		part, err := e.Learner.Fit(ctx, problem)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", data.Quote(name), err)
		}
		model.Parts = append(model.Parts, part)
		for _, form := range part.Forms {
			model.Forms = append(model.Forms, name+"_"+form)
		}
		for _, note := range part.Notes {
			model.Notes = append(model.Notes, name+": "+note)
		}
	}
	model.stackParts()
	return model, nil
}

// stackParts gives the model the forms of all its parts, and a head in which each
// output sees only its own.
func (m *Model) stackParts() {
	forms := 0
	for _, part := range m.Parts {
		forms += part.Head.Weights.Cols
	}
	m.Head.Weights = linalg.New(len(m.Parts), forms)
	first := 0
	for k, part := range m.Parts {
		copy(m.Head.Weights.Row(k)[first:], part.Head.Weights.Row(0))
		m.Head.Intercept = append(m.Head.Intercept, part.Head.Intercept...)
		m.Head.HiddenBias = append(m.Head.HiddenBias, part.Head.HiddenBias...)
		for _, term := range part.AsTerms() {
			m.addTerm(term, first, forms)
		}
		first += part.Head.Weights.Cols
	}
	if !slices.ContainsFunc(m.Parts, func(part *Model) bool { return part.Terms != nil }) {
		m.Dual, m.Terms = m.Terms[0].Dual, nil
	}
}

// addTerm puts a part's term at its place among the forms. Parts that use the
// same kernel share a term, so that it is evaluated once.
func (m *Model) addTerm(term Term, first, forms int) {
	at := slices.IndexFunc(m.Terms, func(t Term) bool { return t.View == term.View && t.Width == term.Width })
	if at < 0 {
		at = len(m.Terms)
		m.Terms = append(m.Terms, Term{View: term.View, Width: term.Width, Offset: make([]float64, forms), Dual: linalg.New(forms, term.Dual.Cols)})
	}
	copy(m.Terms[at].Offset[first:], term.Offset)
	for j := range term.Dual.Rows {
		copy(m.Terms[at].Dual.Row(first+j), term.Dual.Row(j))
	}
}

// AsTerms returns the model's Terms, or else its Dual as one linear term.
func (m *Model) AsTerms() []Term {
	if m.Terms != nil {
		return m.Terms
	}
	return []Term{{Offset: make([]float64, m.Dual.Rows), Dual: m.Dual}}
}
