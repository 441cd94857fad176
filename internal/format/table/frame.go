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

var errNoTable = errors.New("the file holds no table; check that it was saved whole")

// frame finds the table among the records of a file: its first row and its width.
func (t *Table) frame(records []record) error {
	if len(records) > 0 && records[0].line == 1 && sepLine.Match(records[0].text) {
		records = records[1:]
	}
	total := len(records)
	if t.Header > 0 {
		at := slices.IndexFunc(records, func(r record) bool { return r.line == t.Header })
		if at < 0 {
			return fmt.Errorf("line %d is empty or past the end; give --header the line that names the columns", t.Header)
		}
		if records = records[at:]; isComment(records[0].text) {
			records[0].text = bytes.TrimLeft(records[0].text, "#!` ")
		}
	}
	var lastComment record // above the table
	for ; len(records) > 0 && isComment(records[0].text); records = records[1:] {
		lastComment = records[0]
	}
	var comments []record
	records = slices.DeleteFunc(records, func(r record) bool {
		if isComment(r.text) {
			comments = append(comments, r)
		}
		return isComment(r.text)
	})

	var shapes []shape
	for _, r := range head(records) {
		shapes = append(shapes, shapeOf(r, t.separator))
	}
	width, top := commonReach(shapes), 0
	if width == 0 {
		return errNoTable
	}
	if t.Header <= 0 {
		top = topRow(records, shapes, width)
	}
	t.rows, t.padding = records[top:], shapes[top].cells
	t.Width = t.widen(shapes[top:], width)
	t.ShortHeader = t.Header != NoHeader && isShortHeader(shapes[top:], t.Width)
	if t.Header == 0 && top == 0 && shapes[0].numbers > 0 {
		t.adoptHeader(lastComment)
	}
	if skipped := total - len(t.rows); skipped > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("title and comment lines skipped: %d; the table starts on line %d", skipped, t.Line(0)))
	}
	t.nameSkipped("above the table", records[:top], 2)
	t.nameSkipped("as comments, for the # or ! at their start", comments, max(2, width/2))
	return nil
}

// nameSkipped names those of the skipped records that fill enough cells to be rows of data.
func (t *Table) nameSkipped(why string, skipped []record, cells int) {
	var names []string
	for _, r := range skipped {
		if s := shapeOf(r, t.separator); s.used >= cells && (t.separator != ' ' || s.numbers > 0) {
			names = append(names, fmt.Sprintf("%s (line %d)", s.first, r.line))
		}
	}
	if names != nil {
		t.Assumptions = append(t.Assumptions, fmt.Sprintf("lines skipped %s: %s", why, data.List(names)))
	}
}

// commonReach is the reach of the records that fill most cells between them.
// A note beside the table does not change it.
func commonReach(shapes []shape) int {
	weight, common := map[int]int{}, 0
	for _, s := range shapes {
		if weight[s.reach] += s.used; weight[s.reach] > weight[common] || (weight[s.reach] == weight[common] && s.used == s.reach) {
			common = s.reach
		}
	}
	return common
}

// widen adds the columns that most rows leave empty, but that a header names
// or, without one, that hold numbers.
func (t *Table) widen(shapes []shape, common int) int {
	width, inHeader := common, true
	for row, s := range shapes {
		isFull := s.used == s.reach && s.cells == shapes[0].cells
		inHeader = inHeader && (row == 0 || s.numbers == 0)
		switch {
		case s.reach <= width:
		case row > 0 && !inHeader:
			if isFull && shapes[0].numbers >= shapes[0].used-1 && s.numbers >= min(s.used, headCells)-1 {
				width = s.reach
			}
		case t.Cells(row, width+1)[width] != "" && (row == 0 || s.cells == shapes[0].cells || s.used > shapes[0].used+1):
			width = s.reach
		case row == 0 && slices.ContainsFunc(shapes[1:], func(below shape) bool { return below.reach == s.reach }):
			width = s.reach
		}
	}
	return width
}

// topRow returns the first record that is no title. The first record of full
// width is none; one above it may still be a header with gaps, or data.
func topRow(records []record, shapes []shape, width int) int {
	full := slices.IndexFunc(shapes, func(s shape) bool { return s.reach >= width })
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

// Remarks lists the rows that hold one cell of text and stand apart as no row of
// data does: short, below an empty row, or as words at the table's end.
func (t *Table) Remarks() map[int]bool {
	remarks, atEnd := map[int]bool{}, true
	for row := t.Len() - 1; row > 0 && t.Width > 1; row-- {
		r := t.rows[row]
		if len(r.text) < t.Width+500 && t.usesOneCell(row) {
			s := shapeOf(r, t.separator)
			isWords := bytes.Contains(s.first.text, []byte(" "))
			if s.numbers == 0 && (s.reach > 1 || r.afterGap || (isWords && (atEnd || s.cells < t.Width))) {
				remarks[row] = true
			}
		}
		atEnd = atEnd && remarks[row]
	}
	return remarks
}

func (t *Table) usesOneCell(row int) bool {
	used := 0
	for c := t.cells(row); !c.done && used < 2; {
		used += min(1, len(c.next().text))
	}
	return used == 1
}
