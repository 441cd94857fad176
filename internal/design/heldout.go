package design

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

var (
	siteName = regexp.MustCompile(`^(id|collection|study|scan|scanning|imaging|acquisition|recruitment|clinical)?(site|centre|center|hospital|scanner|lab|laboratory)` + identifier + `$`)
	lotName  = regexp.MustCompile(`^(id)?(batch|plate|study|cohort|family|block|day|week|month|year)` + identifier + `$`)
	timeName = regexp.MustCompile(`^(scan|acquisition|acq|collection|measurement)?(date|day|week|month|year|time|timestamp|datetime)$`)

	// nouns spells out the short names of things.
	nouns = map[string]string{"subj": "subject", "sub": "subject", "": "subject", "sess": "session", "ses": "session", "center": "centre"}
)

// Noun says what one level of a column is, as far as the column's name tells.
func Noun(column string) string {
	if column == "" {
		return "sample"
	}
	for _, name := range []*regexp.Regexp{subjectName, runName, siteName, lotName} {
		if match := name.FindStringSubmatch(letters(column)); match != nil {
			return cmp.Or(nouns[match[2]], match[2])
		}
	}
	return "group"
}

// AreRuns reports whether a noun is one for the parts of a subject's recording.
func AreRuns(noun string) bool { return runName.MatchString(noun) }

// HeldOut says what the folds of a design test on. The sheet may be nil.
func (d Design) HeldOut(sheet *data.Sheet) data.HeldOut {
	var tested []int
	for _, split := range d.Plan.Splits {
		tested = append(tested, split.Test...)
	}
	tested = slices.DeleteFunc(tested, func(i int) bool { return slices.Contains(d.Unscored, i) })
	column, of := d.Plan.Unit()
	h := data.HeldOut{
		Units:   data.Units{Column: column, Noun: Noun(column), Count: len(folds.Members(len(tested), data.Pick(of, tested)))},
		Samples: len(tested), FoldColumn: d.Spec.Folds.Column, Stratified: d.Spec.Folds.Column == "" && d.Plan.Nesting.Stratified,
		Subjects: d.named(sheet, subjectName, "subject"), Sites: d.named(sheet, siteName, "site"), Later: d.later(sheet),
		PartsCopies: slices.ContainsFunc(d.Duplicates, d.Plan.cuts),
	}
	if n := d.Plan.Nesting; n.Blocks != nil {
		h.Inner = Noun(n.Group)
	}
	return h
}

// named describes the column of the sheet whose name fits, or of several one that the folds share. It is nil if there is none.
func (d Design) named(sheet *data.Sheet, name *regexp.Regexp, noun string) (found *data.Units) {
	for _, column := range cmp.Or(sheet, &data.Sheet{}).Columns {
		if !name.MatchString(letters(column)) {
			continue
		}
		members := levels(sheet, column)
		units := &data.Units{Noun: noun, Count: len(members), Shared: d.Plan.shares(members, len(sheet.Rows))}
		if units.Shared {
			return units
		}
		if len(slices.Concat(members...)) == len(sheet.Rows) { // or some samples may be anyone's
			found = cmp.Or(found, units)
		}
	}
	return found
}

// shares reports whether a split learns from and tests the same one of some sets of samples.
func (p *Plan) shares(members [][]int, samples int) bool {
	return slices.ContainsFunc(p.Splits, func(split folds.Split) bool {
		trained, tested := make([]bool, samples), make([]bool, samples)
		for _, i := range split.Train {
			trained[i] = true
		}
		for _, i := range split.Test {
			tested[i] = true
		}
		return slices.ContainsFunc(members, func(own []int) bool {
			return slices.Contains(data.Pick(trained, own), true) && slices.Contains(data.Pick(tested, own), true)
		})
	})
}

// later reports whether, by some column of times, a single split tests only what came after all that it learns from.
func (d Design) later(sheet *data.Sheet) bool {
	if sheet == nil || len(d.Plan.Splits) != 1 {
		return false
	}
	split := d.Plan.Splits[0]
	for _, column := range sheet.Columns {
		if !timeName.MatchString(letters(column)) || slices.Contains(d.Target.Names, column) {
			continue
		}
		if times := readTimes(sheet, column); times != nil && slices.Min(data.Pick(times, split.Test)) > slices.Max(data.Pick(times, split.Train)) {
			return true
		}
	}
	return false
}

// readTimes returns a column of numbers or of ISO dates in an order that is that of time, or else nil.
func readTimes(sheet *data.Sheet, column string) (times []float64) {
	if numbers, err := sheet.Numbers(column); err == nil {
		return numbers
	}
	cells, _ := sheet.Text(column) // a column with gaps shows no order
	for _, cell := range cells {
		date, err := time.Parse(time.DateOnly, cell[:min(len(cell), len(time.DateOnly))])
		if err != nil {
			return nil
		}
		times = append(times, float64(date.Unix()))
	}
	return times
}
