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
	decays, err := l.candidates(spectrum, gram.Scale(g))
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
