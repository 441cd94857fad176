// Package sparse is the lasso and the elastic net, on standardised features.
//
// As glmnet does, it minimises the mean loss plus λ(α|w|₁ + (1 − α)|w|²/2s). The loss is half the
// squared error, and s the target's deviation; for classes it is the log loss, and s is 1. Only a
// working set of features is held. The rest are read to check that none wants a weight, and
// one such pass serves every outer and inner fold.
package sparse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/ridge"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "sparse", Title: "a sparse linear model (lasso or elastic net)", Flags: []string{"--decay", "--l1-ratio", "--max-features"}, Selects: true,
	New: func(s learn.Settings) learn.Learner {
		return Learner{Decay: s.Decay, L1Ratio: s.L1Ratio, MaxFeatures: s.MaxFeatures}
	},
	Working: func(s learn.Settings, samples, outputs int) int { return Working(s.MaxFeatures, samples, outputs) },
}

// Working is the number of values that a fit of at most so many features holds.
func Working(maxFeatures, samples, outputs int) int {
	active := min(cmp.Or(maxFeatures, MostFeatures), MostFeatures, 2*samples)
	paths := together * (1 + 2*innerFolds(samples)) // each with its residuals and its response
	return valuesToSolve(workingSet(active), samples) + 4*paths*samples*outputs
}

const (
	// MostFeatures bounds a model, and so the working sets that are held.
	MostFeatures = 2000
	// together is the number of training sets that share a pass.
	together = 12
)

// ratios are the L1 ratios that are tried.
var ratios = []float64{1, 0.5}

// Learner takes the penalty, and the L1 ratio, with the least loss on inner folds.
type Learner struct {
	Decay       *float64 // λ
	L1Ratio     float64  // α; 1 by default if the decay is given
	MaxFeatures int
	// View is the one that is learned from. Codes asks for the squared error of classes' codes, as in ridge.
	View  int
	Codes bool
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	fits, err := l.FitFolds(ctx, problem, [][]int{data.Indices(problem.Gram.Rows)})
	if err != nil {
		return nil, err
	}
	return fits[0], nil
}

// FitFolds implements [learn.FoldLearner].
func (l Learner) FitFolds(ctx context.Context, all learn.Problem, trains [][]int) ([]*learn.Fit, error) {
	if l.Decay != nil && *l.Decay <= 0 {
		return nil, errors.New("a sparse model needs a penalty; give --decay a number above 0, or leave it out to have it tuned")
	}
	solutions, err := l.Solve(ctx, all, trains)
	fits := make([]*learn.Fit, len(solutions))
	for t, s := range solutions {
		target := all.Target.Pick(trains[t])
		fits[t] = &learn.Fit{
			Terms: []learn.Term{s.Term}, Head: learn.LinearHead(target, s.Mean),
			Decay: s.Decay, L1Ratio: s.L1Ratio, EffectiveParameters: math.NaN(), Tuning: s.Tuning, Notes: s.notes,
		}
		if target.IsClass() && s.HeldOut != nil {
			fits[t].CalibrateCodes(target, s.HeldOut)
		}
	}
	return fits, err
}

// Solution is a fit without its head. Its Mean has the intercepts, and it has no Dual.
type Solution struct {
	ridge.Solution
	Term    learn.Term
	L1Ratio float64
	notes   []string
}

// Solve fits each of several training sets.
func (l Learner) Solve(ctx context.Context, all learn.Problem, trains [][]int) (solutions []*Solution, err error) {
	features, err := all.Features(ctx, l.View)
	if err != nil {
		return nil, err
	}
	s := &samples{
		source: data.Choose(features.Source, features.Rows), origin: features.Origin, confounds: all.Confounds,
		target: all.Target, codes: all.Target.Kind().Code().Transposed(), logistic: all.Target.IsClass() && !l.Codes,
	}
	for some := range slices.Chunk(trains, together) {
		ladders, err := l.start(ctx, s, all, some)
		if err != nil {
			return nil, err
		}
		choices, err := l.descend(ctx, s, ladders)
		if err != nil {
			return nil, err
		}
		for _, c := range choices {
			if c.given > 0 && l.MaxFeatures == 0 && (c.limited || c.lost > 0) {
				return nil, fmt.Errorf("--decay %g keeps more than %d features; raise it, or use --model ridge", *l.Decay, MostFeatures)
			}
			solutions = append(solutions, l.solution(c))
		}
	}
	return solutions, nil
}

// start returns each training set's ladders, with their first working sets.
func (l Learner) start(ctx context.Context, s *samples, all learn.Problem, trains [][]int) ([][]*ladder, error) {
	factors, err := gram.Standardise(ctx, s.source, s.origin, s.confounds, trains)
	if err != nil {
		return nil, err
	}
	starts := make([][]*path, len(trains))
	for t, train := range trains {
		for _, split := range l.splits(all, train) {
			p, err := newPath(s, split, factors.Row(t))
			if err != nil {
				return nil, err
			}
			starts[t] = append(starts[t], p)
		}
	}
	slopes, err := s.scan(ctx, slices.Concat(starts...))
	if err != nil {
		return nil, err
	}
	ladders := make([][]*ladder, len(trains))
	for t, paths := range starts {
		largest := 0.0
		if len(slopes[0]) > 0 {
			largest = slopes[0][0].size
		}
		for _, p := range paths {
			p.check(slopes[0])
			slopes = slopes[1:]
		}
		for _, ratio := range l.ratios() {
			ladders[t] = append(ladders[t], l.newLadder(paths, ratio, largest))
		}
	}
	return ladders, nil
}

// splits returns that of a training set and, if there is anything to tune, its inner ones.
func (l Learner) splits(all learn.Problem, train []int) []folds.Split {
	splits := []folds.Split{{Train: train}}
	if l.Decay != nil {
		return splits
	}
	for _, split := range folds.Inner(len(train), data.Pick(all.Groups, train), data.Pick(all.Target.Labels, train), innerFolds(len(train)), all.Seed) {
		splits = append(splits, folds.Split{Train: data.Pick(train, split.Train), Test: data.Pick(train, split.Test)})
	}
	return splits
}

// innerFolds is greater where samples are few, and each that is held out changes the fit more.
func innerFolds(samples int) int {
	if samples > 200 {
		return 5
	}
	return 10
}

func (l Learner) ratios() []float64 {
	if l.L1Ratio > 0 || l.Decay != nil {
		return []float64{cmp.Or(l.L1Ratio, 1)}
	}
	return ratios
}

// newLadder copies some paths at their start, where the steepest slope is the least penalty that keeps no feature.
func (l Learner) newLadder(starts []*path, ratio, steepest float64) *ladder {
	paths := make([]*path, len(starts))
	for n, start := range starts {
		paths[n] = new(*start)
		if paths[n].solutions = slices.Clone(start.solutions); start.loss != nil {
			paths[n].loss = new(learn.NewClassLoss(data.Pick(start.samples.target.Labels, start.Train)))
		}
	}
	own := paths[0]
	ladder := &ladder{own: own, inner: paths[1:], ratio: ratio, unit: 1, most: min(cmp.Or(l.MaxFeatures, MostFeatures), MostFeatures)}
	if own.loss == nil && steepest > 0 {
		ladder.unit = math.Sqrt(2 * own.last().loss / float64(own.values.Rows))
	}
	if l.Decay != nil {
		ladder.given = *l.Decay * ratio
	}
	ladder.penalties = []penalty{ladder.at(steepest)}
	return ladder
}

// descend takes all ladders down, and solves exactly at each training set's best step.
func (l Learner) descend(ctx context.Context, s *samples, ladders [][]*ladder) (choices []*choice, err error) {
	var paths, own []*path
	for _, ladder := range slices.Concat(ladders...) {
		paths = append(paths, ladder.paths()...)
	}
	for moving := true; moving; {
		for _, ladder := range slices.Concat(ladders...) {
			ladder.extend()
		}
		if moving, err = s.advance(ctx, paths); err != nil {
			return nil, err
		}
	}
	for _, some := range ladders {
		best := slices.MinFunc(some, func(a, b *ladder) int { return cmp.Compare(a.errors[a.best()], b.errors[b.best()]) })
		choices, own = append(choices, choose(best, l.MaxFeatures > 0)), append(own, best.own)
	}
	for moving := true; moving; {
		if moving, err = s.advance(ctx, own); err != nil {
			return nil, err
		}
		for _, c := range choices {
			c.next()
		}
	}
	return choices, nil
}

// solution states a choice in the units of the features.
func (l Learner) solution(c *choice) *Solution {
	own, weights := c.own, c.final.weights.Clone()
	for k := range weights.Rows {
		floats.Mul(weights.Row(k), data.Pick(own.factors, c.final.features))
	}
	s := &Solution{L1Ratio: c.ratio, Term: learn.Term{View: l.View, Features: append([]int{}, c.final.features...), Weights: weights, Offset: make([]float64, weights.Rows)}}
	if s.Mean, s.Decay = c.final.intercepts, c.kept/c.ratio; own.loss == nil {
		s.Mean = own.samples.codes.Pick(data.Indices(weights.Rows), own.Train).Transposed().ColMeans()
	}
	if !c.final.converged {
		s.notes = []string{"The sparse model stopped short of its optimum; a larger decay would reach it."}
	}
	if l.Decay != nil {
		s.Decay = max(*l.Decay, s.Decay)
		return s
	}
	s.HeldOut, s.Error = c.heldOut(c.step), c.errors[c.step]
	for step, loss := range c.errors {
		s.Tuning = append(s.Tuning, data.Trial{Decay: c.penalties[step].l1 / c.ratio, Features: c.counts[step], Error: loss, Chosen: step == c.step})
	}
	return s
}
