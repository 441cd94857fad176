// Package pls is partial least squares, computed from the Gram matrix alone.
//
// It equals NIPALS on centred, unscaled data: PLS1 for one target, and PLS2 for
// several. Classes are coded as for ridge, which is PLS-DA. A component costs one
// product with the Gram matrix, and nothing is decomposed.
package pls

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "pls", Title: "partial least squares", Flags: []string{"--components"},
	Describe: func(s learn.Settings, classes bool) string {
		return "partial least squares regression (NIPALS) on centred features." + learn.CodedClasses(classes) + " " + learn.DescribeComponents("The number of components", "that with the least squared error", s.Components)
	},
	New:      func(s learn.Settings) learn.Learner { return Learner{s.Components} },
	Loadings: func(s learn.Settings) int { return cmp.Or(s.Components, likelyComponents) },
	Working: func(s learn.Settings, samples, outputs int) int { // each inner fold keeps its residuals, products and components, and may have its own Gram matrix
		return innerFolds(samples) * samples * (samples/2 + 6*outputs + 3*min(samples, max(s.Components, mostTried+outputs)))
	},
}

// Learner fits partial least squares. A fit has one linear score per target, or
// per class; two classes have one. Its Importance gives the VIP scores.
type Learner struct {
	Components int // 0 to take the number with the least squared error on inner folds
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	y := problem.Target.Kind().Code()
	r := newRegression(y, 0, problem.Gram.Trace())
	if err := l.growFixed(ctx, problem, r); err != nil {
		return nil, err
	}
	chosen := choice{components: l.Components}
	if problem.Like != nil {
		chosen.components = problem.Like.Components
	} else if l.Components == 0 || problem.Target.IsClass() {
		var err error
		if chosen, err = l.choose(ctx, problem, y); err != nil {
			return nil, err
		}
	}
	if err := r.grow(ctx, problem.Gram, chosen.components); err != nil {
		return nil, err
	}
	fit := &learn.Fit{
		Dual: r.dual, Head: learn.LinearHead(problem.Target, r.mean),
		Decay: math.NaN(), EffectiveParameters: math.NaN(),
		Components: chosen.components, Tuning: chosen.trials, Importance: r.importance(),
	}
	if !problem.Partial {
		fit.Scores = r.scores()
	}
	if problem.Target.IsClass() && problem.Like == nil {
		fit.CalibrateCodes(problem.Target, chosen.linear)
	}
	return fit, nil
}

// growFixed fits the components that were asked for, if the samples have so many.
// A fit may also end early because nothing is left to explain, which is no fault.
func (l Learner) growFixed(ctx context.Context, problem learn.Problem, r *regression) error {
	if err := r.grow(ctx, problem.Gram, l.Components); err != nil || len(r.components) == l.Components {
		return err
	}
	spectrum, err := problem.Spectrum(problem.Gram)
	if err == nil && spectrum.Rank < l.Components {
		err = folds.Unsuitedf("--components %d: the %d training samples span only %d directions; ask for fewer, or leave it out to have it tuned",
			l.Components, problem.Gram.Rows, spectrum.Rank)
	}
	return err
}

const (
	mostTried        = 50      // components, besides one per target
	likelyComponents = 20      // the most that tuning usually chooses
	patience         = 12      // components past the best: the error of spectra may rise before it falls
	foldWork         = 400_000 // inner folds times samples², where that allows more than five
)

// innerFolds leaves few samples out one group at a time: that is cheap, and their choice
// would otherwise hang on the luck of the split.
func innerFolds(samples int) int { return max(5, min(samples, foldWork/samples/samples)) }

// choice is a number of components, and how it did on held-out samples.
type choice struct {
	components int
	linear     *linalg.Matrix // samples × targets
	trials     []data.Trial
}

// choose tunes the number of components, unless it is fixed.
func (l Learner) choose(ctx context.Context, problem learn.Problem, y *linalg.Matrix) (best choice, err error) {
	if y.Rows < 2 { // nothing can be held out
		return choice{components: max(1, l.Components), linear: linalg.New(y.Rows, y.Cols)}, nil
	}
	inner, err := newInnerFits(problem, y)
	if err != nil {
		return best, err
	}
	if l.Components > 0 {
		linear, err := inner.heldOutScores(ctx, l.Components)
		return choice{components: l.Components, linear: linear}, err
	}
	centred := y.Clone() // by the mean of the fold that holds each sample out
	for _, fit := range inner.fits {
		for _, i := range fit.Test {
			floats.Sub(centred.Row(i), fit.mean)
		}
	}
	var trials []data.Trial
	for count := 1; count <= min(mostTried+y.Cols, best.components+patience); count++ {
		linear, err := inner.heldOutScores(ctx, count)
		if err != nil {
			return best, err
		}
		if count > 1 && !slices.ContainsFunc(inner.fits, func(fit innerFit) bool { return len(fit.components) >= count }) {
			break
		}
		residuals := floats.SubTo(make([]float64, len(linear.Data)), centred.Data, linear.Data)
		loss := floats.Dot(residuals, residuals) / float64(y.Rows)
		trials = append(trials, data.Trial{Components: count, Error: loss})
		if count == 1 || loss < (1-1e-4)*trials[best.components-1].Error {
			best = choice{components: count, linear: linear}
		}
	}
	trials[best.components-1].Chosen = true
	best.trials = trials
	return best, nil
}
