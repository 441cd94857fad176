// Package ridge is least squares with weight decay and a free intercept,
// solved in signal space.
//
// With g the centred Gram matrix and Q an orthonormal basis of the complement
// of the ones vector, the dual coefficients are a = By, B = Q(QᵀgQ + λI)⁻¹Qᵀ.
// Classes are coded ±1, each against the rest. A fit costs one
// eigendecomposition of g, whatever the number of decays tried, and the same
// one can serve every fold and labeling.
package ridge

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/targets"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "ridge", Title: "ridge regression", Flags: []string{"--decay", "--effective-parameters"}, Permutations: true,
	Describe: func(s learn.Settings, classes bool) string {
		return "ridge regression" + learn.InSignalSpace + "." + learn.CodedClasses(classes) + " " + s.DescribeDecay("the squared error in an inner leave-one-out cross-validation, with any groups kept whole")
	},
	New:     func(s learn.Settings) learn.Learner { return Learner{s.Decay, s.EffectiveParameters} },
	Working: func(_ learn.Settings, samples, outputs int) int { return 2 * (decayCount + 1) * samples * outputs }, // every decay's residuals, and their factor
	PerFold: func(learn.Settings) int { return 4 },
}

// Learner fits ridge regression. With neither field set, it takes the decay
// with the least squared error on left-out groups.
type Learner struct {
	Decay               *float64 // λ, as alpha in scikit-learn's Ridge
	EffectiveParameters float64  // solve for the decay that leaves this many
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	if problem.Like != nil {
		dual, err := Dual(problem, problem.Gram, problem.Like.Decay)
		return &learn.Fit{Dual: dual, Head: problem.Like.Head}, err
	}
	solution, err := l.Solve(ctx, problem, problem.Gram, func(views []gram.Fold) gram.Fold { return views[0] }, problem.Target.IsClass())
	if err != nil {
		return nil, err
	}
	return solution.Fit(problem.Target, l.Decay == nil), nil
}

// Dual returns only the Dual of Solve at a decay, for a twentieth of the work.
func Dual(problem learn.Problem, g *data.Matrix, decay float64) (*data.Matrix, error) {
	confounding, err := gram.NewConfounding(problem.Confounds)
	if err != nil {
		return nil, err
	}
	code := problem.Target.Kind().Code()
	if dual := confounding.Solve(g, decay, code); dual != nil {
		return dual, nil
	}
	spectrum, err := confounding.DecomposeRange(g)
	if err != nil {
		return nil, err
	}
	return newPath(spectrum, code).dual(decay), nil
}

// Solution is the regression of a target's codes on one matrix of products.
type Solution struct {
	Dual                *data.Matrix // codes × samples; each row sums to 0
	Mean                []float64    // of each code
	Decay               float64
	EffectiveParameters float64
	// HeldOut is samples × codes: each sample's linear scores in a fit without its group.
	HeldOut *data.Matrix
	Error   float64      // their squared error per sample; +Inf if rounding spoiled them
	Tuning  []data.Trial // nil unless the decay was tuned
}

// Kernel makes the matrix of products that is regressed on, and the test samples'
// products with it, from the views of a fold.
type Kernel func(views []gram.Fold) gram.Fold

// Solve is Fit with g in place of the problem's Gram matrix, and without a head.
// Any centred, positive semi-definite matrix will do, which kernel makes for a fold.
// It holds samples out only if it has to tune, or if that is wanted.
func (l Learner) Solve(ctx context.Context, problem learn.Problem, g *data.Matrix, kernel Kernel, wantHeldOut bool) (*Solution, error) {
	spectrum, err := problem.Spectrum(g)
	if err != nil {
		return nil, err
	}
	return l.solve(ctx, problem, spectrum, gram.Scale(g), kernel, wantHeldOut)
}

func (l Learner) solve(ctx context.Context, problem learn.Problem, spectrum *gram.Spectrum, scale float64, kernel Kernel, wantHeldOut bool) (*Solution, error) {
	decays, err := l.candidates(spectrum, scale)
	if err != nil {
		return nil, err
	}
	path := newPath(spectrum, problem.Target.Kind().Code())
	s := &Solution{Mean: path.mean, Decay: decays[0]}
	if len(decays) > 1 || wantHeldOut {
		residuals, err := path.holdOut(ctx, problem, kernel, decays)
		if err != nil {
			return nil, err
		}
		errors := make([]float64, len(decays))
		for l := range errors {
			errors[l] = errorPerSample(residuals[l])
		}
		best, featureless := leastError(errors), residuals[len(decays)]
		s.Decay, s.HeldOut, s.Error = decays[best], featureless.Clone(), errors[best]
		floats.Sub(s.HeldOut.Data, residuals[best].Clone().Data)
		for l, decay := range decays {
			if len(decays) > 1 && !math.IsInf(errors[l], 1) {
				s.Tuning = append(s.Tuning, data.Trial{Decay: decay, EffectiveParameters: effectiveParameters(spectrum, decay), Error: errors[l], Chosen: l == best})
			}
		}
	}
	s.Dual, s.EffectiveParameters = path.dual(s.Decay), effectiveParameters(spectrum, s.Decay)
	return s, nil
}

// Fit gives the solution a head. Unless rebalance is set, the class with the
// largest predicted code wins, as in other programs' ridge at the same decay.
func (s *Solution) Fit(target targets.Target, rebalance bool) *learn.Fit {
	fit := &learn.Fit{Dual: s.Dual, Head: learn.LinearHead(target, s.Mean), Decay: s.Decay, EffectiveParameters: s.EffectiveParameters, Tuning: s.Tuning}
	switch {
	case !target.IsClass():
	case rebalance:
		fit.CalibrateCodes(target, s.HeldOut)
	default:
		fit.Sharpen(fit.Head.Apply(s.HeldOut), target.Labels)
	}
	return fit
}

func errorPerSample(residuals *data.Matrix) float64 {
	sum := 0.0
	for i := range residuals.Rows {
		sum += floats.Dot(residuals.Row(i), residuals.Row(i))
	}
	if math.IsNaN(sum) {
		return math.Inf(1)
	}
	return sum / float64(residuals.Rows)
}
