package table

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// Square is a table with as many rows of numbers as columns. It is framed by that
// alone, since a matrix with an empty triangle has rows that look like titles or gaps.
type Square struct {
	*Table
	Size int
	// RowNames and ColumnNames are nil if the file gives none.
	RowNames, ColumnNames []string

	top, left int // the row and the column of the first number
}

// OpenSquare is [Options.Open] for a square matrix, with or without names above and beside it.
func (o Options) OpenSquare(ctx context.Context, path, part string) (*Square, error) {
	s := &Square{Table: &Table{Options: o}}
	s.square = s
	if _, err := s.open(ctx, path, part); err != nil {
		return nil, err
	}
	return s, nil
}

// mostRemarks is the most lines of titles, and of footnotes, that a matrix may have.
const mostRemarks = 12

var errManyNodes = fmt.Errorf("the table has more rows or columns than the limit of %d nodes; check that it is one square matrix", data.MaxNodes)

// firstLines returns enough of a square's text to show its separator.
func firstLines(text []byte) []byte {
	end, lines := 0, 0
	for line := range bytes.Lines(text) {
		if end += len(line); !isComment(line) && len(bytes.TrimSpace(line)) > 0 {
			lines++
		}
		if lines > 2*mostRemarks {
			break
		}
	}
	return text[:end]
}

// spreadOut returns a few of the records, with the last.
func spreadOut(records []record) []record {
	return append(data.Pick(records, data.SpreadOut(len(records)-1, 6)), records[len(records)-1])
}

// frame finds the matrix. A row of empty cells may be one of its own, so it first tries with those.
func (s *Square) frame(text []byte) error {
	all, comment, err := s.records(text)
	if err != nil {
		return err
	}
	used := slices.DeleteFunc(slices.Clone(all), func(r record) bool { return r.empty })
	if len(used) == 0 {
		return errNoTable
	}
	cells, reach, margin := s.measure(used)
	if reach-margin > data.MaxNodes+1 {
		return errManyNodes
	}
	isFull := func(r record) bool { return shapeOf(r, s.separator).used >= reach-1 }
	if len(all) == len(used) && isFull(used[0]) && isFull(used[len(used)-1]) {
		cells = reach // any further ones come of a separator that ends each line
	}
	if !s.fitWithin(all, 0, cells) && !s.fitWithin(used, 0, cells) && !s.fitWithin(used, margin, reach) {
		return fmt.Errorf("the table has %s of %s, in which no square matrix is found; give one whole matrix, with at most a header and a first column that name every node",
			words.Count(len(used), "row"), words.Count(reach-margin, "cell"))
	}
	if s.Size > data.MaxNodes {
		return errManyNodes
	}
	if s.Header == 0 && s.top == 0 && comment.line == s.Line(0)-1 { // as NumPy's savetxt writes a header
		names := AppendCells(nil, string(bytes.TrimLeft(comment.text, "# ")), s.separator)
		if s.separator != ' ' && len(names) == s.Size && s.areWords(names) {
			s.ColumnNames = names
		}
	}
	if s.Line(0) > 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("the table starts on line %d", s.Line(0)))
	}
	return nil
}

// records returns the lines that have cells, from any stated header on, and the last comment above them.
func (s *Square) records(text []byte) (all []record, comment record, err error) {
	const most = 2*data.MaxNodes + 1000
	err = splitAll(text, s.separator, func(r record) bool {
		if r.line == s.Header {
			r.text = bytes.TrimPrefix(r.text, []byte("# "))
		}
		switch {
		case r.line < s.Header, r.line == 1 && sepLine.Match(r.text):
		case isComment(r.text):
			if all == nil {
				comment = r
			}
		case !r.empty || s.separator != ' ' && bytes.IndexByte(r.text, s.separator) >= 0:
			all = append(all, r)
		}
		return len(all) <= most
	})
	switch {
	case err == nil && len(all) > most:
		err = errManyNodes
	case err == nil && s.Header > 0 && (all == nil || all[0].line != s.Header):
		err = fmt.Errorf("line %d is empty or past the end; give --header the line that names the nodes", s.Header)
	}
	return all, comment, err
}

// measure returns the usual number of cells in a row, how far the used ones reach, and the empty columns before them.
func (s *Square) measure(records []record) (cells, reach, margin int) {
	var counts []int
	var margins []int
	for _, r := range spreadOut(records) {
		shape := shapeOf(r, s.separator)
		counts, reach = append(counts, shape.cells), max(reach, shape.reach)
		c, empty := s.cellsOf(r), 0
		for len(c.next().text) == 0 && !c.done {
			empty++
		}
		if shape.numbers > 0 { // a title may lie further left
			margins = append(margins, empty)
		}
	}
	if margins != nil {
		margin = slices.Min(margins)
	}
	slices.Sort(counts)
	cells = counts[len(counts)/2]
	return cells, min(reach, cells), margin
}

func (s *Square) cellsOf(r record) cells { return cells{rest: r.text, separator: s.separator} }

// fitWithin looks for the matrix in some columns of the records, less as few titles and footnotes as it can.
func (s *Square) fitWithin(records []record, margin, width int) bool {
	isRemark := func(r record) bool {
		shape := shapeOf(r, s.separator)
		return shape.used == 0 || shape.used <= 2 && !shape.first.isNumber() || s.separator == ' ' && 2*shape.numbers < shape.used
	}
	for above := 0; above <= mostRemarks && above < len(records)-1; above++ {
		for end := len(records); end >= max(above+2, len(records)-mostRemarks); end-- {
			if s.fit(records[above:end], margin, width) {
				return true
			}
			if !isRemark(records[end-1]) {
				break
			}
		}
		if s.Header > 0 || !isRemark(records[above]) {
			break
		}
	}
	return false
}

// fit reports whether the rows are a square of numbers once any names are set aside, and if so takes them.
func (s *Square) fit(rows []record, margin, width int) bool {
	if columns := width - margin; columns < 2 || len(rows) < columns-1 || len(rows) > columns+1 {
		return false
	}
	s.rows, s.Width, s.padding, s.ShortHeader = rows, width, width, false
	first, second := shapeOf(rows[0], s.separator), shapeOf(rows[1], s.separator)
	s.ShortHeader = s.Header != NoHeader && first.cells == second.cells-1 && first.reach == width-1 && first.used == first.reach
	above, beside := s.Cells(0, width)[margin:], make([]string, len(rows))
	for row := range rows {
		beside[row] = s.Cells(row, margin+1)[margin]
	}
	hasHeader := s.Header > 0 || s.Header == 0 && (s.areWords(above[1:]) || s.ShortHeader && areCodes(above[1:]))
	hasNames := s.ShortHeader && hasHeader || s.areWords(beside[1:])
	count := func(set bool) int { return map[bool]int{true: 1}[set] }
	switch spareRows := (len(rows) - count(hasHeader)) - (len(above) - count(hasNames)); {
	case spareRows == 0 && !hasHeader && !hasNames:
		hasHeader = s.Header == 0 && s.hasNumbersForNames(above, beside, margin)
		hasNames = hasHeader
	case spareRows == 1 && !hasHeader && s.Header == 0 && areCodes(above[count(hasNames):]):
		hasHeader = true
	case spareRows == -1 && !hasNames && areCodes(beside[count(hasHeader):]):
		hasNames = true
	case spareRows != 0:
		return false
	}
	s.top, s.left, s.Size = count(hasHeader), margin+count(hasNames), len(rows)-count(hasHeader)
	if s.ColumnNames, s.RowNames = nil, nil; hasHeader {
		s.ColumnNames = above[count(hasNames):]
	}
	if hasNames {
		s.RowNames = beside[s.top:]
	}
	for row := s.top; row < len(rows); row++ { // titles and empty rows may have pushed the header down
		if s.areWords(s.Cells(row, width)[s.left:]) {
			return false
		}
		if shapeOf(rows[row], s.separator).numbers > 0 {
			break
		}
	}
	return s.Size >= 2 && !slices.Contains(s.ColumnNames, "") && !slices.Contains(s.RowNames, "")
}

// areWords reports whether most cells are text. A stray word among numbers is a fault of that cell.
func (s *Square) areWords(cells []string) bool {
	texts := 0
	for _, text := range cells {
		if IsText(s.value(cell{text: []byte(text)})) {
			texts++
		}
	}
	return 2*texts > len(cells)
}

// areCodes reports whether cells are whole numbers that all differ, as the numbers of regions are.
func areCodes(cells []string) bool {
	codes := codesOf(cells)
	slices.Sort(codes)
	return len(slices.Compact(codes)) == len(cells)
}

// codesOf returns the leading cells that are whole numbers.
func codesOf(cells []string) (codes []float64) {
	for _, text := range cells {
		code, err := strconv.ParseFloat(text, 64)
		if err != nil || code < 0 || code != math.Trunc(code) || math.IsInf(code, 0) {
			break
		}
		codes = append(codes, code)
	}
	return codes
}

// hasNumbersForNames tells numbered rows and columns from a matrix without names, whose first row also equals
// its first column. A corner that is unlike the diagonal settles it, or else numbers that are unlike the rest.
func (s *Square) hasNumbersForNames(above, beside []string, margin int) bool {
	if !areCodes(above[1:]) || !areCodes(beside[1:]) {
		return false
	}
	corner, diagonal := above[0], s.Cells(1, margin+2)[margin+1]
	if corner != diagonal && (corner == "" || s.areWords(above[:1])) {
		return true
	}
	ascend := slices.IsSorted(codesOf(above[1:]))
	fractions := slices.ContainsFunc(slices.Concat(s.Peek(1), s.Peek(s.Len()-1)), func(v float64) bool { return math.Abs(v-math.Trunc(v)) > 0 })
	const few = 8 // which may be so by chance
	if corner == "" && len(above) > 3 && (ascend || fractions) || len(above) > few && ascend && fractions {
		return true
	}
	if corner == "" || len(above) > few && ascend {
		s.Assumptions = append(s.Assumptions, fmt.Sprintf("the first row and column are read as edges; if they number the nodes, give --header %d", s.Line(0)))
	}
	return false
}

// Read fills values with the matrix, row by row. Its diagonal may hold anything, even text.
func (s *Square) Read(values []float64) error {
	offsets := make([]int, s.Width)
	for col := range offsets {
		offsets[col] = col - s.left
	}
	for row := range s.Size {
		own := values[row*s.Size:][:s.Size]
		fault, err := s.readRow(s.top+row, own, offsets)
		if err != nil {
			return err
		}
		for col := 0; fault && col < s.Size; col++ {
			if col != row && IsFault(own[col]) {
				return fmt.Errorf("%s: line %d, column %d: %s", s.Path, s.Line(s.top+row), s.left+col+1, data.NumberFault(s.Cells(s.top+row, s.Width)[s.left+col]))
			}
		}
	}
	s.blankCodes(data.Rows[float64]{values[:s.Size*s.Size]})
	return nil
}
