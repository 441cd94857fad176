package input

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// These are tables that no layout describes, and that could be misread as if one did.

// refuseSecondHeader finds a block below the first whose columns are not the same.
func (l *layout) refuseSecondHeader() error {
	first := l.labelers[0]
	if l.body == 0 {
		return nil
	}
	isAxis, seenData := findAxis(l.top, false) != nil, false
	for row := l.body; row < l.Len(); row++ {
		if seenData && first.cells[row] == l.top[first.col] && !l.remarks[row] && !excluded(l.stated, fmt.Sprint("line ", l.Line(row))) {
			cells := l.Cells(row, l.Width)
			if isHeader := l.isWorded(l.PeekStart(row)) || (isAxis && findAxis(cells, false) != nil); isHeader && l.namesEachColumn(cells) && !slices.Equal(cells, l.top) {
				return fmt.Errorf("%s: line %d: this is a second header, unlike the first; save each block as a file of its own, and give them all", l.Path, l.Line(row))
			}
		}
		seenData = seenData || slices.ContainsFunc(l.PeekStart(row), isNumber)
	}
	return nil
}

// refusePairedColumns finds spectra that each have an axis of their own, with the sample's name above that.
func (l *layout) refusePairedColumns() error {
	for _, col := range l.samples.at[:min(2, len(l.samples.at))] {
		if !l.samples.isRows && l.body > 0 && col+1 < l.Width && l.name(col+1) == "" && !l.empty[col+1] && l.isAxisColumn(col) && len(l.topOf(col)) >= 8 {
			return fmt.Errorf("%s: %s holds an axis, and each spectrum seems to have two columns; keep one axis and put each name above its values, or export a file for each spectrum",
				l.Path, l.title(col))
		}
	}
	return nil
}

// isLongForm reports whether, in a narrow table, one column runs through the
// same labels again and again while another stays the same for each run.
func (s *survey) isLongForm() bool {
	if s.Width < 3 || s.Width > 6 {
		return false
	}
	var rows [][]string
	for row := s.body; row < min(s.Len(), s.body+200_000); row++ {
		rows = append(rows, s.Cells(row, s.Width))
	}
	for slow := range s.Width {
		run := slices.IndexFunc(rows, func(row []string) bool { return row[slow] != rows[0][slow] })
		for fast := 0; fast < s.Width && run > 1 && 2*run <= len(rows); fast++ {
			again := func(i int) bool {
				return rows[i][fast] == rows[run+i][fast] && rows[run+i][slow] == rows[run][slow] && (i == 0 || rows[i][fast] != rows[0][fast])
			}
			if countFunc(data.Indices(run), again) == run && len(rows)%run == 0 && len(rows) >= 6 {
				return true
			}
		}
	}
	return false
}
