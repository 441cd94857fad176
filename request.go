package sigspace

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/request"
)

// Task says whether a target is a number or a class.
type Task = data.Task

// The tasks.
const (
	Regress  = data.Regress
	Classify = data.Classify
)

// Study says how samples are prepared, what is learned from them and how that is
// validated, by columns of the sheet.
type Study struct {
	Target string `json:"target,omitempty"` // the column to learn; for Fit, several amounts as "a,b"
	Task   Task   `json:"task,omitempty"`   // by default, decided by the target's values
	Group  string `json:"group,omitempty"`  // the column of what must be held out whole, such as a subject; "none" if samples are independent
	Folds  string `json:"folds,omitempty"`  // a column of outer folds, or their number
	Prep   string `json:"prep,omitempty"`   // steps such as "log,scale"
	// Confounds are columns, as "age,site", to regress out of the features in Fit.
	Confounds string `json:"confounds,omitempty"`
	Seed      uint64 `json:"seed"`
}

// Claim returns in with the study's columns set apart, so that they may be
// columns of the data table and are never taken for features.
func (s Study) Claim(in Input) Input {
	r, _ := request.New(request.Fit, s.options()) // the analysis reports what is wrong
	return Input(r.Claim(input.Spec(in)))
}

func (s Study) options() request.Options {
	return request.Options{Target: s.Target, Task: s.Task, Group: s.Group, Folds: s.Folds, Prep: s.Prep, Confounds: s.Confounds, Seed: s.Seed}
}

func repeat(ctx context.Context, r request.Request, set *Set, earlier *gram.Gram) (*Result, error) {
	switch r.Analysis {
	case request.PCA:
		return principalComponents(ctx, set, r, earlier)
	case request.Subspace:
		return findSubspace(ctx, set, r)
	}
	if r.Kind().LocalOptima {
		earlier = nil
	}
	return fit(ctx, set, r, earlier)
}
