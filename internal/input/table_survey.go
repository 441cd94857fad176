package input

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// survey is what a table shows of itself, before a sheet or a model has a say.
type survey struct {
	*table.Table
	top      []string      // row 0, header or not
	header   bool          // row 0 looks like names
	text     []bool        // by column: the rows that were looked at hold mostly text
	whole    []bool        // by column: they hold whole numbers alone
	empty    []bool        // by column: they hold nothing
	labelers []labelColumn // the columns that might name the rows
}

// labelColumn is a column that might hold ids or feature names.
type labelColumn struct {
	col   int
	cells []string // of every row, from 0
	// evident is set if the column is no data, whether or not a sheet has its values.
	evident bool
}

// maxLabelers bounds the columns that are tried as labels, since each is read in full.
const maxLabelers = 8

// surveyTable looks a table over. A column for which suspect holds is tried as
// labels even if it holds whole numbers.
func surveyTable(ctx context.Context, t *table.Table, suspect func(name string) bool) (*survey, error) {
	top, err := t.Row(0)
	if err != nil {
		return nil, err
	}
	s := &survey{Table: t, top: append(top, make([]string, t.Width-len(top))...)}
	s.classifyColumns()
	s.header = t.GCT != nil || s.looksLikeHeader()
	if t.GCT != nil {
		for col := range s.text {
			s.text[col] = col < t.GCT.LabelColumns
		}
	}

	cols := []int{0}
	for col := 1; col < t.Width && t.GCT == nil; col++ {
		room := len(cols) < maxLabelers
		if (room && s.text[col]) || (len(cols) < 2*maxLabelers && (s.text[col] || s.whole[col]) && (isIDName(s.top[col]) || suspect(s.top[col]))) {
			cols = append(cols, col)
		}
	}
	columns, err := t.Columns(ctx, cols)
	if err != nil {
		return nil, err
	}
	for i, col := range cols {
		evident := s.text[col] || (s.header && isIDName(s.top[col]))
		s.labelers = append(s.labelers, labelColumn{col, columns[i], evident})
	}
	if first := &s.labelers[0]; !first.evident {
		first.evident = (s.header && s.top[0] == "") || (s.whole[0] && (isLabelName(s.name(0)) || s.firstColumnIsAxis()))
	}
	return s, nil
}

// body is the first row below the header.
func (s *survey) body() int {
	if s.header {
		return 1
	}
	return 0
}

// classifyColumns looks at a few rows spread over the table; at fewer if they are very long.
func (s *survey) classifyColumns() {
	s.text, s.whole, s.empty = make([]bool, s.Width), make([]bool, s.Width), slices.Repeat([]bool{true}, s.Width)
	lead := make([]int8, s.Width) // of text over numbers
	fraction := make([]bool, s.Width)
	first := min(1, s.Len()-1)
	n := min(s.Len()-first, 9, max(3, (1<<20)/s.Width))
	for i := range n {
		for col, value := range s.Peek(s.Len() - 1 - i*(s.Len()-first)/n) {
			if isMissing(value) {
				continue
			}
			s.empty[col] = false
			if table.IsText(value) {
				lead[col]++
			} else {
				lead[col]--
				fraction[col] = fraction[col] || !isWhole(value)
			}
		}
	}
	for col := range lead {
		s.text[col], s.whole[col] = lead[col] > 0, lead[col] < 0 && !fraction[col]
	}
}

// isMissing reports whether a value stands for an empty or NA cell.
func isMissing(value float64) bool { return math.IsNaN(value) && !table.IsFault(value) }

// looksLikeHeader tells names in row 0, which may be numbers, from a first row of data.
func (s *survey) looksLikeHeader() bool {
	top, below := s.Peek(0), s.Peek(min(2, s.Len()-1))
	var numbers, beside []float64
	names := 0 // text above numbers
	for col, value := range top {
		if table.IsFault(value) && !table.IsText(value) {
			value = 0 // a number, though it will be refused as data
		}
		if !math.IsNaN(value) {
			numbers, beside = append(numbers, value), append(beside, below[col])
		} else if table.IsText(value) && !s.text[col] {
			names++
		}
	}
	corner := s.top[0]
	if s.ShortHeader || names >= len(numbers) || isLabelName(corner) || (corner == "" && s.text[0]) || s.titlesFeatures() ||
		(s.Len() > 1 && isAxis(numbers, beside)) {
		return true
	}
	// Codes in no order, such as sample or gene numbers.
	if !allWhole(numbers) {
		return false
	}
	_, repeats := repeatAt(numbers)
	titled := corner == "" || (table.IsText(top[0]) && !s.text[0])
	return !repeats && (titled || (len(numbers) >= 5 && !slices.ContainsFunc(beside, isWhole)))
}

// titlesFeatures reports whether the corner is a title such as "Gene Symbol", and not the first of gene_a, gene_b.
func (s *survey) titlesFeatures() bool {
	if !s.text[0] || !isFeatureTitle(s.top[0]) {
		return false
	}
	last, _ := s.Row(s.Len() - 1) // a faulty row is reported when it is read
	return len(last) > 0 && !isFeatureTitle(last[0])
}

// firstColumnIsAxis reports whether the first column holds row numbers, ascending codes or wavelengths.
func (s *survey) firstColumnIsAxis() bool { return isAxis(s.firstColumns()) }

// firstColumns returns the top of the first two columns.
func (s *survey) firstColumns() (numbers, beside []float64) {
	for row := s.body(); row < min(s.Len(), max(9, (1<<16)/s.Width)); row++ {
		values := s.Peek(row)
		numbers, beside = append(numbers, values[0]), append(beside, values[min(1, s.Width-1)])
	}
	return numbers, beside
}

// hasUnits reports whether the row below the header has text, and no number, where later rows have numbers.
func (s *survey) hasUnits() bool {
	if !s.header || s.Len() < 3 {
		return false
	}
	first, later, units := s.Peek(1), s.Peek(2), 0
	for col, value := range first {
		if !math.IsNaN(value) {
			return false
		}
		if table.IsText(value) && !math.IsNaN(later[col]) {
			units++
		}
	}
	return units > 0
}

// refuseUnits is for tables in which every row would be a sample.
func (s *survey) refuseUnits() error {
	if s.hasUnits() {
		return fmt.Errorf("%s: line %d: this row has no numbers, and looks like units or a second header; remove it, or start it with \"# \"", s.Path, s.Line(1))
	}
	return nil
}

// name is the header of a column, or "" if the table has no header.
func (s *survey) name(col int) string {
	if s.header {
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

// bodyRows lists the rows below the header.
func (s *survey) bodyRows() []int { return data.Indices(s.Len())[s.body():] }

// numberColumns lists the columns that hold numbers and label nothing.
func (s *survey) numberColumns() []int {
	skip := slices.Clone(s.text)
	for _, l := range s.labelers {
		skip[l.col] = skip[l.col] || l.evident
	}
	return slices.DeleteFunc(data.Indices(s.Width), func(col int) bool { return skip[col] })
}
