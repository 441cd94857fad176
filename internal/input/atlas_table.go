package input

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// The limits of a table of names.
const (
	maxNameBytes   = 16 << 20
	maxNameColumns = 256 // further ones are not looked at
	maxNameCells   = 4 << 20
)

// nameTable is a rectangle of cells that names an atlas's labels.
type nameTable struct {
	header []string // nil if there is none
	rows   []nameRow
}

type nameRow struct {
	line  int
	cells []string
}

func (t nameTable) width() int {
	if len(t.rows) == 0 {
		return 0
	}
	return len(t.rows[0].cells)
}

func (t nameTable) heading(col int) string {
	if t.header == nil {
		return ""
	}
	return plainHeading(t.header[col])
}

func wholeNumber(cell string) (int, bool) {
	value, ok := data.ParseNumber(cell, false)
	return int(value), ok && value == math.Round(value) && math.Abs(value) <= 1<<53
}

func mostlyWhole(rows []nameRow, col int) bool {
	whole := 0
	for _, row := range rows {
		if _, ok := wholeNumber(row.cells[col]); ok {
			whole++
		}
	}
	return 2*whole > len(rows)
}

// readNameTable reads columns where a heading or a column of numbers shows that there are some.
// Elsewhere commas and spaces may lie within names, so it goes by lines.
func readNameTable(ctx context.Context, name string) (nameTable, error) {
	path, part := table.SplitPart(name)
	if endsIn(path, ".xml") {
		return nameTable{}, fmt.Errorf("%s: sigspace does not read names from XML, whose index is the label in some atlases and one less in others, such as FSL's probabilistic ones; %s", path, nameTableLayout)
	}
	if kind, err := kindOfFile(path); err != nil {
		return nameTable{}, err
	} else if kind != data.Table {
		return nameTable{}, fmt.Errorf("%s: this is %s; %s", path, kindName(kind), nameTableLayout)
	}
	var lines []string
	var err error
	if part == "" {
		if lines, err = table.LinesWithin(ctx, path, maxNameBytes); err != nil {
			return nameTable{}, namingFile(path, err)
		}
	}
	file, err := table.Open(ctx, path, part)
	if err != nil {
		return nameTable{}, namingFile(path, err)
	}
	defer file.Close()
	width := min(file.Width, maxNameColumns)
	if file.Len()*width > maxNameCells {
		return nameTable{}, fmt.Errorf("%s: the table is past the limit of %d cells; %s", path, maxNameCells, nameTableLayout)
	}
	rows := make([]nameRow, file.Len())
	for i := range rows {
		rows[i] = nameRow{file.Line(i), file.Cells(i, width)}
	}
	t := withHeader(rows)
	hasColumns := width > 1 && (t.labelColumns() != nil || t.header != nil && t.header[1] != "")
	if file.Part == "" && (file.Spaced() || !hasColumns) {
		return splitNameLines(lines), nil
	}
	for row := 0; row < file.Len() && err == nil; row++ {
		_, err = file.Row(row) // which refuses a name that a separator has cut in two
	}
	return t, err
}

// withHeader takes the first row for a header if it has a known heading, or text above whole numbers.
func withHeader(rows []nameRow) nameTable {
	if len(rows) < 2 {
		return nameTable{rows: rows}
	}
	first := rows[0].cells
	isHeader := len(first) == 1 && (first[0] == "x" || first[0] == "0") // as R and pandas head a list
	for col, cell := range first {
		if mostlyWhole(rows[1:], col) {
			isHeader = !data.MeansNumber(cell)
			break
		}
		isHeader = isHeader || slices.Contains(nameHeadings, plainHeading(cell))
	}
	if isHeader {
		return nameTable{first, rows[1:]}
	}
	return nameTable{rows: rows}
}

// splitNameLines reads a lookup table, such as FreeSurfer's, AAL's or ITK-SNAP's, in which a
// name of any number of words stands between columns of numbers. A list of names is one with no such columns.
func splitNameLines(lines []string) nameTable {
	var rows []nameRow
	var leading, trailing []int
	for i, line := range lines {
		if line = strings.Trim(line, " \t,;"); line == "" || line[0] == '#' || strings.HasPrefix(line, "```") {
			continue
		}
		fields := strings.Fields(line)
		before := countNumbers(slices.All(fields))
		rows, leading = append(rows, nameRow{i + 1, fields}), append(leading, before)
		trailing = append(trailing, countNumbers(slices.Backward(fields[before:])))
	}
	if rows == nil {
		return nameTable{}
	}
	usual := func(counts []int) int {
		return min(slices.Sorted(slices.Values(counts))[len(counts)/2], maxLookupColumns)
	}
	before, after := usual(leading), usual(trailing)
	split := func(after int) (split []nameRow, names []string) {
		for i, row := range rows {
			start, end := min(before, leading[i]), len(row.cells)-min(after, trailing[i])
			cells := make([]string, before+1+after)
			cells[before] = table.AppendCells(nil, strings.Join(row.cells[start:end], " "), '\t')[0] // without its quotes
			copy(cells, row.cells[:start])
			copy(cells[before+1:], row.cells[end:])
			split, names = append(split, nameRow{row.line, cells}), append(names, cells[before])
		}
		return split, names
	}
	cut, names := split(after)
	if after == 1 && len(distinct(names)) < len(names) { // the number ends the name, as in Area 17
		cut, _ = split(0)
	}
	if len(cut[0].cells) > 1 {
		return nameTable{rows: cut}
	}
	isHeading := func(row nameRow) bool { return slices.Contains(nameHeadings, plainHeading(row.cells[0])) }
	titles := max(0, slices.IndexFunc(cut[:min(len(cut), mostTitles+1)], isHeading))
	return withHeader(cut[titles:])
}

const (
	maxLookupColumns = 8 // of numbers, on either side of a name
	mostTitles       = 5 // lines above the heading of a list
)

// countNumbers counts the fields up to the first that is no number.
func countNumbers(fields iter.Seq2[int, string]) (count int) {
	for _, field := range fields {
		if _, ok := data.ParseNumber(field, false); !ok {
			break
		}
		count++
	}
	return count
}
