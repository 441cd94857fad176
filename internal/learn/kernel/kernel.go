// Package kernel is ridge regression with a radial basis function (RBF) kernel,
// exp(−|x − y|²/width), and a free intercept. The distances come from the Gram
// matrix, so it costs nothing per feature.
package kernel

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "kernel", Curved: true, Title: "RBF kernel ridge regression", Flags: []string{"--decay"},
	Describe: func(s learn.Settings, classes bool) string {
		const tunedBy = "the squared error in an inner leave-one-out cross-validation, with any groups kept whole"
		return "ridge regression with a Gaussian (RBF) kernel." + learn.CodedClasses(classes) + " The kernel's width was chosen by " + tunedBy + ". " + s.DescribeDecay("the same error")
	},
	New: func(s learn.Settings) learn.Learner { return Learner{s.Decay} },
	Working: func(s learn.Settings, samples, outputs int) int {
		return samples*samples + ridge.Kind.Working(s, samples, outputs)
	},
	PerFold: func(s learn.Settings) int { return 2 + ridge.Kind.PerFold(s) },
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
	if problem.Like != nil {
		return Refit(problem)
	}
	fits, err := l.choose(ctx, problem, [][]int{data.Indices(problem.Gram.Rows)})
	if err != nil {
		return nil, err
	}
	return fits[0], nil
}

// FitFolds implements [learn.FoldLearner].
func (l Learner) FitFolds(ctx context.Context, all learn.Problem, trains [][]int) ([]*learn.Fit, error) {
	return Share(all, trains, func(trains [][]int) ([]*learn.Fit, error) { return l.choose(ctx, all, trains) })
}

// Share is FitFolds by a function that gives all training sets the same kernels, whose widths
// follow the scale of all samples. It leaves out a set whose own scale is far from that, as
// where it holds out an outlier. With confounds each set has distances of its own, and none can share.
func Share(all learn.Problem, trains [][]int, fit func(trains [][]int) ([]*learn.Fit, error)) ([]*learn.Fit, error) {
	const fewSamples, mostRatio = 500, 1.2
	if all.Confounds != nil || all.Gram.Rows < fewSamples {
		return nil, nil
	}
	alike := data.Indices(len(trains))
	for view := range 1 + len(all.Views) {
		g := all.View(view)
		alike = slices.DeleteFunc(alike, func(t int) bool {
			ratio := (*gram.Confounding)(nil).ScaleWithin(g, trains[t]) / gram.Scale(g)
			return max(ratio, 1/ratio) > mostRatio
		})
	}
	if !(ridge.Learner{}).Shares(all, data.Pick(trains, alike), 0) {
		return nil, nil
	}
	shared, err := fit(data.Pick(trains, alike))
	fits := make([]*learn.Fit, len(trains))
	for n, one := range shared {
		fits[alike[n]] = one
	}
	return fits, err
}

func (l Learner) choose(ctx context.Context, all learn.Problem, trains [][]int) ([]*learn.Fit, error) {
	best, fits := make([]*Candidate, len(trains)), make([]*learn.Fit, len(trains))
	limits := slices.Repeat([]float64{math.Inf(1)}, len(trains))
	for _, width := range widths {
		candidates, err := l.Solve(ctx, all, trains, limits, 0, width)
		if err != nil {
			return nil, err
		}
		for t, candidate := range candidates {
			// A narrower kernel must win by more than rounding.
			if best[t] == nil || candidate.Error < best[t].Error*(1-1e-7) {
				best[t], limits[t] = candidate, candidate.Error
			}
		}
	}
	return fits, parallel.For(ctx, len(trains), func(_, t int) error {
		fits[t] = best[t].Fit(all.Target.Pick(trains[t]), l.Decay == nil)
		fits[t].Dual, fits[t].Terms = nil, []learn.Term{best[t].Term}
		return nil
	})
}

// Candidate is ridge on one kernel. Its Term gives the codes less their mean.
type Candidate struct {
	*ridge.Solution
	Term learn.Term
}

// Solve fits one view at one width, in multiples of that view's scale, to each training set.
// Width 0 is the linear kernel. A single set must have all samples. Limits are as [ridge.Learner.SolveFolds] takes them.
func (l Learner) Solve(ctx context.Context, all learn.Problem, trains [][]int, limits []float64, view int, width float64) ([]*Candidate, error) {
	g := all.View(view)
	term := learn.Term{View: view, Width: width * gram.Scale(g)}
	k, means := centredKernel(term, g)
	solutions, err := ridge.Learner{Decay: l.Decay}.SolveFolds(ctx, all, k, inFold(view, width), trains, limits)
	if err != nil {
		return nil, err
	}
	// As the coefficients sum to 0, centring the kernel on a set only shifts the linear scores.
	// A fold's linear products come centred already.
	shares := linalg.New(len(trains), k.Rows)
	for t, train := range trains {
		for n := 0; width > 0 && n < len(train); n++ {
			shares.Set(t, train[n], -1/float64(len(train)))
		}
	}
	shifts, candidates := linalg.Mul(shares, k).AddToRows(-1, means), make([]*Candidate, len(trains))
	for t, s := range solutions {
		if term.Dual, term.Decay = s.Dual, s.Decay; s.Dual != nil {
			term.Offset = linalg.MulT(shifts.Pick([]int{t}, trains[t]), s.Dual).Row(0)
		}
		candidates[t] = &Candidate{s, term}
	}
	return candidates, nil
}

// centredKernel returns that of the samples, and its columns' means before the centring.
func centredKernel(term learn.Term, g *data.Matrix) (k *data.Matrix, means []float64) {
	if term.Width == 0 {
		return g, make([]float64, g.Rows)
	}
	k = term.Kernel(gram.Whole(g))
	means = k.ColMeans()
	return gram.Fold{Gram: k}.Centred().Gram, means
}

// inFold makes the kernel of an inner fold that has features of its own.
func inFold(view int, width float64) ridge.Kernel {
	return func(views []gram.Fold) gram.Fold {
		fold := views[view]
		if width == 0 {
			return fold
		}
		own := learn.Term{Width: width * gram.Scale(fold.Gram)}
		return gram.Fold{Gram: own.Kernel(gram.Whole(fold.Gram)), Products: own.Kernel(fold), Norms: make([]float64, len(fold.Norms))}.Centred()
	}
}

// Refit fits the dual terms in the leading view of a problem's Like to its Gram matrix, each at
// the same width, decay and share. Their offsets are 0, since no map needs them.
func Refit(problem learn.Problem) (*learn.Fit, error) {
	fit := &learn.Fit{Head: problem.Like.Head}
	view, _ := problem.Like.LeadingView()
	for t, like := range problem.Like.AsTerms() {
		if like.View != view || like.Primal() {
			continue
		}
		k, _ := centredKernel(like, problem.Gram)
		dual, err := ridge.Dual(problem, k, like.Decay)
		if err != nil {
			return nil, err
		}
		if problem.Like.Blend != nil {
			floats.Scale(problem.Like.Blend[t].Weight, dual.Data)
		}
		fit.Terms = append(fit.Terms, learn.Term{Width: like.Width, Dual: dual, Offset: make([]float64, dual.Rows)})
	}
	return fit, nil
}
