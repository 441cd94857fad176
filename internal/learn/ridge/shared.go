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
	s.all = learn.Problem{} // which may hold the spectrum, and Residuals needs none of it
	fits := make([]*learn.Fit, len(trains))
	return fits, s, parallel.For(ctx, len(trains), func(_, t int) error {
		fits[t] = s.solutions[t].Fit(all.Target.Pick(trains[t]), l.Decay == nil)
		return nil
	})
}

// SolveFolds is Solve on each of several training sets, from one decomposition of g. Only a set
// of all samples is sure to have its effective parameters and its tuning listed. Each set has a
// limit. If its Error is sure to pass that, its solution may hold nothing but an infinite Error.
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

// shared is one decomposition of all samples, and what it tells of several training sets.
type shared struct {
	Learner
	all         learn.Problem
	g           *data.Matrix
	confounding *gram.Confounding
	wantHeldOut bool

	spectrum gram.Spectrum // without its vectors
	vectors  *data.Matrix  // samples × eigenvectors
	free     *data.Matrix  // samples × the intercept and the confounds, orthonormal
	lowRank  bool          // whether vectors has those in place of the null vectors

	folds     []*fold     // of the training sets that could share it
	solutions []*Solution // by training set
}

// share takes limits as SolveFolds does, or nil if no errors are wanted.
func (l Learner) share(ctx context.Context, all learn.Problem, g *data.Matrix, trains [][]int, labelings []targets.Target, limits []float64) (*shared, error) {
	s := &shared{Learner: l, all: all, g: g, wantHeldOut: limits != nil || all.Target.IsClass()}
	if err := s.decompose(ctx, trains); err != nil {
		return nil, err
	}
	// A fold's units take room for every sample, so only some folds have theirs at a time.
	for places := range slices.Chunk(data.Indices(len(trains)), max(32, g.Rows/32)) {
		lot, err := s.newFolds(ctx, trains, places, limits)
		if err == nil && len(lot) > 0 {
			err = s.tuneAndSolve(ctx, lot, append([]targets.Target{all.Target}, labelings...))
		}
		if err != nil {
			return nil, err
		}
		s.folds = append(s.folds, lot...)
	}
	if labelings == nil {
		s.vectors = nil
	}
	return s, s.solveAlone(ctx, trains)
}

// decompose also gives the training sets of all samples their solution.
func (s *shared) decompose(ctx context.Context, trains [][]int) (err error) {
	if s.confounding, err = gram.NewConfounding(s.all.Confounds); err != nil {
		return err
	}
	spectrum, err := s.all.Spectrum(s.g)
	if err != nil {
		return err
	}
	s.solutions = make([]*Solution, len(trains))
	for t, train := range trains {
		if len(train) == s.g.Rows {
			if s.solutions[t], err = s.solve(ctx, s.all, spectrum, gram.Scale(s.g), nil, s.wantHeldOut); err != nil {
				return err
			}
		}
	}
	s.spectrum, s.free = gram.Spectrum{Values: spectrum.Values, Rank: spectrum.Rank}, s.confounding.Design(s.g.Rows)
	vectors := spectrum.Vectors
	// With many null vectors it is less work to take the others from the identity.
	if s.lowRank = 2*spectrum.Rank < s.g.Rows; s.lowRank {
		vectors = linalg.Stack(vectors.RowRange(0, spectrum.Rank), s.free.Transposed())
	}
	s.vectors = vectors.Transposed()
	return nil
}

// newFolds makes folds of those training sets, among the listed ones, that can share the decomposition.
func (s *shared) newFolds(ctx context.Context, trains [][]int, places []int, limits []float64) ([]*fold, error) {
	if s.spectrum.Rank == 0 || s.Decay != nil && condition(&s.spectrum, *s.Decay) > mostCondition {
		return nil, nil
	}
	lot := make([]*fold, len(places))
	err := parallel.For(ctx, len(places), func(_, n int) (err error) {
		t := places[n]
		if s.solutions[t] != nil {
			return nil
		}
		if lot[n], err = newFold(s.all, s.g, s.confounding, trains[t]); lot[n] == nil {
			return err
		}
		if lot[n].place, lot[n].decays = t, s.grid(lot[n].scale); limits != nil {
			lot[n].limit = limits[t] * float64(len(trains[t])) * contrastsPerCode(s.all.Target)
		}
		return err
	})
	return slices.DeleteFunc(lot, func(f *fold) bool { return f == nil }), err
}

// contrastsPerCode is the ratio of their squared errors, which is the same for any linear fit.
func contrastsPerCode(target targets.Target) float64 {
	spread := func(y *data.Matrix) float64 { return errorPerSample(y.Clone().AddToRows(-1, y.ColMeans())) }
	return spread(target.Kind().Contrasts()) / spread(target.Kind().Code())
}

// tuneAndSolve tunes on all labelings, and solves for the first wherever rounding allows.
func (s *shared) tuneAndSolve(ctx context.Context, lot []*fold, labelings []targets.Target) error {
	if err := s.tune(ctx, lot, labelings); err != nil {
		return err
	}
	code := s.all.Target.Kind().Code()
	return parallel.Limit(ctx, s.workers(lot), len(lot), func(_, n int) error {
		switch f := lot[n]; {
		case f.unsure:
		case f.chosen[0] < 0:
			s.solutions[f.place] = &Solution{Error: math.Inf(1)}
		default:
			s.solutions[f.place] = s.solveFold(f, f.decays[f.chosen[0]], code)
		}
		lot[n].batches = nil
		return nil
	})
}

// solveAlone gives each training set that has no solution yet a decomposition of its own.
func (s *shared) solveAlone(ctx context.Context, trains [][]int) error {
	for t, train := range trains {
		if s.solutions[t] != nil {
			continue
		}
		part, _, err := s.all.Within(folds.Split{Train: train}, []gram.Fold{gram.Split(s.g, train, nil)})
		if err == nil {
			s.solutions[t], err = s.Solve(ctx, part, part.Gram, nil, s.wantHeldOut)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// workers is the number of folds whose rows of B make up no more than all of it.
func (s *shared) workers(some []*fold) int {
	most := 1
	for _, f := range some {
		most = max(most, len(f.out))
	}
	return parallel.Workers(min(len(some), s.g.Rows/(2*most)))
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

func (s *shared) solveFold(f *fold, decay float64, code *data.Matrix) *Solution {
	solution := &Solution{Mean: code.PickRows(f.train).ColMeans(), Decay: decay, EffectiveParameters: math.NaN()}
	b, y := s.inverseAt(decay), code.Clone().AddToRows(-1, solution.Mean)
	for _, i := range f.out { // so that not even rounding passes on a held-out target
		clear(y.Row(i))
	}
	if s.wantHeldOut {
		featureless := inverse{1, s.free, slices.Repeat([]float64{-1}, s.free.Cols)}
		residuals := f.residuals(b, y)
		solution.HeldOut, solution.Error = f.residuals(featureless, y), errorPerSample(residuals)
		floats.Sub(solution.HeldOut.Data, residuals.Data)
	}
	solution.Dual = f.dual(b, y)
	return solution
}
