// Package ridge is least squares with weight decay and a free intercept,
// solved in signal space.
//
// With g the centred Gram matrix and Q an orthonormal basis of the complement
// of the ones vector, the dual coefficients are a = By, B = Q(QᵀgQ + λI)⁻¹Qᵀ.
// Classes are coded ±1, each against the rest. A fit costs one
// eigendecomposition of g, whatever the number of decays tried.
package ridge

import (
	"context"
	"math"

	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
)

// Kind declares the model.
var Kind = learn.Kind{
	Name: "ridge", Title: "ridge regression", Flags: []string{"--decay", "--effective-parameters"}, Permutations: true,
	New: func(s learn.Settings) learn.Learner { return Learner{s.Decay, s.EffectiveParameters} },
}

// Learner fits ridge regression. With neither field set, it takes the decay
// with the least squared error on left-out groups.
type Learner struct {
	Decay               *float64 // λ, as alpha in scikit-learn's Ridge
	EffectiveParameters float64  // solve for the decay that leaves this many
}

// Fit implements [learn.Learner].
func (l Learner) Fit(ctx context.Context, problem learn.Problem) (*learn.Fit, error) {
	solution, err := l.Solve(ctx, problem, problem.Gram, func(views []gram.Fold) gram.Fold { return views[0] }, problem.Target.IsClass())
	if err != nil {
		return nil, err
	}
	return solution.Fit(problem.Target, l.Decay == nil), nil
}

// leastError returns the index of the smallest error. A later, weaker decay must win
// by more than rounding, and a NaN never wins.
func leastError(errors []float64) int {
	best, least := 0, math.Inf(1)
	for l, sum := range errors {
		if sum < least*(1-1e-7) {
			best, least = l, sum
		}
	}
	return best
}
