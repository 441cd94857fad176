package blend

import (
	"context"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/learn/sparse"
)

// solveFunc fits one member to each training set. It may give one up if its error is sure to pass the set's limit.
type solveFunc func(ctx context.Context, all learn.Problem, trains [][]int, limits []float64, view int) ([]*kernel.Candidate, error)

// primalMember is one that needs the features.
type primalMember struct {
	name  string
	solve solveFunc
}

// primalMembers lists those that suit a problem. They would be flattered by features that its target has chosen.
func (l Learner) primalMembers(problem learn.Problem) (members []primalMember) {
	if problem.Features == nil || problem.Reselect != nil {
		return nil
	}
	if members = append(members, primalMember{lassoName, solveSparse}); l.MixedUnits {
		members = append(members, primalMember{"scaled linear", solveScaled})
	}
	return members
}

const (
	lassoName  = "sparse"
	mostSparse = 100 // features, beyond which ridge serves as well
)

func solveSparse(ctx context.Context, all learn.Problem, trains [][]int, limits []float64, view int) ([]*kernel.Candidate, error) {
	const manySamples = 500 // of which so few features cannot fit the noise
	lasso, hopeful := sparse.Learner{MaxFeatures: mostSparse, View: view, Member: true}, data.Indices(len(trains))
	if limits != nil && len(trains[0]) >= manySamples {
		least, err := lasso.LeastErrors(ctx, all, trains)
		if err != nil {
			return nil, err
		}
		hopeful = slices.DeleteFunc(hopeful, func(t int) bool { return least[t] > limits[t] })
	}
	candidates := slices.Repeat([]*kernel.Candidate{{Solution: &ridge.Solution{Error: math.Inf(1)}}}, len(trains))
	solutions, err := lasso.Solve(ctx, all, data.Pick(trains, hopeful))
	for n, s := range solutions {
		candidates[hopeful[n]] = &kernel.Candidate{Solution: &s.Solution, Term: s.Term}
	}
	return candidates, err
}
