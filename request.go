package sigspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/prep"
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

func (s Study) check() error {
	if s.Task != "" && s.Task != Regress && s.Task != Classify {
		return fmt.Errorf("--task %s: choose %s or %s", s.Task, Regress, Classify)
	}
	for _, target := range list(s.Target) {
		if slices.ContainsFunc(list(s.Confounds), func(c string) bool { return strings.EqualFold(c, target) }) {
			return fmt.Errorf("--confound %s is the target; leave it out", target)
		}
	}
	_, foldsErr := design.ParseFolds(s.Folds, s.Seed)
	_, prepErr := prep.Parse(s.Prep)
	return cmp.Or(foldsErr, prepErr)
}

// checkPlain is check for the analyses that take one target and no confounds.
func (s Study) checkPlain() error {
	if len(list(s.Target)) > 1 || s.Confounds != "" {
		return fmt.Errorf("several targets, and confounds, are for fit; give one --target")
	}
	return s.check()
}

// Claim returns in with the study's columns set apart, so that they may be
// columns of the data table and are never taken for features.
func (s Study) Claim(in Input) Input {
	request, _ := design.ParseFolds(s.Folds, s.Seed)
	in = s.claimInputs(in)
	in.Targets, in.Columns = list(s.Target), append(in.Columns, given(s.groupColumn(), request.Column)...)
	return in
}

// groupColumn returns the column of the groups, if any. Folds of subjects, runs or sessions are groups too.
func (s Study) groupColumn() string {
	switch {
	case strings.EqualFold(s.Group, design.NoGroup):
		return ""
	case s.Group == "" && design.NamesGroups(s.Folds):
		return s.Folds
	}
	return s.Group
}

// claimInputs is Claim for the columns that predicting needs too.
func (s Study) claimInputs(in Input) Input {
	chain, _ := prep.Parse(s.Prep)
	in.Columns, in.Levels = slices.Concat(chain.Columns(), list(s.Confounds)), chain.Levels()
	return in
}

// columns lists what the study reads from the sheet.
func (s Study) columns() []string {
	in := s.Claim(Input{})
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(in.Targets, in.Columns))))
}

// given returns the names that are not empty.
func given(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// list splits names at commas.
func list(names string) []string {
	parts := strings.Split(names, ",")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return given(parts...)
}

// request is an analysis as it was asked for, which a model keeps so that it can
// be repeated with more samples. One field is set.
type request struct {
	Fit      *FitOptions      `json:"fit,omitempty"`
	PCA      *PCAOptions      `json:"pca,omitempty"`
	Subspace *SubspaceOptions `json:"subspace,omitempty"`
}

// study is the request's, with all the preparation that it implies.
func (r request) study() Study {
	study := *r.stated()
	if r.PCA != nil && r.PCA.SSM {
		study.Prep = strings.Join(given(study.Prep, "log,centre"), ",")
	}
	return study
}

// stated is the study as the request states it.
func (r request) stated() *Study {
	switch {
	case r.Subspace != nil:
		return &r.Subspace.Study
	case r.Fit != nil:
		return &r.Fit.Study
	}
	return &r.PCA.Study
}

// repeat runs the analysis on another set, as the task that it turned out to be.
// Earlier, if not nil, is the Gram matrix of the set's leading samples.
func (r request) repeat(ctx context.Context, set *Set, task Task, brief bool, earlier *gram.Gram) (*Result, error) {
	switch {
	case r.PCA != nil:
		options := *r.PCA
		options.Task = task
		return principalComponents(ctx, set, options, earlier)
	case r.Subspace != nil:
		options := *r.Subspace
		options.Task = task
		return Subspace(ctx, set, options)
	}
	options := *r.Fit
	options.Task, options.Brief = task, brief
	if options.kind().LocalOptima {
		earlier = nil // its descent can turn a last bit of the Gram matrix into another optimum
	}
	return fit(ctx, set, options, earlier)
}
