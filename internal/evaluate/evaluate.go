// Package evaluate scores a saved model on a labelled cohort.
package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// Options has the fields of the root package's EvaluateOptions, which documents them.
type Options struct {
	Target, Group string
	KeepGroups    bool
	By            string
	Permutations  *int
	Seed          uint64
	NoAlarm       bool
	TrainingData  string
}

// Check reports options that are wrong whatever the model and the data.
func (o Options) Check() error { return request.CheckPermutations(o.Permutations) }

// columns names the cohort's column for each of a model's targets.
func (o Options) columns(m *modelfile.Model) ([]string, error) {
	if m.Targets == nil {
		return nil, fmt.Errorf("%s: the model has no target, so there is nothing to score; fit one with --target, or place new samples with predict", cmp.Or(m.Dir, "evaluate"))
	}
	if o.Target == "" {
		return m.Targets, nil
	}
	columns := strings.Split(o.Target, ",")
	if len(columns) != len(m.Targets) {
		return nil, fmt.Errorf("--target %s: the model predicts %s; name one column for each, in that order", o.Target, data.List(m.Targets))
	}
	for t := range columns {
		columns[t] = strings.TrimSpace(columns[t])
	}
	return columns, nil
}

// Read reads a cohort as [predict.Read] does, with the columns that its test may need.
func Read(ctx context.Context, m *modelfile.Model, spec input.Spec, o Options) (*data.Set, error) {
	columns, err := o.columns(m)
	if err != nil {
		return nil, err
	}
	trained := m.Request.Design
	spec.Columns = slices.Concat(spec.Columns, columns, []string{design.Spec{Group: o.Group}.GroupColumn(), o.By, trained.GroupColumn(), trained.Folds.Column})
	spec.Targets = columns
	return predict.Read(ctx, m, spec)
}

// Result is a model's test.
type Result struct {
	Summary     data.Evaluated
	Predictions []data.TestedPrediction // target after target
	Model       *modelfile.Model
	Files       []string // that the samples and the model came from
}

// cohort is the samples after the model's fixed preparation, with what is known of them whatever the target.
type cohort struct {
	*data.Set
	model     *modelfile.Model
	options   Options
	copies    map[int]string // for each that the model learned from, its id then, if that is known
	relatives []bool         // whether each is left out as another sample of a group that it learned from
}

// Run predicts a set, and scores the samples that are new to the model.
func Run(ctx context.Context, m *modelfile.Model, set *data.Set, o Options) (*Result, error) {
	columns, err := o.columns(m)
	if err := cmp.Or(o.Check(), err); err != nil {
		return nil, err
	}
	job, err := predict.Open(ctx, m, set, !o.NoAlarm, o.TrainingData)
	if err != nil {
		return nil, err
	}
	defer job.Close()
	c := cohort{Set: job.Fresh, model: m, options: o}
	present, notes, err := c.presentTargets(columns)
	if err != nil {
		return nil, err
	}
	predictions, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	count := len(c.IDs)
	var found words.Notes
	if c.copies, found, err = findCopies(ctx, job, predictions[:count], o.TrainingData); err != nil {
		return nil, err
	}
	trained := c.trainedGroups(columns)
	if c.relatives = trained.has; o.KeepGroups {
		c.relatives = make([]bool, count)
	}
	r := &Result{Model: m, Summary: c.describe(predictions[:count]), Files: slices.Concat(data.Files(job.Raw.Origins), m.Files())}
	r.Summary.TrainedGroups, r.Summary.Input = trained.names, analysis.Record(job.Raw, m.Request.Chain, c.Space)
	notes = slices.Concat(words.Remarks(c.Omissions...), words.Misreadings(set.Warnings...), notes, found, c.sampleNotes(r.Summary, predictions), trained.notes(o.KeepGroups))
	var each []data.Tested
	for _, t := range present {
		own, err := c.test(ctx, columns[t], predictions[t*count:][:count])
		if err != nil {
			return nil, err
		}
		each, r.Predictions, notes = append(each, own.Tested), append(r.Predictions, own.rows...), append(notes, own.notes...)
	}
	if trained.names == nil || !o.KeepGroups {
		notes = append(notes, c.resemblanceNotes(r.Predictions)...)
	}
	r.sumUp(each, notes)
	return r, nil
}

// presentTargets lists the targets whose column the sheet has, which must be one at least.
func (c cohort) presentTargets(columns []string) (present []int, notes words.Notes, err error) {
	for t, column := range columns {
		if _, err = c.Sheet.Column(column); err == nil {
			present = append(present, t)
		} else if c.options.Target != "" {
			return nil, nil, err
		} else {
			notes = notes.With(words.Worry, "The cohort has no column %s, so that target is not scored.", data.Quote(column))
		}
	}
	if present == nil {
		return nil, nil, fmt.Errorf("%w. The labels must be in the sheet of --samples, or in the table; if their column has another name, give it with --target", err)
	}
	return present, notes, nil
}

// leftOut says why a sample is scored for no target, given its prediction. It is empty if there is no such reason.
func (c cohort) leftOut(sample int, p data.Prediction) data.LeftOut {
	switch _, copied := c.copies[sample]; {
	case p.Flag != "":
		return data.NoPrediction
	case copied:
		return data.InTraining
	case c.relatives[sample]:
		return data.InTrainedGroup
	}
	return ""
}

// describe starts the summary, given a prediction for each sample.
func (c cohort) describe(samples []data.Prediction) data.Evaluated {
	m := c.model
	s := data.Evaluated{
		Analysis: "evaluate", Task: m.Task, Classes: slices.Clone(m.Classes), Positive: targets.PositiveName(m.Classes), Samples: len(samples), Seed: c.options.Seed,
		Spectra: geometry.Spectra(c.Space, m.Main.Prep.Expand(linalg.Wrap(1, len(m.Main.Mean), m.Main.Mean)).Data),
	}
	for i, p := range samples {
		switch reason := c.leftOut(i, p); {
		case reason == data.NoPrediction:
			s.Flagged = append(s.Flagged, p.ID)
		case reason == data.InTraining:
			s.Copies = append(s.Copies, data.TrainingCopy{ID: p.ID, As: c.copies[i]})
		case reason == data.InTrainedGroup:
			s.InTrainedGroups = append(s.InTrainedGroups, p.ID)
		case alarms(p):
			s.Alarmed = append(s.Alarmed, p.ID)
		}
	}
	return s
}

func alarms(p data.Prediction) bool { return p.Novelty != nil && p.Novelty.Novel }

func (r *Result) sumUp(each []data.Tested, notes words.Notes) {
	s := &r.Summary
	s.Warnings, s.Notes, s.Worries = analysis.SortNotes(notes)
	if len(r.Model.Targets) == 1 {
		s.Tested = each[0]
		return
	}
	var names []string
	var r2 []float64
	for _, own := range each {
		if names = append(names, own.Target); own.Test.R2 != nil {
			r2 = append(r2, *own.Test.R2)
		}
	}
	s.Targets, s.Target, s.Test.R2 = each, strings.Join(names, ","), data.Defined(stat.Mean(r2, nil))
}
