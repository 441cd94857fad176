package searchlight

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/shuffle"
)

// pass is some rounds that see the same features and hold out different samples, so that one
// solution serves them all. Its matrices have their samples in its order.
type pass struct {
	source   data.Source
	order    []int // those that no round holds out, and then each round's, unit by unit
	untested int
	rounds   []round
	separate bool // there is one round, which may fill gaps
	// Design has orthonormal columns that span the ones vector and the confounds. It lacks what the
	// training samples do not bear on, such as a held-out site; whole then has that too, and else is nil.
	design, whole *data.Matrix
	// Both are tested samples × columns: what the training mean and the confounds predict, and what they miss.
	baseline, residuals *data.Matrix
	parts               []part
}

// round is a split within a pass.
type round struct {
	shuffle.Round
	confounding *gram.Confounding // of its training samples
	rows        data.Span         // among the tested samples
	// Free is its rows of −ZZᵀ[I | A] for the design Z and the columns A, and of I only its own columns.
	free *data.Matrix
}

// newPasses packs the rounds into as few passes as it finds, or else gives each its own.
func (s *study) newPasses(ctx context.Context, separate bool) (passes []*pass, err error) {
	all, err := gram.NewConfounding(s.Confounds)
	if err != nil {
		return nil, err
	}
	whole, taken := all.Design(s.Len()), map[*pass][]bool{}
	for _, given := range s.labelings.rounds {
		r := round{Round: given}
		if r.confounding, err = gram.NewConfounding(s.Confounds.PickRows(r.Train)); err != nil {
			return nil, err
		}
		p := &pass{source: s.Set.Source, design: whole, separate: separate}
		if all != nil && r.confounding.Basis.Cols != all.Basis.Cols {
			ones := whole.View(0, s.Len(), 0, 1).Transposed()
			p.design, p.whole = linalg.Stack(ones, r.confounding.Added(r.confounding.Basis.Transposed(), s.Confounds)).Orthonormalise().Transposed(), whole
		}
		hasRoom := func(other *pass) bool {
			return !separate && p.whole == nil && other.whole == nil && !slices.ContainsFunc(r.Test, func(i int) bool { return taken[other][i] })
		}
		if found := slices.IndexFunc(passes, hasRoom); found >= 0 {
			p = passes[found]
		} else {
			passes, taken[p] = append(passes, p), make([]bool, s.Len())
		}
		for _, i := range r.Test {
			taken[p][i] = true
		}
		p.rounds = append(p.rounds, r)
	}
	advance := func(int) {}
	if s.Prep.Learned() {
		advance = progress.Start(ctx, "Preparing", len(passes))
	}
	coefficients := s.labelings.singles()
	for _, p := range passes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.arrange(taken[p], s.Nesting.Units())
		p.predictBaseline(s)
		p.parts = s.newParts(p, coefficients)
		if s.Prep.Learned() {
			if p.source, err = s.prepared(progress.With(ctx, nil), p.rounds[0].Train); err != nil {
				return nil, p.rounds[0].Blame(err)
			}
		}
		advance(1)
	}
	return passes, nil
}

// arrange puts the samples in order, given those that are tested and each one's unit.
func (p *pass) arrange(tested []bool, units []int) {
	p.order = slices.DeleteFunc(data.Indices(len(tested)), func(i int) bool { return tested[i] })
	p.untested = len(p.order)
	for k, r := range p.rounds {
		first := len(p.order) - p.untested
		p.order = append(p.order, slices.SortedStableFunc(slices.Values(r.Test), func(a, b int) int { return cmp.Compare(units[a], units[b]) })...)
		p.rounds[k].rows = data.Span{Lo: first, Hi: first + len(r.Test)}
	}
	p.design, p.whole = p.design.PickRows(p.order), p.whole.PickRows(p.order)
}

// tested lists the samples that the rounds hold out.
func (p *pass) tested() []int { return p.order[p.untested:] }

func (p *pass) predictBaseline(s *study) {
	columns := s.labelings.columns
	along, rows := linalg.TMul(p.design, columns.PickRows(p.order)), columns.Transposed()
	var baselines []*data.Matrix
	for k, r := range p.rounds {
		count := r.rows.Len()
		_, predicted := r.confounding.Predict(rows, r.Train, s.Confounds.PickRows(p.tested()[r.rows.Lo:r.rows.Hi]), count)
		own, free := p.design.RowRange(p.untested+r.rows.Lo, p.untested+r.rows.Hi), linalg.New(count, count+columns.Cols)
		linalg.AddProduct(free.View(0, count, 0, count), -1, own, linalg.AsIs, own, linalg.Transpose)
		linalg.AddProduct(free.View(0, count, count, free.Cols), -1, own, linalg.AsIs, along, linalg.AsIs)
		baselines, p.rounds[k].free = append(baselines, predicted.Transposed()), free
	}
	p.baseline, p.residuals = linalg.Stack(baselines...), columns.PickRows(p.tested())
	floats.Sub(p.residuals.Data, p.baseline.Data)
}

// prepared returns all samples after the steps that are learned from some of them.
func (s *study) prepared(ctx context.Context, train []int) (data.Source, error) {
	blocks := []*data.Set{s.Set}
	if s.Set.Space.Blocks != nil {
		blocks = s.Set.Split()
	}
	sources := make([]data.Source, len(blocks))
	for b, span := range s.Set.Space.Spans() {
		block, _ := s.Set.Space.Locate(span.Lo)
		fitted, err := s.Prep.Block(block.Name).Fit(ctx, blocks[b], train, s.Target)
		if err != nil {
			return nil, err
		}
		set, err := fitted.Apply(ctx, blocks[b])
		if err != nil {
			return nil, err
		}
		sources[b] = set.Source
	}
	return data.Beside(sources...), nil
}
