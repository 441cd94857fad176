package ridge

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// FitFolds implements [learn.FoldLearner].
func (l Learner) FitFolds(ctx context.Context, all learn.Problem, trains [][]int) ([]*learn.Fit, error) {
	fits, _, err := l.FitLabelings(ctx, all, trains, nil)
	return fits, err
}

// FitLabelings implements [learn.ManyLearner].
func (l Learner) FitLabelings(ctx context.Context, all learn.Problem, trains [][]int, labelings []targets.Target) ([]*learn.Fit, learn.Labelings, error) {
	if !l.Shares(all, trains, len(labelings)) {
		return nil, nil, nil
	}
	s, err := l.share(ctx, all, all.Gram, trains, labelings, nil)
	if err != nil {
		return nil, nil, err
	}
	fits := make([]*learn.Fit, len(trains))
	return fits, s, parallel.For(ctx, len(trains), func(_, t int) error {
		fits[t] = s.solutions[t].Fit(all.Target.Pick(trains[t]), l.Decay == nil)
		return nil
	})
}

// SolveFolds is Solve on each of several training sets, from one decomposition of g. Only
// a set of all samples is sure to have its effective parameters and its tuning listed. Limits
// has for each set an Error beyond which its solution is of no use, and may be empty with an infinite one.
func (l Learner) SolveFolds(ctx context.Context, all learn.Problem, g *data.Matrix, kernel Kernel, trains [][]int, limits []float64) ([]*Solution, error) {
	if len(trains) == 1 && len(trains[0]) == g.Rows {
		solution, err := l.Solve(ctx, all, g, kernel, true)
		return []*Solution{solution}, err
	}
	s, err := l.share(ctx, all, g, trains, nil, limits)
	if err != nil {
		return nil, err
	}
	return s.solutions, nil
}

// Shares reports whether one decomposition for all training sets is less work than one for each,
// with so many further labelings. It goes by sizes alone, so that no machine takes another way.
func (l Learner) Shares(all learn.Problem, trains [][]int, labelings int) bool {
	const (
		fewSamples    = 100 // are decomposed in no time
		decomposition = 12  // times the cube, in the operations of a product
		knots         = 12
	)
	n, rows := float64(all.Gram.Rows), float64(labelings*max(1, all.Target.Classes-1))
	apart, together := 0.0, decomposition*n*n*n+knots*n*n*(n+4*rows)
	for _, train := range trains {
		m := float64(len(train))
		if apart += decomposition * m * m * m; m < n {
			apart += knots * 2 * m * m * rows
		}
		together += knots * (n - m) * (n - m) * n
	}
	return n > fewSamples && l.EffectiveParameters == 0 && together < apart
}

// shared is one decomposition of all samples, and what it tells of several training sets.
type shared struct {
	free      *data.Matrix // samples × the intercept and the confounds, orthonormal
	spectrum  gram.Spectrum
	lowRank   bool         // so that vectors has the free terms in place of the null vectors
	vectors   *data.Matrix // samples × eigenvectors
	folds     []*fold
	decays    [][]float64 // by fold
	limits    []float64   // by fold, or nil
	chosen    [][]int     // by fold and target: the problem's own, and then the labelings
	solutions []*Solution // by training set
}

func (l Learner) share(ctx context.Context, all learn.Problem, g *data.Matrix, trains [][]int, labelings []targets.Target, limits []float64) (*shared, error) {
	s, wantHeldOut := &shared{solutions: make([]*Solution, len(trains))}, limits != nil || all.Target.IsClass()
	if err := s.decompose(ctx, l, all, g, trains, wantHeldOut); err != nil {
		return nil, err
	}
	for _, f := range s.folds {
		if limits != nil {
			s.limits = append(s.limits, limits[f.place]*float64(len(f.train))*contrastsPerCode(all.Target))
		}
	}
	sound, err := s.tune(ctx, append([]targets.Target{all.Target}, labelings...))
	if err != nil {
		return nil, err
	}
	code := all.Target.Kind().Code()
	err = parallel.Limit(ctx, s.workers(), len(s.folds), func(_, f int) error {
		switch own, chosen := s.folds[f], s.chosen[f][0]; {
		case !sound:
		case chosen < 0:
			s.solutions[own.place] = &Solution{Error: math.Inf(1)}
		case s.wellConditioned(s.decays[f][chosen]):
			s.solutions[own.place] = s.solve(own, s.decays[f][chosen], code, wantHeldOut)
		}
		return nil
	})
	if labelings == nil {
		s.vectors = nil
	}
	for t, train := range trains { // that are still to be solved, each by a decomposition of its own
		if err != nil || s.solutions[t] != nil {
			continue
		}
		var part learn.Problem
		if part, _, err = all.Within(folds.Split{Train: train}, []gram.Fold{gram.Split(g, train, nil)}); err == nil {
			s.solutions[t], err = l.Solve(ctx, part, part.Gram, nil, wantHeldOut)
		}
	}
	return s, err
}

// contrastsPerCode is the ratio of their squared errors, which is the same for any linear fit.
func contrastsPerCode(target targets.Target) float64 {
	spread := func(y *data.Matrix) float64 { return errorPerSample(y.Clone().AddToRows(-1, y.ColMeans())) }
	return spread(target.Kind().Contrasts()) / spread(target.Kind().Code())
}

// decompose also solves a training set of all samples, and makes folds of the others that can be.
func (s *shared) decompose(ctx context.Context, l Learner, all learn.Problem, g *data.Matrix, trains [][]int, wantHeldOut bool) error {
	confounding, err := gram.NewConfounding(all.Confounds)
	if err != nil {
		return err
	}
	spectrum, err := confounding.Decompose(g)
	if err != nil {
		return err
	}
	made := make([]*fold, len(trains))
	err = parallel.For(ctx, len(trains), func(_, t int) (err error) {
		switch {
		case len(trains[t]) == g.Rows:
			s.solutions[t], err = l.solve(ctx, all, spectrum, gram.Scale(g), nil, wantHeldOut)
		case spectrum.Rank > 0:
			made[t], err = newFold(all, g, confounding, trains[t])
		}
		return err
	})
	s.spectrum, s.free = gram.Spectrum{Values: spectrum.Values, Rank: spectrum.Rank}, confounding.Design(g.Rows)
	for t, f := range made {
		if f != nil && (l.Decay == nil || s.wellConditioned(*l.Decay)) {
			f.place, s.folds, s.decays = t, append(s.folds, f), append(s.decays, l.grid(f.scale))
		}
	}
	// With many null vectors it is less work to take the others from the identity.
	if s.lowRank = 2*spectrum.Rank < g.Rows; s.lowRank {
		spectrum.Vectors = linalg.Stack(spectrum.Vectors.RowRange(0, spectrum.Rank), s.free.Transposed())
	}
	s.vectors = spectrum.Vectors.Transposed()
	return err
}

// wellConditioned reports whether a fold's fit at a decay equals its refit to well within 1e-6.
func (s *shared) wellConditioned(decay float64) bool {
	values := s.spectrum.Values
	return values[len(values)-1]+decay > 1e-8*values[0]
}

// workers is the number of folds whose rows of B make up no more than all of it.
func (s *shared) workers() int {
	most := 1
	for _, f := range s.folds {
		most = max(most, len(f.out))
	}
	return parallel.Workers(min(len(s.folds), s.vectors.Rows/(2*most)))
}

func (s *shared) inverseAt(decay float64) inverse {
	b := inverse{coordinates: s.vectors, weights: make([]float64, s.vectors.Cols)}
	if !s.lowRank {
		for k, value := range s.spectrum.Values {
			b.weights[k] = 1 / (value + decay)
		}
		return b
	}
	b.diagonal = 1 / decay
	floats.AddConst(-b.diagonal, b.weights)
	for k, value := range s.spectrum.Values[:s.spectrum.Rank] {
		b.weights[k] *= value / (value + decay)
	}
	return b
}

func (s *shared) solve(f *fold, decay float64, code *data.Matrix, wantHeldOut bool) *Solution {
	solution := &Solution{Mean: code.PickRows(f.train).ColMeans(), Decay: decay, EffectiveParameters: math.NaN()}
	b, y := s.inverseAt(decay), code.Clone().AddToRows(-1, solution.Mean)
	for _, i := range f.out { // so that not even rounding passes on a held-out target
		clear(y.Row(i))
	}
	if wantHeldOut {
		featureless := inverse{1, s.free, slices.Repeat([]float64{-1}, s.free.Cols)}
		residuals := f.residuals(b, y)
		solution.HeldOut, solution.Error = f.residuals(featureless, y), errorPerSample(residuals)
		floats.Sub(solution.HeldOut.Data, residuals.Data)
	}
	solution.Dual = f.dual(b, y)
	return solution
}
