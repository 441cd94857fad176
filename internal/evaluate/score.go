package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/validate"
	"example.org/sigspace/internal/words"
)

// tested is the evidence about one target, with a row for each sample.
type tested struct {
	data.Tested
	rows  []data.TestedPrediction
	notes words.Notes
}

// test scores the predictions of one target against a column.
func (c cohort) test(ctx context.Context, column string, predictions []data.Prediction) (t tested, err error) {
	t.Target = column
	if t.rows, err = c.pair(column, predictions); err != nil {
		return t, err
	}
	scored := t.with("")
	if len(scored) == 0 {
		return t, t.errNoneLeft()
	}
	rows := data.Pick(t.rows, scored)
	target, p := AsTarget(c.model, column, rows)
	if target.IsClass() {
		t.NewClasses = target.ClassNames[len(c.model.Classes):]
		if t.notes, err = c.classNotes(target); err != nil {
			return t, err
		}
	}
	d, err := c.design(ctx, scored, target)
	if err != nil {
		return t, err
	}
	for k, name := range d.UnitNames() {
		t.rows[scored[k]].Group = name
	}
	t.score(d, p, rows)
	if err := t.permute(ctx, c, scored, d, p); err != nil {
		return t, err
	}
	t.Unlabelled = data.Pick(c.IDs, t.with(data.NoLabel))
	t.notes = slices.Concat(t.notes, t.omissionNotes(), t.designNotes(d), t.calibrationNotes())
	return t, nil
}

// pair sets each prediction beside its label, and says which do not count.
func (c cohort) pair(column string, predictions []data.Prediction) ([]data.TestedPrediction, error) {
	observed, err := c.observe(column)
	if err != nil {
		return nil, err
	}
	rows := make([]data.TestedPrediction, len(predictions))
	for i, p := range predictions {
		rows[i] = data.TestedPrediction{Prediction: p, Observed: observed[i], LeftOut: c.leftOut(i, p)}
		if rows[i].LeftOut == "" && !isLabel(observed[i]) {
			rows[i].LeftOut = data.NoLabel
		}
	}
	return rows, nil
}

// with lists the samples that are left out for a reason, or for none.
func (t *tested) with(reason data.LeftOut) []int {
	return slices.DeleteFunc(data.Indices(len(t.rows)), func(i int) bool { return t.rows[i].LeftOut != reason })
}

func (t *tested) errNoneLeft() error {
	var reasons []string
	remedy := "Give labelled samples that are new to the model"
	if count := len(t.with(data.InTraining)); count > 0 {
		reasons = append(reasons, fmt.Sprintf("the model was trained on %d, by their values", count))
		remedy += ". A saved model has learned from all of its samples, even the test ones of --folds; to keep some for this test, leave them out of fit with --where"
	}
	if count := len(t.with(data.InTrainedGroup)); count > 0 {
		reasons = append(reasons, fmt.Sprintf("%d came from groups that the model was trained on", count))
		remedy = "Give samples of new groups. " + keepGroupsHint
	}
	if flagged := t.with(data.NoPrediction); len(flagged) > 0 {
		reasons = append(reasons, fmt.Sprintf("%d got no prediction (%s)", len(flagged), t.rows[flagged[0]].Flag))
	}
	if count := len(t.with(data.NoLabel)); count > 0 {
		reasons = append(reasons, fmt.Sprintf("column %s is empty for %d", data.Quote(t.Target), count))
	}
	return fmt.Errorf("none of the %s can be scored: %s. %s", words.Count(len(t.rows), "sample"), strings.Join(reasons, ", and "), remedy)
}

// design reads that of the scored samples. Their groups are by default those of the model's column.
func (c cohort) design(ctx context.Context, scored []int, target targets.Target) (design.Design, error) {
	spec := c.model.Request.Design
	own := spec.GroupColumn()
	if spec.Group, spec.By = c.options.Group, c.options.By; spec.Group == "" && own != "" && c.Sheet.Has(own) {
		spec.Group = own
	}
	duplicates, err := provenance.Duplicates(ctx, data.Choose(c.Source, scored))
	if err != nil {
		return design.Design{}, err
	}
	set := &data.Set{IDs: data.Pick(c.IDs, scored), Sheet: c.Sheet.Pick(scored)}
	d, err := design.NewCohort(set, spec, target, c.model.Confounds, duplicates)
	if len(duplicates) > 0 {
		d.Notes = d.Notes.WithGrave(words.Caution, "some samples are copies of others", "Some samples are identical, such as %s: duplicates count as one group.", data.List(data.Pick(set.IDs, duplicates[0])))
	}
	if err == nil && own != "" && spec.Group == "" && d.Groups.Column == "" {
		d.Notes = d.Notes.WithGrave(words.Caution, "the cohort does not say which samples belong to one "+design.Noun(own),
			"The model was validated by %s, but the cohort has no such column. If its samples are not independent, the intervals and p are too small until --group names their groups.", own)
	}
	return d, err
}

// score takes the rows of the scored samples.
func (t *tested) score(d design.Design, p targets.Predictions, rows []data.TestedPrediction) {
	nesting := d.Plan.Nesting
	unit, _ := d.Plan.Unit()
	t.Scored, t.Unit, t.Units = len(rows), unit, d.Plan.CountUnits()
	all := targets.ScoreBy(targets.Levels{Column: t.Target, Names: []string{""}, Of: make([]int, len(rows))}, d.Target, p, nesting).Levels[0]
	t.Test, t.TestInterval, t.Chance = all.Scores, all.Interval, all.Chance
	t.By, t.Calibration = targets.ScoreBy(d.By, d.Target, p, nesting), targets.Calibrate(d.Target, p)

	byAlarm, covered := targets.Levels{Column: "novel", Names: []string{"false", "true"}, Of: make([]int, len(rows))}, make([]bool, len(rows))
	for i, row := range rows {
		if covered[i] = row.Covered(); alarms(row.Prediction) {
			byAlarm.Of[i] = 1
		}
	}
	if slices.Contains(byAlarm.Of, 1) {
		levels := targets.ScoreBy(byAlarm, d.Target, p, nesting).Levels
		if t.OnlyAlarms = &levels[len(levels)-1]; len(levels) > 1 {
			t.WithoutAlarms = &levels[0]
		}
	}
	if !d.Target.IsClass() && !math.IsInf(rows[0].Upper, 0) { // too few training samples give no bounds
		t.Calibration.Coverage, t.Calibration.CoverageInterval = targets.Share(covered, nesting)
	}
}

func (t *tested) permute(ctx context.Context, c cohort, scored []int, d design.Design, p targets.Predictions) error {
	count, labels := *cmp.Or(c.options.Permutations, new(request.DefaultPermutations)), d.Target.Kind().Numbers()
	if slices.Min(labels) == slices.Max(labels) {
		t.notes = t.notes.WithGrave(words.Warning, "every scored sample has the same "+t.Target, "Every scored sample has the same %s, so nothing shows that the model tells samples apart.", t.Target)
		return nil
	}
	if count == 0 || t.Units == 1 { // samples of one group are not independent
		return nil
	}
	confounds, err := design.Encode(c.Sheet.Pick(scored), d.Confounds)
	if err != nil {
		return err
	}
	tests, err := validate.PermuteFixed(ctx, shuffle.Design{Target: d.Target, Nesting: d.Plan.Nesting, Confounds: confounds, IDs: data.Pick(c.IDs, scored), Seed: c.options.Seed}, p, count)
	if err != nil {
		return err
	}
	test := tests[0]
	t.Permutation, t.PermutationP, t.Permutations, t.PermutationScheme = &test, new(test.P), test.Count, test.Scheme
	t.PermutationStatistic = test.Statistic
	t.notes = append(t.notes, words.Remarks(test.Notes...)...)
	return nil
}
