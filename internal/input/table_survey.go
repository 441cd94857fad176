package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// clues are what is known of a table before it is opened.
type clues struct {
	stated data.Layout
	sheet  *data.Sheet // nil if none lists the samples
	ids    *idIndex    // the sheet's
	known  []string    // names that flags or the model expect among the fields
	like   *data.Space // the model's features, or else the first table's
	// heldIDs reports whether a column of this heading may hold ids, though they are numbers.
	heldIDs func(heading string) bool
}

// survey is what a table shows of itself, whichever way its samples lie.
type survey struct {
	*table.Table
	clues
	top      []string // the header, or row 0 if there is none
	body     int      // the first row below the header; 0 if there is none
	text     []bool   // by column: the rows that were looked at hold mostly text
	whole    []bool   // by column: they hold whole numbers alone
	empty    []bool   // by column: they hold nothing
	labelers []labelColumn
	remarks  map[int]bool // by row
}

// labelColumn is a column that might hold ids or feature names. The table's first always might.
type labelColumn struct {
	col   int
	cells []string // of every row, from 0
	// evident is set if the column is no data, whether or not a sheet has its values.
	evident bool
}

const (
	maxLabelers   = 8 // each is read in full
	maxHeaderRows = 50
)

// openSurvey opens a table and looks it over. The caller closes it.
func openSurvey(ctx context.Context, path, part string, c clues) (*survey, error) {
	t, err := table.Options{Missing: c.stated.Missing, Header: headerLine(c.stated.Header)}.Open(ctx, path, part)
	if err != nil {
		return nil, err
	}
	s := &survey{Table: t, clues: c, remarks: t.Remarks()}
	s.top, err = t.Row(0)
	s.top = append(s.top, make([]string, t.Width-len(s.top))...)
	s.classifyColumns()
	if s.findHeader(); s.Len() == s.body {
		err = fmt.Errorf("%s: the table has a header and no data; check that it was saved whole", t.Path)
	} else if err == nil {
		err = cmp.Or(s.checkHeader(), s.findLabelers(ctx))
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return s, nil
}

// classifyColumns looks at a few rows spread over the table; at fewer if they are very long.
func (s *survey) classifyColumns() {
	s.text, s.whole, s.empty = make([]bool, s.Width), make([]bool, s.Width), slices.Repeat([]bool{true}, s.Width)
	texts, numbers, fraction := make([]int8, s.Width), make([]int8, s.Width), make([]bool, s.Width)
	first, last := min(1, s.Len()-1), s.Len()-1
	for last > first && s.remarks[last] {
		last--
	}
	n := min(last+1-first, 9, max(3, (1<<20)/s.Width))
	for i := range n {
		row := last - i*(last+1-first)/n
		values := s.Peek(row)
		// A row without numbers, below others that have some, is a header or describes the samples.
		if s.remarks[row] || (slices.Max(numbers) > 0 && !slices.ContainsFunc(values, isNumber)) {
			continue
		}
		for col, value := range values {
			if table.IsText(value) {
				texts[col]++
			} else if !isMissing(value) {
				numbers[col]++
				fraction[col] = fraction[col] || !isWhole(value)
			}
		}
	}
	for col := range s.Width {
		s.text[col], s.empty[col] = texts[col] > numbers[col], texts[col]+numbers[col] == 0
		s.whole[col] = numbers[col] > texts[col] && !fraction[col]
		if s.GCT != nil {
			s.text[col] = col < s.GCT.LabelColumns
		}
	}
}

// lacksNumbers takes a longer look at those of some columns that showed text or nothing. It marks those
// with no number, or as dropText does, with fewer than one in ten.
func (s *survey) lacksNumbers(cols []int) []bool {
	lacks := make([]bool, s.Width)
	texts, numbers := make([]int, s.Width), make([]int, s.Width)
	doubtful := slices.DeleteFunc(slices.Clone(cols), func(col int) bool { return !s.text[col] && !s.empty[col] })
	rows := s.Len() - s.body
	for i, n := 0, min(rows, max(9, (1<<17)/s.Width)); i < n && len(doubtful) > 0; i++ {
		values := s.Peek(s.body + i*rows/n)
		for _, col := range doubtful {
			texts[col], numbers[col] = texts[col]+count(table.IsText(values[col])), numbers[col]+count(isNumber(values[col]))
		}
	}
	for _, col := range doubtful {
		lacks[col] = numbers[col] == 0 || texts[col] > 9*numbers[col] || (s.GCT != nil && s.text[col])
	}
	return lacks
}

// isMissing reports whether a value stands for an empty or NA cell.
func isMissing(value float64) bool { return math.IsNaN(value) && !table.IsFault(value) }

// isNumber includes those that will be refused for the way they are written.
func isNumber(value float64) bool { return !isMissing(value) && !table.IsText(value) }

// findLabelers reads the columns that might name the rows: the stated one, or else all that could.
func (s *survey) findLabelers(ctx context.Context) error {
	first := 0
	for first < s.Width-1 && s.empty[first] && s.name(first) == "" {
		first++
	}
	cols := []int{first}
	if name := s.stated.Names; name != "" && name != data.None {
		cols[0] = slices.IndexFunc(data.Indices(s.Width), func(col int) bool { return sameName(s.name(col), name) })
		if number, err := strconv.Atoi(name); cols[0] < 0 && err == nil && number <= s.Width {
			cols[0] = number - 1
		}
		if cols[0] < 0 {
			return fmt.Errorf("%s: --names %s is none of its columns; give a number from 1 to %d, or one of %s", s.Path, data.Quote(name), s.Width, data.List(s.top))
		}
	}
	for col := first + 1; col < s.Width && s.GCT == nil && s.stated.Names == "" && len(cols) < 2*maxLabelers; col++ {
		mayBeIDs := (s.text[col] || s.whole[col]) && (isIDName(s.name(col)) || s.heldIDs(s.name(col)))
		if mayBeIDs || (s.text[col] && len(cols) < maxLabelers) || (col == first+1 && isAxisName(data.FoldName(s.name(col)))) {
			cols = append(cols, col)
		}
	}
	columns, err := s.Columns(ctx, cols)
	for i, col := range cols {
		name := s.name(col)
		evident := s.text[col] || isIDName(name) ||
			(col == first && ((s.body > 0 && name == "") || (s.whole[col] && (isLabelName(name) || isFeatureTitle(name) || isCodeTitle(name) || s.isAxisColumn(col)))))
		if s.stated.Names != "" {
			evident = s.stated.Names != data.None
		}
		s.labelers = append(s.labelers, labelColumn{col, columns[i], evident})
	}
	return err
}

// labelColumns are the columns that may name the rows, unless the user said that none does.
func (s *survey) labelColumns() []labelColumn {
	if s.stated.Names == data.None {
		return nil
	}
	return s.labelers
}

// isNumbering reports whether a column's numbers label the rows.
func (s *survey) isNumbering(col int) bool {
	return !s.text[col] && slices.ContainsFunc(s.labelers, func(l labelColumn) bool { return l.col == col && l.evident })
}

// isAxisColumn reports whether a column holds row numbers, ascending codes or wavelengths.
func (s *survey) isAxisColumn(col int) bool {
	return isAxis(s.topOf(col), s.topOf(min(col+1, s.Width-1)))
}

// topOf returns the numbers at the top of a column, below any units.
func (s *survey) topOf(col int) (numbers []float64) {
	for row := s.body; row < min(s.Len(), s.body+64); row++ {
		if value, ok := s.Decimal.Parse(s.Cells(row, col+1)[col]); ok {
			numbers = append(numbers, value)
		}
	}
	return numbers
}

// isRowNumbers reports whether a column is the index that R or pandas adds.
func (s *survey) isRowNumbers(col int) bool {
	name := data.FoldName(s.name(col))
	if col != 0 || !s.whole[0] || s.body == 0 || (name != "" && name != "unnamed: 0") {
		return false
	}
	numbers := s.topOf(0) // with gaps, if rows were filtered out
	return len(numbers) > 0 && numbers[0] < 10 && slices.IsSorted(numbers)
}

// name is the heading of a column, or "" if the table has no header.
func (s *survey) name(col int) string {
	if s.body > 0 {
		return s.top[col]
	}
	return ""
}

// title names a column in a message.
func (s *survey) title(col int) string {
	if name := s.name(col); name != "" {
		return "column " + data.Quote(name)
	}
	return fmt.Sprintf("column %d", col+1)
}
