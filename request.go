package sigspace

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/gram"
	"example.org/sigspace/internal/design"
)

// Task says whether a target is a number or a class.
type Task = design.Task

// The tasks.
const (
	Regress  = design.Regress
	Classify = design.Classify
)

// Study says what is learned and how it is validated, by columns of the sheet.
type Study struct {
	Target string `json:"target,omitempty"` // the column to learn
	Task   Task   `json:"task,omitempty"`   // by default, decided by the target's values
	Group  string `json:"group,omitempty"`  // the column of what must be held out whole, such as a subject
	Folds  string `json:"folds,omitempty"`  // a column of outer folds, or their number
	Seed   uint64 `json:"seed"`
}

func (s Study) check() error {
	if s.Task != "" && s.Task != Regress && s.Task != Classify {
		return fmt.Errorf("--task %s: choose %s or %s", s.Task, Regress, Classify)
	}
	_, err := design.ParseFolds(s.Folds, s.Seed)
	return err
}

// Claim returns in with the study's columns set apart, so that they may be
// columns of the data table and are never taken for features.
func (s Study) Claim(in Input) Input {
	request, _ := design.ParseFolds(s.Folds, s.Seed)
	in.Targets, in.Columns = given(s.Target), given(s.Group, request.Column)
	return in
}

// given returns the names that are not empty.
func given(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// request is an analysis as it was asked for, which a model keeps so that it can
// be repeated with more samples. One field is set.
type request struct {
	Fit      *FitOptions      `json:"fit,omitempty"`
	PCA      *PCAOptions      `json:"pca,omitempty"`
	Subspace *SubspaceOptions `json:"subspace,omitempty"`
}

func (r request) study() Study {
	switch {
	case r.PCA != nil:
		return r.PCA.Study
	case r.Subspace != nil:
		return r.Subspace.Study
	}
	return r.Fit.Study
}

func (r request) ssm() bool { return r.PCA != nil && r.PCA.SSM }

// columns lists what the analysis reads from the sheet.
func (r request) columns() []string {
	in := r.study().Claim(Input{})
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(in.Targets, in.Columns))))
}

// repeat runs the analysis on another set, as the task that it turned out to be.
func (r request) repeat(ctx context.Context, set *Set, task Task, earlier *gram.Gram) (*Result, error) {
	if r.PCA != nil {
		options := *r.PCA
		options.Task = task
		return principalComponents(ctx, set, options, earlier)
	}
	if r.Subspace != nil {
		options := *r.Subspace
		options.Task = task
		return Subspace(ctx, set, options)
	}
	options := *r.Fit
	options.Task = task
	if options.Model == Network {
		earlier = nil // its descent can turn a last bit of the Gram matrix into another optimum
	}
	return fit(ctx, set, options, earlier)
}
