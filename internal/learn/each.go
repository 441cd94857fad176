package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

// Each fits several continuous targets one at a time, so that each is tuned for
// itself and equals its single fit. Anything else goes straight to Learner.
type Each struct {
	Learner
	Names []string // one per target, to tell their hidden units and notes apart; nil numbers them
}

// Fit implements [Learner]. Settings such as the decay are in the fit's Parts.
func (e Each) Fit(ctx context.Context, problem Problem) (*Fit, error) {
	fits, err := e.byTarget(problem, func(one Problem) ([]*Fit, error) {
		fit, err := e.Learner.Fit(ctx, one)
		return []*Fit{fit}, err
	})
	if err != nil {
		return nil, err
	}
	return fits[0], nil
}

// FitFolds implements [FoldLearner], if Learner does.
func (e Each) FitFolds(ctx context.Context, all Problem, trains [][]int) ([]*Fit, error) {
	together, ok := e.Learner.(FoldLearner)
	if !ok {
		return nil, nil
	}
	return e.byTarget(all, func(one Problem) ([]*Fit, error) { return together.FitFolds(ctx, one, trains) })
}

// byTarget stacks each target's first fit, then its second, and so on.
func (e Each) byTarget(problem Problem, learn func(Problem) ([]*Fit, error)) (fits []*Fit, err error) {
	if problem.Target.IsClass() || problem.Target.Outputs() == 1 {
		return learn(problem)
	}
	if _, ok := e.Learner.(ManyLearner); ok { // other learners would hold the spectrum beside those of their kernels
		problem = problem.DecomposedOnce()
	}
	values, like := problem.Target.Values, problem.Like
	for k := range values.Cols {
		name := fmt.Sprintf("target_%d", k+1)
		if e.Names != nil {
			name = e.Names[k]
		}
		problem.Target = targets.Target{Values: linalg.Wrap(values.Rows, 1, values.Col(k))}
		if like != nil {
			problem.Like = like.Parts[k]
		}
		parts, err := learn(problem)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", data.Quote(name), err)
		}
		if parts == nil {
			return nil, nil
		}
		if fits == nil {
			fits = make([]*Fit, len(parts))
		}
		for n, part := range parts {
			if part != nil { // which does not depend on the target
				fits[n] = cmp.Or(fits[n], &Fit{})
				fits[n].addPart(name, part)
			}
		}
	}
	for _, fit := range fits {
		if fit != nil {
			fit.stackParts()
		}
	}
	return fits, nil
}

func (f *Fit) addPart(name string, part *Fit) {
	f.Parts = append(f.Parts, part)
	for _, unit := range part.HiddenUnits {
		f.HiddenUnits = append(f.HiddenUnits, name+"_"+unit)
	}
	for _, note := range part.Notes {
		f.Notes = append(f.Notes, name+": "+note)
	}
}

// stackParts gives the fit the linear scores of all its parts, and a head in which each
// output sees only its own.
func (f *Fit) stackParts() {
	linear := 0
	for _, part := range f.Parts {
		linear += part.Head.Weights.Cols
	}
	f.Head.Weights = linalg.New(len(f.Parts), linear)
	first := 0
	for k, part := range f.Parts {
		copy(f.Head.Weights.Row(k)[first:], part.Head.Weights.Row(0))
		f.Head.Intercept = append(f.Head.Intercept, part.Head.Intercept...)
		f.Head.HiddenBias = append(f.Head.HiddenBias, part.Head.HiddenBias...)
		for _, term := range part.AsTerms() {
			f.addTerm(term, first, linear)
		}
		first += part.Head.Weights.Cols
	}
	if !slices.ContainsFunc(f.Parts, func(part *Fit) bool { return part.Terms != nil }) {
		f.Dual, f.Terms = f.Terms[0].Dual, nil
	}
}

// addTerm puts a part's term at its place among the linear scores. Parts that use the
// same kernel share a term, so that it is evaluated once.
func (f *Fit) addTerm(term Term, first, linear int) {
	if term.Primal() {
		own := linalg.New(linear, term.Weights.Cols)
		for j := range term.Weights.Rows {
			copy(own.Row(first+j), term.Weights.Row(j))
		}
		f.Terms = append(f.Terms, Term{View: term.View, Offset: make([]float64, linear), Weights: own, Features: term.Features})
		return
	}
	at := slices.IndexFunc(f.Terms, func(t Term) bool { return !t.Primal() && t.View == term.View && t.Width == term.Width })
	if at < 0 {
		at = len(f.Terms)
		f.Terms = append(f.Terms, Term{View: term.View, Width: term.Width, Offset: make([]float64, linear), Dual: linalg.New(linear, term.Dual.Cols)})
	}
	copy(f.Terms[at].Offset[first:], term.Offset)
	for j := range term.Dual.Rows {
		copy(f.Terms[at].Dual.Row(first+j), term.Dual.Row(j))
	}
}
