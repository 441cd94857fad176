package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// shape sums up a record.
type shape struct {
	cells   int
	reach   int // cells up to the last that is not empty
	used    int // cells that are not empty
	numbers int // among the first headCells that are used
	first   cell
}

func shapeOf(r record, separator byte) shape {
	var s shape
	for c := (cells{rest: r.text, separator: separator}); !c.done; {
		next := c.next()
		if s.cells++; s.cells == 1 {
			s.first = next
		}
		if len(next.text) == 0 {
			continue
		}
		s.reach = s.cells
		if s.used++; s.used <= headCells && next.isNumber() {
			s.numbers++
		}
	}
	return s
}

func (s shape) allNumbers() bool { return s.numbers == min(s.used, headCells) }

// frame finds the table among the records of a file: its first row and its width.
func (t *Table) frame(records []record) error {
	total := len(records)
	if total > 0 && records[0].line == 1 && sepLine.Match(records[0].text) {
		records = records[1:]
	}
	var lastComment record // above the table
	for ; len(records) > 0 && isComment(records[0].text); records = records[1:] {
		lastComment = records[0]
	}
	records = slices.DeleteFunc(records, func(r record) bool { return isComment(r.text) })

	var shapes []shape
	for _, r := range head(records) {
		shapes = append(shapes, shapeOf(r, t.separator))
	}
	width := commonWidth(shapes)
	if width == 0 {
		return errors.New("the file holds no table; check that it was saved whole")
	}
	top := topRow(records, shapes, width)
	t.rows, t.Width = records[top:], max(width, shapes[top].reach)
	t.ShortHeader = isShortHeader(shapes[top:], width)
	if top == 0 && shapes[0].numbers > 0 {
		t.adoptHeader(lastComment)
	}
	if skipped := total - len(t.rows); skipped > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("title and comment lines skipped: %d; the table starts on line %d", skipped, t.Line(0)))
	}
	return nil
}

// commonWidth is the width of the records that hold most cells between them,
// without the empty columns at their end.
func commonWidth(shapes []shape) int {
	weight, common := map[int]int{}, 0
	for _, s := range shapes {
		weight[s.cells] += s.cells
		if weight[s.cells] >= weight[common] {
			common = s.cells
		}
	}
	width := 0
	for _, s := range shapes {
		if s.cells == common {
			width = max(width, s.reach)
		}
	}
	return width
}

// topRow returns the first record that is no title. The first record of full
// width is none; one above it may still be a header with gaps, or data.
func topRow(records []record, shapes []shape, width int) int {
	full := slices.IndexFunc(shapes, func(s shape) bool { return s.reach == width })
	names := shapes[full].numbers == 0
	if above := full - 1; above >= 0 && width > 3 && shapes[above].used == width-1 && !records[full].afterGap && isShortHeader(shapes[above:], width) {
		return above
	}
	if names && full+1 < len(shapes) && shapes[full+1].numbers > 0 &&
		!slices.ContainsFunc(shapes[:full], func(s shape) bool { return 2*s.numbers > width }) {
		return full // names above numbers: the header
	}
	gap := slices.ContainsFunc(records[1:full+1], func(r record) bool { return r.afterGap })
	for i, s := range shapes[:full] {
		switch {
		case s.allNumbers() && s.cells >= width-1:
			return i
		case gap && s.used <= 2, names && s.used == 1 && !s.first.quoted:
			continue // a title, or a setting and its value
		case 2*s.used > width || s.cells == width-1:
			return i
		}
	}
	return full
}

// isShortHeader tells R's header, which has no cell above the row names, from
// a first row of numbers that lacks one.
func isShortHeader(shapes []shape, width int) bool {
	if len(shapes) < 2 || shapes[0].reach != width-1 || shapes[0].cells != shapes[1].cells-1 {
		return false
	}
	return !shapes[0].allNumbers() || shapes[0].first.quoted || !shapes[1].first.isNumber()
}

// adoptHeader takes the comment above the data as row 0 if it names each
// column, as NumPy's savetxt writes it.
func (t *Table) adoptHeader(comment record) {
	comment.text = bytes.TrimLeft(comment.text, "# ")
	s, top := shapeOf(comment, t.separator), shapeOf(t.rows[0], t.separator)
	if s.used == t.Width && t.Width > 1 && s.numbers == 0 && top.numbers >= min(top.used, headCells)-1 &&
		comment.line == t.Line(0)-1 && !t.ShortHeader && (t.separator != ' ' || top.allNumbers()) {
		t.rows = slices.Insert(t.rows, 0, comment)
	}
}

// refuseTotals keeps a spreadsheet's last row of sums from passing as data.
func (t *Table) refuseTotals() error {
	last := t.Len() - 1
	for c := range firstCells(t.rows[last], t.separator) {
		if len(c.text) == 0 {
			continue
		}
		if last > 1 && slices.Contains([]string{"total", "totals", "total:", "grand total", "sum"}, data.FoldName(c.String())) {
			return fmt.Errorf("line %d: %s looks like a row of totals; remove it, or rename it if it is data", t.Line(last), data.Quote(c.String()))
		}
		break
	}
	return nil
}
