package blend

import (
	"context"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/sparse"
)

// solveFunc fits one member to each training set.
type solveFunc func(ctx context.Context, all learn.Problem, trains [][]int, view int) ([]*kernel.Candidate, error)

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

func solveSparse(ctx context.Context, all learn.Problem, trains [][]int, view int) (candidates []*kernel.Candidate, err error) {
	solutions, err := sparse.Learner{MaxFeatures: mostSparse, View: view, Member: true}.Solve(ctx, all, trains)
	for _, s := range solutions {
		candidates = append(candidates, &kernel.Candidate{Solution: &s.Solution, Term: s.Term})
	}
	return candidates, err
}
