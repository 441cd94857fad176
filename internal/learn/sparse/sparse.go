// Package sparse is the lasso and the elastic net.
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

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/words"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "sparse", Title: "a sparse linear model (lasso or elastic net)", Flags: []string{"--decay", "--l1-ratio", "--max-features", "--standardise"}, Selects: true,
	Describe: describe,
	New: func(s learn.Settings) learn.Learner {
		return Learner{Decay: s.Decay, L1Ratio: s.L1Ratio, MaxFeatures: s.MaxFeatures, Standardise: s.Standardise}
	},
	Working: func(s learn.Settings, samples, outputs int) int { return Working(s.MaxFeatures, samples, outputs) },
}

func describe(s learn.Settings, classes bool) string {
	text := "sparse " + words.If(classes, "logistic", "linear") + " regression (lasso or elastic net; Zou and Hastie, 2005)."
	var forms []string
	for _, v := range (Learner{Decay: s.Decay, L1Ratio: s.L1Ratio, Standardise: s.Standardise}).variants() {
		forms = append(forms, fmt.Sprintf("%g on %s features", v.ratio, words.If(v.standardised, "standardised", "unscaled")))
	}
	if text += " The penalty had an L1 ratio of " + words.Or(forms...); s.Decay != nil {
		text += fmt.Sprintf(", and its strength was fixed at %g.", *s.Decay)
	} else {
		text += ", and " + words.If(len(forms) > 1, "its form and strength were", "its strength was") + " chosen by the " +
			words.If(classes, "log loss (within one standard error of the least)", "squared error") + " in an inner cross-validation."
	}
	if s.MaxFeatures > 0 {
		text += " A model could keep at most " + words.Count(s.MaxFeatures, "feature") + "."
	}
	return text
}

// Working is the number of values that a fit of at most so many features holds.
func Working(maxFeatures, samples, outputs int) int {
	active := min(cmp.Or(maxFeatures, MostFeatures), MostFeatures, 2*samples)
	paths := together * len(variants) * (1 + innerFolds(samples)) // each with its residuals and its response
	return (1+copiesToSolve)*workingSet(active)*samples + 4*paths*samples*outputs
}

const (
	// MostFeatures bounds a model, and so the working sets that are held.
	MostFeatures = 2000
	// together is the number of training sets that share a pass.
	together = 12
)

// variant is a form of the penalty.
type variant struct {
	ratio        float64
	standardised bool
}

// variants are those that are tried. Where features share a unit, their sizes can say which matter.
var variants = []variant{{1, true}, {0.5, true}, {1, false}}

// Learner takes the penalty, and its variant, with the least loss on inner folds.
type Learner struct {
	Decay       *float64 // λ
	L1Ratio     float64  // α; 1 by default if the decay is given
	MaxFeatures int
	Standardise *bool // true by default if the decay is given
	View        int   // that is learned from
	// Member asks for what a blend can weigh against ridge: the lasso on standardised features, with
	// the squared error of any classes' codes. It takes MaxFeatures only as a place to stop.
	Member bool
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
			Decay: s.Decay, L1Ratio: s.L1Ratio, Standardised: s.Standardised, EffectiveParameters: math.NaN(), Tuning: s.Tuning, Notes: s.notes,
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
	Term         learn.Term
	L1Ratio      float64
	Standardised bool
	notes        []string
}

// Solve fits each of several training sets.
func (l Learner) Solve(ctx context.Context, all learn.Problem, trains [][]int) (solutions []*Solution, err error) {
	err = l.descend(ctx, all, trains, l.Decay == nil, func(s *samples, ladders [][]*ladder) error {
		choices, err := l.choose(ctx, s, ladders)
		for _, c := range choices {
			if c.given > 0 && l.MaxFeatures == 0 && (c.limited || c.lost > 0) {
				return fmt.Errorf("--decay %g keeps more than %d features; raise it, or use --model ridge", *l.Decay, MostFeatures)
			}
			solutions = append(solutions, l.solution(c))
		}
		return err
	})
	return solutions, err
}

// LeastErrors returns, for a Member, the squared error per sample of each training set's closest fit to
// itself. No held-out error will be smaller, and this takes no inner folds.
func (l Learner) LeastErrors(ctx context.Context, all learn.Problem, trains [][]int) (errors []float64, err error) {
	err = l.descend(ctx, all, trains, false, func(_ *samples, ladders [][]*ladder) error {
		for _, some := range ladders {
			errors = append(errors, 2*some[0].own().solutions[len(some[0].errors)-1].loss)
		}
		return nil
	})
	return errors, err
}

// solution states a choice in the units of the features.
func (l Learner) solution(c *choice) *Solution {
	own, weights := c.own(), c.final.weights.Clone()
	for k := range weights.Rows {
		floats.Mul(weights.Row(k), data.Pick(own.factors, c.final.features))
	}
	s := &Solution{L1Ratio: c.ratio, Standardised: c.standardised, Term: learn.Term{View: l.View, Features: append([]int{}, c.final.features...), Weights: weights, Offset: make([]float64, weights.Rows)}}
	if s.Mean, s.Decay = c.final.intercepts, c.decay(c.kept); own.loss == nil {
		s.Mean = own.samples.codes.Pick(data.Indices(weights.Rows), own.Train).Transposed().ColMeans()
	}
	if s.EffectiveParameters = float64(len(c.final.features)); !c.final.converged {
		s.notes = []string{"The sparse model stopped short of its optimum; a larger decay would reach it."}
	}
	switch atLimit := c.limited && c.step == len(c.errors)-1; {
	case atLimit && l.MaxFeatures == 0:
		s.notes = append(s.notes, fmt.Sprintf("Tuning ended at the limit of %d features, where the error still fell; --model ridge may do better.", MostFeatures))
	case atLimit && len(c.final.features) == 0:
		s.notes = append(s.notes, "The model keeps no feature, since more than --max-features would enter together, as copies do; raise that, or give --l1-ratio 1.")
	}
	if l.Decay != nil {
		if c.kept <= c.given { // and not the limit on the features has set it
			s.Decay = *l.Decay
		}
		return s
	}
	// A limit on the features can end between the first two steps, of which the first predicts nothing.
	s.HeldOut, s.Error = c.heldOut(max(c.step, min(1, len(c.final.features)))), c.errors[c.step]
	for step, loss := range c.errors {
		s.Tuning = append(s.Tuning, data.Trial{Decay: c.decay(c.penalties[step].l1), Features: c.counts[step], Error: loss, Chosen: step == c.step})
	}
	return s
}
