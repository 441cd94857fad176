package compare

import (
	"io/fs"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// Result is what a comparison takes from one, or from an evaluation.
type Result struct {
	Name    string
	Summary data.Summary
	HeldOut []data.Outcome

	fixed      bool       // it is an evaluation, which speaks of one model and not of how that was trained
	newClasses []string   // that its model never saw
	leftOut    []omission // of its cohort
	folder     fs.FileInfo
}

// omission is a sample that a result was given, and did not score.
type omission struct {
	id, target string
	reason     data.LeftOut
}

// FromEvaluation takes a model's test on a cohort as a validation with one fold.
func FromEvaluation(e data.Evaluated, rows []data.TestedPrediction) Result {
	r := Result{fixed: true, newClasses: e.NewClasses, Summary: data.Summary{Samples: e.Samples, Warnings: e.Warnings}}
	l := &r.Summary.Learned
	l.Task, l.Classes, l.Validation, l.Folds, l.Scored = e.Task, e.Classes, "a test of saved models", 1, *e.AsHeldOut()
	for _, tested := range e.Each() {
		if l.Unit, l.Units = tested.Unit, max(l.Units, tested.Units); e.Targets != nil {
			l.Targets = append(l.Targets, *tested.AsHeldOut())
		}
	}
	for _, row := range rows {
		if row.LeftOut != "" {
			r.leftOut = append(r.leftOut, omission{row.ID, row.Target, row.LeftOut})
			continue
		}
		r.HeldOut = append(r.HeldOut, data.Outcome{
			ID: row.ID, Target: row.Target, Observed: row.Observed, Predicted: row.Value, Probabilities: row.Probabilities, Group: row.Group,
		})
	}
	return r
}

// scored reports whether the result is of a kind that predicts held-out samples.
func (r Result) scored() bool { return r.Summary.Target != "" && r.Summary.Search == nil }

// isOf returns a test of whether a row's target is the t-th of the summary. The rows of
// an evaluation have the model's names, in the order of the cohort's columns that stand for them.
func (r Result) isOf(t int) func(target string) bool {
	each := r.Summary.Each()
	if len(each) == 1 {
		return func(string) bool { return true }
	}
	var names []string
	for _, o := range r.HeldOut {
		if name := asSaved(o.Target); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	wanted := asSaved(each[t].Target)
	if r.fixed && len(names) == len(each) && slices.ContainsFunc(each, func(s *data.Scored) bool { return !slices.Contains(names, asSaved(s.Target)) }) {
		wanted = names[t]
	}
	return func(target string) bool { return asSaved(target) == wanted }
}

// asSaved is text as it is read back from CSV, so that a saved result pairs with one in memory.
func asSaved(text string) string { return strings.TrimSpace(table.Escape(text)) }
