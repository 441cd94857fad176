package input

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// listing is a text file of one sample, with a row for each feature: a spectrum's points or a gene's counts.
type listing struct {
	path     string
	layout   data.Layout
	encoding string
	lines    []string

	separator byte
	decimal   data.Decimal
	numbered  bool // the rows start with numbers, not words

	rows     [][]string
	rowLines []int    // from 0
	headings []string // one for each column, empty if the file gives none
	filled   []int    // the columns that are not empty

	notes, doubts []string
}

// The lines with which Ocean Optics, PerkinElmer, JASCO and others open and close their points.
var (
	isBeginMark = matcher(`^\s*(>+ ?begin.*|#data|xydata|\[data\])[\s;,]*$`)
	isEndMark   = matcher(`^\s*(>+ ?end|#+ extended information)`)
)

var (
	// isNamesHeading fits the heading of the features' names, even beside a sample that is named by a number.
	isNamesHeading = matcher(`^((gene|feature|transcript|probe|protein|target|ensembl|entrez|mirna|otu|taxon)[ _.]?)?(id|name|symbol)?$`)
	unitCell       = regexp.MustCompile(`^([(\[].*[)\]])?$`)
)

// openListing finds the rows of a file, within the first limit bytes if that is above 0.
// With an error about some line, it returns what it had found so far.
func openListing(ctx context.Context, path string, layout data.Layout, limit int) (l *listing, err error) {
	l = &listing{path: path, layout: layout}
	if l.lines, l.encoding, err = table.Lines(ctx, path, limit); err != nil {
		return l, err
	}
	return l, l.parse()
}

func (l *listing) parse() error {
	lo, hi := l.marked()
	if !l.findSeparator(l.lines[lo:hi]) {
		return fmt.Errorf("%s: this is no spectrum or list of counts; give a line for each feature, with its position or name and then its value", l.path)
	}
	unread := *l
	err := l.frame(lo, hi)
	if l.numbered && l.layout.Names == "" && len(l.filled) > 0 && (!l.hasAxis(0) || slices.ContainsFunc(l.lines, startsWithCounter)) {
		// The numbers are ids, so the lines around them that start with words are rows too.
		*l = unread
		l.numbered = false
		return l.frame(lo, hi)
	}
	return err
}

func startsWithCounter(line string) bool {
	return !startsAsNumber(line) && isCounter(line[:max(0, strings.IndexAny(line, "\t;, "))])
}

// frame finds the rows and their headings between two lines.
func (l *listing) frame(lo, hi int) error {
	first, last := l.findRows(lo, hi)
	l.noteSkipped(&l.notes, "lines of text and headings above the values", 0, first)
	l.noteSkipped(&l.doubts, "lines of text left out below the values", last+1, len(l.lines))
	err := l.cutRows(first, last)
	l.findHeadings(first)
	return err
}

// marked returns the lines within which the file's own marks, or --header, put the rows.
func (l *listing) marked() (lo, hi int) {
	lo, err := strconv.Atoi(l.layout.Header)
	if err != nil {
		lo = 1 + slices.IndexFunc(l.lines[:min(len(l.lines), 500)], func(line string) bool { return !startsAsNumber(line) && isBeginMark(line) })
	}
	lo = min(max(lo, 0), len(l.lines))
	for hi = lo; hi < len(l.lines); hi++ {
		if line := l.lines[hi]; line != "" && (line[0] == '>' || line[0] == '#') && isEndMark(line) {
			break
		}
	}
	if slices.ContainsFunc(l.lines[hi:], isBeginMark) { // a second spectrum must not pass for a footer
		hi = len(l.lines)
	}
	return lo, hi
}

func startsAsNumber(line string) bool { return line != "" && line[0]-'0' <= 9 }

func isComment(line string) bool { return strings.HasPrefix(line, "#") }

// findSeparator goes by the lines that hold values, whatever text surrounds them. It reports whether there are any.
func (l *listing) findSeparator(lines []string) bool {
	type form struct {
		separator byte
		numbered  bool
	}
	var best form
	examples := map[form][]string{}
	for _, line := range data.Pick(lines, data.SpreadOut(len(lines), 100)) {
		for _, separator := range separatorsOf(line) {
			cells := table.AppendCells(nil, line, separator)
			if isComment(line) || !l.holdsValue(cells) {
				continue
			}
			if isSetting := strings.ContainsAny(cells[0][max(0, len(cells[0])-1):], ":=") || strings.Contains(line, ": "); !isSetting {
				f := form{separator, data.MeansNumber(cells[0])}
				if examples[f] = append(examples[f], line); len(examples[f]) > len(examples[best]) || f.numbered && len(examples[f]) == len(examples[best]) {
					best = f
				}
			}
			break
		}
		if len(examples[best]) == 1 && strings.Count(examples[best][0], string(best.separator)) > 10*mostColumns {
			return false // a wide table, which is costly to cut
		}
	}
	l.separator, l.numbered, l.decimal = best.separator, best.numbered, table.DecimalOf(examples[best], best.separator)
	return len(examples) > 0
}

// mostColumns is more than any file of one sample has.
const mostColumns = 32

// separatorsOf lists what may separate a line's cells, the likeliest first.
func separatorsOf(line string) (separators []byte) {
	for _, separator := range []byte("\t;, ") {
		if strings.IndexByte(line, separator) >= 0 && (separator != ',' || !spacedNumbers.MatchString(line)) {
			separators = append(separators, separator)
		}
	}
	return separators
}

// spacedNumbers fits a line such as "400,5 1,25", whose commas mark decimals.
var spacedNumbers = regexp.MustCompile(`^ *[-+]?\d+(,\d+)? +[-+]?\d`)

// holdsValue reports whether a cell after the first is a number, or says that one is missing.
func (l *listing) holdsValue(cells []string) bool {
	return slices.ContainsFunc(cells[1:], func(cell string) bool { return data.MeansNumber(cell) || cell != "" && l.isMissing(cell) })
}

func (l *listing) isMissing(cell string) bool {
	return data.IsMissing(cell) || table.Options{Missing: l.layout.Missing}.IsMissing(cell)
}

func (l *listing) cells(line int) []string { return table.AppendCells(nil, l.lines[line], l.separator) }

// findRows returns the first and the last line of the rows. A damaged row at
// either end counts, so that it gets an error and does not pass for text.
func (l *listing) findRows(lo, hi int) (first, last int) {
	isRow := func(line int) bool {
		cells := l.cells(line)
		return !isComment(l.lines[line]) && l.holdsValue(cells) && (!l.numbered || data.MeansNumber(cells[0]))
	}
	for first = lo; first < hi-1 && !isRow(first); {
		first++
	}
	for last = hi - 1; last > first && !isRow(last); {
		last--
	}
	if !l.numbered && isNamesHeading(l.cells(first)[0]) && first < last && l.layout.Header == "" {
		first++
	} else if first-2 >= lo && l.liesUnderHeadings(first-1) {
		first--
	}
	if !l.numbered {
		for line := last + 1; line < hi; line++ {
			if !isComment(l.lines[line]) {
				last = line
			}
		}
		return first, last
	}
	width := len(l.cells(first))
	isDamaged := func(cells []string) bool {
		return len(cells) == width && !slices.Equal(cells, []string{"", "0"}) && // as pandas heads a series
			(data.MeansNumber(cells[0]) || (startsAsNumber(cells[0]) || l.isMissing(cells[0])) && l.holdsValue(cells))
	}
	for first > lo && isDamaged(l.cells(first-1)) {
		first--
	}
	for last+1 < hi && (isDamaged(l.cells(last+1)) || data.MeansNumber(l.cells(last + 1)[0])) {
		last++
	}
	return first, last
}

// liesUnderHeadings reports whether a line is where the first row belongs, and is no row of units.
func (l *listing) liesUnderHeadings(line int) bool {
	above, cells := l.cells(line-1), l.cells(line)
	if len(above) != len(cells) || above[0] == "" || l.holdsValue(above) {
		return false
	}
	if l.numbered {
		return isAxisHeading(above[0]) && l.holdsValue(cells)
	}
	return isNamesHeading(above[0]) && !unitCell.MatchString(cells[0]) && !isNamesHeading(cells[0])
}

func isBlank(line string) bool { return !startsAsNumber(line) && strings.Trim(line, " \t,;\"") == "" }

func (l *listing) noteSkipped(notes *[]string, what string, lo, hi int) {
	skipped := slices.DeleteFunc(slices.Clone(l.lines[lo:hi]), isBlank)
	if len(skipped) > 0 {
		*notes = append(*notes, fmt.Sprintf("%s: %d", what, len(skipped)))
	}
}

// cutRows cuts each line into cells, and checks that none lacks any.
func (l *listing) cutRows(first, last int) (err error) {
	var all []string
	l.rows, l.rowLines = make([][]string, 0, last+1-first), make([]int, 0, last+1-first)
	var isFilled []bool
	comments, widest := 0, 0
	for line := first; line <= last; line++ {
		if isBlank(l.lines[line]) {
			continue
		}
		if isComment(l.lines[line]) {
			comments++
			continue
		}
		start := len(all)
		all = table.AppendCells(all, l.lines[line], l.separator)
		for col, cell := range all[start:] {
			if cell == "" {
				continue
			}
			if col >= len(isFilled) {
				isFilled, widest = append(isFilled, make([]bool, col+1-len(isFilled))...), line
			}
			isFilled[col] = true
		}
		l.rows, l.rowLines = append(l.rows, all[start:]), append(l.rowLines, line)
		if cap(all)-len(all) < mostColumns {
			all = make([]string, 0, 4096)
		}
	}
	l.filled = slices.DeleteFunc(data.Indices(len(isFilled)), func(col int) bool { return !isFilled[col] })
	l.headings = make([]string, len(isFilled))
	if comments > 0 {
		l.doubts = append(l.doubts, fmt.Sprintf("lines left out among the values because they start with #: %d", comments))
	}
	for row, cells := range l.rows {
		if len(cells) >= len(isFilled) {
			continue
		}
		if l.rows[row] = slices.Concat(cells, make([]string, len(isFilled)-len(cells))); err == nil {
			err = fmt.Errorf("%s: line %d: %s has %d of the %d cells of line %d; correct either line and check that the file is whole, or give --header with the last line above the values",
				l.path, l.rowLines[row]+1, data.Quote(l.lines[l.rowLines[row]]), len(cells), len(isFilled), widest+1)
		}
	}
	return err
}

// findHeadings takes the nearest line above the rows, past any units, if it has a cell for each column.
func (l *listing) findHeadings(first int) {
	for line := first - 1; line >= 0 && l.layout.Header != data.None; line-- {
		cells := table.AppendCells(nil, strings.TrimLeft(l.lines[line], "# "), l.separator)
		if isBeginMark(l.lines[line]) || !slices.ContainsFunc(cells, func(cell string) bool { return !unitCell.MatchString(cell) }) {
			continue
		}
		words := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
		switch {
		case len(words) == len(l.filled): // Renishaw doubles the tabs between headings
			for i, col := range l.filled {
				l.headings[col] = strings.TrimLeft(words[i], "#")
			}
		case len(cells) == len(l.headings)-1 && !l.numbered: // R heads no row names
			copy(l.headings[1:], cells)
		case len(cells) >= len(l.headings) && l.separator != ' ':
			copy(l.headings, cells)
		}
		return
	}
}

// dialect says how the file is written.
func (l *listing) dialect() string {
	if l.encoding == "" {
		return "a workbook"
	}
	return table.Describe(l.encoding, l.separator, l.decimal)
}
