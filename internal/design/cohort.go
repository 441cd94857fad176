package design

import (
	"cmp"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/targets"
)

// NewCohort reads the design of samples that only test a model, which was fitted with the given
// confounds. Its Plan has no Splits. The spec's column of folds, such as a site, need not be in the sheet.
func NewCohort(set *data.Set, spec Spec, target targets.Target, confounds []Confound, duplicates [][]int) (d Design, err error) {
	d = Design{Spec: spec, Target: target, Plan: &Plan{}, Duplicates: duplicates, Confounds: slices.Clone(confounds)}
	if d.By, err = readBy(set.Sheet, spec.By); err != nil {
		return d, err
	}
	if d.Groups, err = cohortGroups(set, spec); err != nil {
		return d, err
	}
	if column := repeated(set.Sheet, d.Groups, target); column != "" && spec.Group == "" {
		return d, errRepeats(set.Sheet, column, "are not independent evidence; count them together")
	}
	d.Groups = d.Groups.Join(duplicates)
	if column := spec.Folds.Column; set.Sheet.Has(column) && !strings.EqualFold(spec.Group, NoGroup) {
		if plan, err := fromColumn(set.Sheet, d.Groups, column); err == nil { // else it has one level, or cuts groups
			d.Plan.Nesting.Blocks, d.Plan.Nesting.Block, d.Plan.UnitNames = plan.Nesting.Blocks, plan.Nesting.Block, plan.UnitNames
		}
	}
	d.Plan.nest(d.Groups, target)
	for k, c := range confounds {
		if c.Levels != nil { // a test must allow for the cohort's own sites
			if d.Confounds[k].Levels, _, err = readLevels(set.Sheet, c.Column); err != nil {
				return d, err
			}
		}
	}
	return d, stratify(&d.Plan.Nesting, set.Sheet, d.Confounds)
}

// cohortGroups is readGroups, but nothing is held out, so a single group will do.
func cohortGroups(set *data.Set, spec Spec) (*Groups, error) {
	column := spec.Group
	if strings.EqualFold(column, NoGroup) {
		column = ""
	}
	groups, err := readGroups(set, column, spec.Levels)
	if err == nil {
		return groups, nil
	}
	groups = &Groups{Column: cmp.Or(append([]string{column}, spec.Levels...)...)}
	groups.Names, groups.Of, err = readLevels(set.Sheet, groups.Column)
	return groups, err
}

// SharingLevels lists the samples whose level of a column another sheet has in a column of its own.
func SharingLevels(sheet *data.Sheet, column string, other *data.Sheet, otherColumn string) (samples []int) {
	key := func(sheet *data.Sheet, column string, members []int) string {
		col, _ := sheet.Find(column)
		if name := sheet.Cell(members[0], col); !data.IsMissing(name) {
			return LevelKey(name)
		}
		return ""
	}
	known := map[string]bool{}
	for _, members := range levels(other, otherColumn) {
		known[key(other, otherColumn, members)] = true
	}
	delete(known, "")
	for _, members := range levels(sheet, column) {
		if known[key(sheet, column, members)] {
			samples = append(samples, members...)
		}
	}
	return samples
}

// SubjectColumns lists the columns whose names say that they hold subjects.
func SubjectColumns(sheet *data.Sheet) []string {
	return slices.DeleteFunc(slices.Clone(sheet.Columns), func(column string) bool { return !subjectName.MatchString(letters(column)) })
}
