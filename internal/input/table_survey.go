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
	options := table.Options{Missing: c.stated.Missing, Header: table.NoHeader}
	if c.stated.Header != data.None && c.stated.Header != "0" {
		options.Header, _ = strconv.Atoi(c.stated.Header) // checkLayout has seen it
	}
	t, err := options.Open(ctx, path, part)
	if err != nil {
		return nil, err
	}
	s := &survey{Table: t, clues: c, remarks: t.Remarks()}
	s.classifyColumns()
	s.findHeader()
	if s.Len() == s.body {
		err = fmt.Errorf("%s: the table has a header and no data; check that it was saved whole", t.Path)
	} else if _, err = t.Row(max(0, s.body-1)); err == nil {
		err = cmp.Or(s.checkHeader(), s.findLabelers(ctx))
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return s, nil
}

// checkLayout refuses a layout that fits no table.
func checkLayout(l data.Layout) error {
	if !slices.Contains([]string{"", data.InRows, data.InColumns}, l.SamplesIn) {
		return fmt.Errorf("--samples-in %s: samples lie in rows or in columns; give one of those words", data.Quote(l.SamplesIn))
	}
	if line, err := strconv.Atoi(l.Header); l.Header != "" && l.Header != data.None && (err != nil || line < 0) {
		return fmt.Errorf("--header %s: this is no line; give its number, counting from 1, or none", data.Quote(l.Header))
	}
	return nil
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

// isMissing reports whether a value stands for an empty or NA cell.
func isMissing(value float64) bool { return math.IsNaN(value) && !table.IsFault(value) }

// isNumber includes those that will be refused for the way they are written.
func isNumber(value float64) bool { return !isMissing(value) && !table.IsText(value) }

// findHeader picks, of the rows of names at the top, the one with most of the
// sheet's ids and the known names, or else with most names that differ.
func (s *survey) findHeader() {
	s.top = s.Cells(0, s.Width)
	if s.Header != 0 || s.GCT != nil {
		s.body = count(s.Header != table.NoHeader)
		return
	}
	var candidates []int
	if s.looksLikeHeader(0) || s.holdsKnownNames() || (s.Len() > 2 && s.isWorded(s.Peek(1))) {
		candidates = []int{0}
	}
	for row := 1; row < min(s.Len()-1, maxHeaderRows); row++ {
		corner := s.Cells(row, 1)[0]
		if s.isWorded(s.Peek(row)) || (len(candidates) > 0 && s.isTitle(corner) && !sameName(corner, s.top[0])) {
			candidates = append(candidates, row)
		} else if corner != "" || s.empty[0] {
			break
		}
	}
	var best []int
	for _, row := range candidates {
		cells, rank := s.top, []int{0}
		if len(candidates) > 1 {
			cells = s.Cells(row, s.Width)
			names, _ := s.namesIn(cells)
			rank = []int{s.ids.match(cells, exactly).found, countFound(s.known, cells), names, count(s.isTitle(cells[0]))}
		}
		if slices.Compare(rank, best) > 0 {
			best, s.top, s.body = rank, cells, row+1
		}
	}
}

// checkHeader refuses a row of blocks or units for a header: the names may be the numbers below it.
func (s *survey) checkHeader() error {
	first := s.top[:min(s.Width, 1000)]
	if names, columns := s.namesIn(first); s.Header == 0 && s.body > 0 && 2*names < columns-1 {
		return fmt.Errorf("%s: line %d: most columns have no name of their own here; give the line that names them with --header, this one if it is right\n%s",
			s.Path, s.Line(s.body-1), s.corner(nil))
	}
	return nil
}

// namesIn counts the names that differ in a row, and the columns of numbers that they head.
func (s *survey) namesIn(cells []string) (names, columns int) {
	seen := make(map[string]bool, len(cells))
	for col, cell := range cells {
		if !s.text[col] && !s.empty[col] {
			seen[cell], columns = true, columns+1
		}
	}
	delete(seen, "")
	return len(seen), columns
}

// isTitle reports whether a first cell heads the labels below it, and is not the first of gene_a, gene_b.
func (s *survey) isTitle(corner string) bool {
	last := s.Cells(s.Len()-1, 1)[0]
	return isLabelName(corner) || (isFeatureTitle(corner) && (!isFeatureTitle(last) || last == corner))
}

// isWorded reports whether a row has more text than numbers in the columns of numbers.
func (s *survey) isWorded(values []float64) bool {
	lead := 0
	for col, value := range values {
		if !s.text[col] && !s.empty[col] {
			lead += count(table.IsText(value)) - count(isNumber(value))
		}
	}
	return lead > 0
}

func (s *survey) holdsKnownNames() bool {
	return 2*countFound(s.known, s.top) > s.Width || (!data.MeansNumber(s.top[0]) && countFound(s.top[:1], s.known) > 0 && s.like == nil)
}

// looksLikeHeader tells names, which may be numbers, from a row of data.
func (s *survey) looksLikeHeader(row int) bool {
	values, below := s.Peek(row), s.Peek(min(row+2, s.Len()-1))
	var numbers, beside []float64
	names := 0 // text above numbers
	for col, value := range values {
		if isNumber(value) {
			numbers, beside = append(numbers, value), append(beside, below[col])
		} else if table.IsText(value) && !s.text[col] {
			names++
		}
	}
	corner := s.Cells(row, 1)[0]
	if s.ShortHeader || (names >= len(numbers) && (names > 0 || !slices.ContainsFunc(below, isNumber))) || s.isTitle(corner) ||
		(corner == "" && s.text[0]) || (s.Len() > 1 && isAxis(numbers, beside)) {
		return true
	}
	// Codes in no order, such as sample or gene numbers.
	_, repeats := repeatAt(numbers)
	titled := corner == "" && !s.empty[0] || table.IsText(values[0]) && !s.text[0]
	return allWhole(numbers) && !repeats && (titled || (len(numbers) >= 5 && !slices.ContainsFunc(beside, isWhole)))
}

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
			(col == first && ((s.body > 0 && name == "") || (s.whole[col] && (isLabelName(name) || isFeatureTitle(name) || s.isAxisColumn(col)))))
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
	return col == 0 && s.whole[0] && s.body > 0 && (name == "" || name == "unnamed: 0") && slices.IsSorted(s.topOf(0))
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

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
