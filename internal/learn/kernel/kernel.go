// Package kernel is ridge regression with a radial basis function (RBF) kernel,
// exp(−|x − y|²/width), and a free intercept. The distances come from the Gram
// matrix, so it costs nothing per feature.
package kernel

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "kernel", Title: "RBF kernel ridge regression", Flags: []string{"--decay"},
	New: func(s learn.Settings) learn.Learner { return Learner{s.Decay} },
	Working: func(s learn.Settings, samples, outputs int) int {
		return samples*samples + ridge.Kind.Working(s, samples, outputs)
	},
}

// widths are the multiples of the Gram matrix's scale to choose from. Two samples
// are 2 such units apart on average, so the first is all but linear.
var widths = []float64{128, 32, 8, 2, 0.5}

// Learner takes the width, and the decay unless it is set, with the least squared
// error on left-out groups.
type Learner struct {
	Decay *float64 // λ, as alpha in scikit-learn's KernelRidge
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	var best *Candidate
	for _, width := range widths {
		candidate, err := l.Solve(ctx, problem, 0, width)
		if err != nil {
			return nil, err
		}
		// A narrower kernel must win by more than rounding.
		if best == nil || candidate.Error < best.Error*(1-1e-7) {
			best = candidate
		}
	}
	fit := best.Fit(problem.Target, l.Decay == nil)
	fit.Dual, fit.Terms = nil, []learn.Term{best.Term}
	return fit, nil
}

// Candidate is ridge on one kernel. Its Term gives the codes less their mean.
type Candidate struct {
	*ridge.Solution
	Term learn.Term
}

// Solve fits one view at one width, in multiples of that view's scale. Width 0
// is the linear kernel.
func (l Learner) Solve(ctx context.Context, problem learn.Problem, view int, width float64) (*Candidate, error) {
	g := problem.View(view)
	term := learn.Term{View: view, Width: width * gram.Scale(g)}
	k := term.Kernel(gram.Whole(g))
	inFold := func(views []gram.Fold) gram.Fold {
		fold := views[view]
		if width == 0 {
			return fold
		}
		own := learn.Term{Width: width * gram.Scale(fold.Gram)}
		return gram.Fold{Gram: own.Kernel(gram.Whole(fold.Gram)), Products: own.Kernel(fold), Norms: make([]float64, len(fold.Norms))}.Centred()
	}
	centred := gram.Split(k, data.Indices(k.Rows), nil).Gram
	solution, err := ridge.Learner{Decay: l.Decay}.Solve(ctx, problem, centred, inFold, true)
	if err != nil {
		return nil, err
	}
	// As the coefficients sum to 0, centring the kernel only shifts the linear scores.
	term.Dual, term.Offset = solution.Dual, linalg.MulT(linalg.Wrap(1, k.Cols, k.ColMeans()), solution.Dual).Row(0)
	floats.Scale(-1, term.Offset)
	return &Candidate{solution, term}, nil
}
