package evaluate

import (
	"cmp"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/words"
)

const keepGroupsHint = "If the groups only share their names with those of training, or you mean to test on known ones, add --keep-groups"

// sharedGroups are those of which a model learned from some samples, and a cohort has others.
type sharedGroups struct {
	column string
	names  []string
	has    []bool // whether each sample is such another
}

// trainedGroups finds them by their names in training or, whatever they are called, by a training sample among theirs.
func (c cohort) trainedGroups(targets []string) sharedGroups {
	shared := sharedGroups{has: make([]bool, len(c.IDs))}
	add := func(column string, other *data.Sheet, otherColumn string) {
		col, _ := c.Sheet.Find(column)
		for _, i := range design.SharingLevels(c.Sheet, column, other, otherColumn) {
			if _, copied := c.copies[i]; !copied && !shared.has[i] {
				shared.column, shared.has[i], shared.names = cmp.Or(shared.column, column), true, append(shared.names, c.Sheet.Cell(i, col))
			}
		}
	}
	record, spec := c.model.Training, c.model.Request.Design
	trained := cmp.Or(append([]string{spec.GroupColumn()}, spec.Levels...)...)
	columns := []string{trained, design.Spec{Group: c.options.Group}.GroupColumn()}
	if !strings.EqualFold(cmp.Or(c.options.Group, spec.Group), design.NoGroup) {
		columns = append(columns, design.SubjectColumns(c.Sheet)...)
	}
	columns = slices.DeleteFunc(columns, func(column string) bool {
		isTarget := slices.ContainsFunc(targets, func(target string) bool { return data.FoldName(target) == data.FoldName(column) })
		return column == "" || isTarget || !c.Sheet.Has(column)
	})
	if trained != "" && len(columns) > 0 && record.Columns != nil {
		add(columns[0], &data.Sheet{Columns: record.Columns, Rows: data.Pick(record.Rows, record.Learned())}, trained)
	}
	copies := c.Sheet.Pick(slices.DeleteFunc(data.Indices(len(c.IDs)), func(i int) bool { _, copied := c.copies[i]; return !copied }))
	for _, column := range columns {
		add(column, copies, column)
	}
	if shared.names != nil {
		shared.names, _ = data.Levels(shared.names)
	}
	return shared
}

func (s sharedGroups) notes(kept bool) (notes words.Notes) {
	switch {
	case s.names == nil:
		return nil
	case kept:
		return notes.WithGrave(words.Doubt, "the model may have been trained on the same "+words.Plural(design.Noun(s.column)),
			"The model was trained on other samples of %s %s. If those names mean the same in both sheets, the scores are optimistic for a new %[1]s.", s.column, words.Some(s.names))
	}
	return notes.With(words.Worry, "The model was trained on other samples of %s %s, so the scores leave out their %s. %s.", s.column, words.Some(s.names), words.Count(data.Count(s.has), "sample"), keepGroupsHint)
}

// resemblanceNotes warns of scored samples that may come from training's subjects, though no column says so.
func (c cohort) resemblanceNotes(rows []data.TestedPrediction) (notes words.Notes) {
	// Chance puts few new samples nearer than every left-out one, and those only by a little.
	const nearer, often = 0.9, 0.25
	record, near := c.model.Training, nearer*strangerDistance(c.model)
	ids := slices.Sorted(slices.Values(data.Pick(record.IDs, record.Learned())))
	var namesakes, alike []string
	scored := make([]bool, len(c.IDs))
	for k, row := range rows {
		if row.LeftOut != "" || scored[k%len(scored)] {
			continue
		}
		scored[k%len(scored)] = true
		if _, known := slices.BinarySearch(ids, row.ID); known && !data.MeansNumber(row.ID) { // a number is often just that of its row
			namesakes = append(namesakes, row.ID)
		}
		if nearerThan(row.Prediction, near) {
			alike = append(alike, row.ID)
		}
	}
	if namesakes != nil {
		notes = notes.WithGrave(words.Doubt, "training had samples with the same ids",
			"Training had other values under the ids %s. If they are the same samples or subjects, the scores are optimistic; leave them out with --where.", words.Some(namesakes))
	}
	if float64(len(alike)) >= often*float64(data.Count(scored)) {
		notes = notes.WithGrave(words.Doubt, "the cohort may share subjects with training",
			"The training samples lie nearer to %s than any of them lay to the other groups: %s. If they come from the same subjects, the scores are optimistic; leave them out with --where.",
			words.Count(len(alike), "scored sample"), words.Some(alike))
	}
	return notes
}
