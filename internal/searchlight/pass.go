package searchlight

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
)

// pass is some rounds that see the same features, so that one solution serves them all.
// Its matrices have their samples in its order.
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
	// A sampleTally needs the residuals of every coded contrast and, to studentise, each tested sample's
	// unit, counted from 0, and each unit's sum of squared residuals in each labeling.
	coded, unitSquares *data.Matrix
	units              []int
}

// round is a split within a pass.
type round struct {
	folds.Split
	confounding *gram.Confounding // of its training samples
	rows        data.Span         // among the tested samples
	// Free is its rows of −ZZᵀ[I | A] for the design Z and the columns A, and of I only its own columns.
	free *data.Matrix
}

// newPasses puts the rounds into one pass, as far as it can, or else gives each its own.
func (s *study) newPasses(ctx context.Context, separate bool) (passes []*pass, err error) {
	all, err := gram.NewConfounding(s.Confounds)
	if err != nil {
		return nil, err
	}
	whole := all.Design(s.Len())
	var common *pass
	for _, split := range s.Splits {
		r, p := round{Split: split}, &pass{source: s.Set.Source, design: whole, separate: separate}
		if r.confounding, err = gram.NewConfounding(s.Confounds.PickRows(r.Train)); err != nil {
			return nil, err
		}
		switch {
		case all != nil && r.confounding.Basis.Cols != all.Basis.Cols:
			ones := whole.View(0, s.Len(), 0, 1).Transposed()
			p.design, p.whole = linalg.Stack(ones, r.confounding.Added(r.confounding.Basis.Transposed(), s.Confounds)).Orthonormalise().Transposed(), whole
		case !separate:
			common = cmp.Or(common, p)
			p = common
		}
		if p.rounds = append(p.rounds, r); len(p.rounds) == 1 {
			passes = append(passes, p)
		}
	}
	advance := func(int) {}
	if s.Prep.Learned() {
		advance = progress.Start(ctx, "Preparing", len(passes))
	}
	for _, p := range passes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.arrange(s.Nesting.Units())
		p.predictBaseline(s)
		if s.labelings.pairs == nil {
			p.expandResiduals(&s.labelings, data.Pick(s.Nesting.Units(), p.tested()))
		}
		if s.Prep.Learned() {
			if p.source, err = s.prepared(progress.With(ctx, nil), p.rounds[0].Train); err != nil {
				return nil, p.rounds[0].Blame(err)
			}
		}
		advance(1)
	}
	return passes, nil
}

// arrange puts the samples in order, given each one's unit.
func (p *pass) arrange(units []int) {
	var tested []int
	for k, r := range p.rounds {
		p.rounds[k].rows = data.Span{Lo: len(tested), Hi: len(tested) + len(r.Test)}
		tested = append(tested, slices.SortedStableFunc(slices.Values(r.Test), func(a, b int) int { return cmp.Compare(units[a], units[b]) })...)
	}
	p.order, p.untested = slices.Concat(folds.HoldOut("", len(units), tested).Train, tested), len(units)-len(tested)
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
