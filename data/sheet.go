package data

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Sheet describes samples in text, one row each. Columns and Rows are enough
// to build one. The methods of a nil Sheet find no column.
type Sheet struct {
	Path    string
	Columns []string
	Rows    [][]string
	Lines   []int // of each row in the file, for messages
	ID      int   // index of the column that identifies the samples
	// Decimal says which of 1.234 and 1,234 is a little more than one.
	Decimal Decimal
	// Borrowed lists the columns that came from another file.
	Borrowed []Borrowed
	// Assumptions says what the file left open, such as its encoding.
	Assumptions []string
}

// Borrowed is a column of a sheet that a data table supplied. Its fields stand
// in for the sheet's own.
type Borrowed struct {
	Column  int
	Path    string
	Lines   []int
	Decimal Decimal
}

// Borrow describes a column for another sheet of the same rows, in which it has the given place.
func (s *Sheet) Borrow(col, place int) Borrowed {
	b := s.origin(col)
	b.Column = place
	return b
}

// origin says where a column was read, and how its numbers are written.
func (s *Sheet) origin(col int) Borrowed {
	for _, b := range s.Borrowed {
		if b.Column == col {
			return b
		}
	}
	return Borrowed{col, s.file(), s.Lines, s.Decimal}
}

// Find returns the index of the named column, ignoring case and stray spaces.
// An exact match wins; a name that fits several columns equally finds none.
func (s *Sheet) Find(name string) (col int, ok bool) {
	if found := s.matches(name); len(found) == 1 {
		return found[0], true
	}
	return 0, false
}

// Has reports whether any column, or several, bear the name.
func (s *Sheet) Has(name string) bool { return len(s.matches(name)) > 0 }

func (s *Sheet) matches(name string) []int {
	if s == nil {
		return nil
	}
	var exact, loose []int
	folded := FoldName(name)
	for col, column := range s.Columns {
		if column == name {
			exact = append(exact, col)
		} else if FoldName(column) == folded {
			loose = append(loose, col)
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

// Column is Find with an error that lists the columns.
func (s *Sheet) Column(name string) (int, error) {
	if s == nil {
		return 0, fmt.Errorf("column %s: there is no sample sheet; give --samples", Quote(name))
	}
	switch found := s.matches(name); len(found) {
	case 1:
		return found[0], nil
	case 0:
		return 0, fmt.Errorf("%s: no column is named %s; choose one of %s", s.file(), Quote(name), List(s.Columns))
	default:
		return 0, fmt.Errorf("%s: %d columns are named %s; rename all but one (the columns are %s)",
			s.file(), len(found), Quote(name), List(s.Columns))
	}
}

// Cell returns a cell without the spaces around it. A short row ends in empty cells.
func (s *Sheet) Cell(row, col int) string {
	if col >= len(s.Rows[row]) {
		return ""
	}
	cell := strings.TrimSpace(s.Rows[row][col])
	if col == s.ID { // it may name a file, byte for byte
		return cell
	}
	return norm.NFC.String(cell) // two spellings of é are one label
}

// Place names a cell at the start of a message: its file, line and column.
func (s *Sheet) Place(row, col int) string {
	origin := s.origin(col)
	if row < len(origin.Lines) {
		return fmt.Sprintf("%s: line %d, column %s", origin.Path, origin.Lines[row], Quote(s.Columns[col]))
	}
	return fmt.Sprintf("%s: row %d, column %s", origin.Path, row+1, Quote(s.Columns[col]))
}

func (s *Sheet) file() string { return cmp.Or(s.Path, "sample sheet") }

// Text returns the trimmed cells of a column, none of which may be missing.
func (s *Sheet) Text(name string) ([]string, error) {
	col, err := s.Column(name)
	if err != nil {
		return nil, err
	}
	cells := make([]string, len(s.Rows))
	for row := range cells {
		cells[row] = s.Cell(row, col)
		if IsMissing(cells[row]) {
			return nil, fmt.Errorf("%s: the value is missing; fill it in, or leave such rows out with --where %s",
				s.Place(row, col), Quote(s.Columns[col]+"!="))
		}
	}
	return cells, nil
}

// Numbers returns the cells of a column, which must all be finite numbers.
func (s *Sheet) Numbers(name string) ([]float64, error) {
	cells, err := s.Text(name)
	if err != nil {
		return nil, err
	}
	col, _ := s.Find(name)
	values := make([]float64, len(cells))
	for row, cell := range cells {
		value, ok := s.origin(col).Decimal.Parse(cell)
		if !ok {
			return nil, fmt.Errorf("%s: %s", s.Place(row, col), NumberFault(cell))
		}
		if math.IsInf(value, 0) {
			return nil, fmt.Errorf("%s: %s is not finite; correct it, or leave the row out with --where", s.Place(row, col), Quote(cell))
		}
		values[row] = value
	}
	return values, nil
}

// CountNumbers returns how many cells of a column are meant as numbers, which
// tells a column of classes from a numeric one with a typo. It counts 1,234 and
// 12%, so that Numbers gets to explain them. An unknown column has none.
func (s *Sheet) CountNumbers(name string) int {
	col, ok := s.Find(name)
	if !ok {
		return 0
	}
	count := 0
	for row := range s.Rows {
		if MeansNumber(s.Cell(row, col)) {
			count++
		}
	}
	return count
}

// Pick returns the sheet of the listed rows, or nil if s is nil.
func (s *Sheet) Pick(rows []int) *Sheet {
	if s == nil {
		return nil
	}
	picked := *s
	picked.Rows, picked.Lines, picked.Borrowed = Pick(s.Rows, rows), nil, nil
	for _, b := range s.Borrowed {
		b.Lines = Pick(b.Lines, rows)
		picked.Borrowed = append(picked.Borrowed, b)
	}
	if len(s.Lines) == len(s.Rows) {
		picked.Lines = Pick(s.Lines, rows)
	}
	return &picked
}

// Extract returns the rows of the named columns, in a form that no longer depends
// on the file's decimal mark.
func (s *Sheet) Extract(names []string) (rows [][]string, err error) {
	for _, name := range names {
		col, err := s.Column(name)
		if err != nil {
			return nil, err
		}
		if rows == nil {
			rows = make([][]string, len(s.Rows))
		}
		for i := range rows {
			cell := s.Cell(i, col)
			if _, isNumber := s.origin(col).Decimal.Parse(cell); isNumber {
				cell = strings.Replace(cell, ",", ".", 1)
			}
			rows[i] = append(rows[i], cell)
		}
	}
	return rows, nil
}

// ColumnError words a fault of a whole column.
func (s *Sheet) ColumnError(column, format string, args ...any) error {
	err := fmt.Errorf("column %s: %s", Quote(column), fmt.Sprintf(format, args...))
	if s.Path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", s.Path, err)
}
