package input

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

var countingName = regexp.MustCompile(`^(?:[VX]|Var)?([01])$`)

// onlyCount reports whether names are what pandas, R or MATLAB write where there are none: 0, 1, 2 or V1, V2, V3.
func onlyCount(names []string) bool {
	match := countingName.FindStringSubmatch(names[0])
	if match == nil {
		return false
	}
	prefix, first := strings.TrimSuffix(names[0], match[1]), int(match[1][0]-'0')
	for i, name := range names {
		if name != prefix+strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// nodeNames returns the names of a matrix's columns, which may be nil, and the row of each if the rows have another order.
func nodeNames(square *table.Square) (names []string, rowOf []int, err error) {
	rows, columns := square.RowNames, square.ColumnNames
	if columns == nil {
		return rows, nil, nil
	}
	if rows == nil || slices.Equal(rows, columns) {
		return columns, nil, nil
	}
	m := matchNames(columns, rows)
	_, repeats := repeatAt(columns)
	switch {
	case m.found == len(columns) && !repeats:
		return columns, m.at, nil
	case onlyCount(rows) && !onlyCount(columns):
		return columns, nil, nil
	case onlyCount(columns):
		return rows, nil, nil
	}
	for i := range rows {
		if !isColumnName(columns[i], rows[i]) {
			return nil, nil, fmt.Errorf("%s: node %d is called %s in the first column, but %s in the header; give the rows and the columns the same names",
				square.Path, i+1, data.Quote(rows[i]), data.Quote(columns[i]))
		}
	}
	return rows, nil, nil
}

// isColumnName reports whether a heading is a name as R or pandas rewrite it: with dots
// for punctuation, an X before a digit, and a count after one that repeats.
func isColumnName(heading, name string) bool {
	heading, name = spelling(heading), spelling(name)
	count, found := strings.CutPrefix(strings.TrimPrefix(heading, "x."), name+".")
	return heading == name || heading == "x."+name || found && data.MeansNumber(count)
}

// readNodeNames reads the table of --nodes for matrices of a size, which tells whether a first name such as Unknown is a node's.
func readNodeNames(ctx context.Context, path string, size int) ([]string, error) {
	t, err := readNameTable(ctx, path)
	if err != nil {
		return nil, err
	}
	col := max(0, t.nameColumn())
	if len(t.rows) == size+1 && backgroundName.MatchString(t.rows[0].cells[col]) {
		t.rows = t.rows[1:]
	}
	if len(t.rows) > data.MaxNodes {
		return nil, fmt.Errorf("%s: the table is past the limit of %d nodes; give one with a row for each node", path, data.MaxNodes)
	}
	names := make([]string, len(t.rows))
	for i, row := range t.rows {
		if names[i] = row.cells[col]; names[i] == "" {
			return nil, fmt.Errorf("%s: line %d: the node has no name; give it one", path, row.line)
		}
	}
	return names, inFile(path, t.checkRowOrder(col))
}

// checkRowOrder refuses a table whose rows stand for those of a matrix, if it numbers them in another order.
func (t nameTable) checkRowOrder(besides int) error {
	for col := range t.width() {
		if col == besides || !mostlyWhole(t.rows, col) || col > 0 && !slices.Contains(labelHeadings, t.heading(col)) {
			continue
		}
		previous := math.MinInt
		for _, row := range t.rows {
			number, _ := wholeNumber(row.cells[col])
			if number < previous {
				return fmt.Errorf("line %d: the numbers in %s do not ascend, so the nodes' order is in doubt; put the rows in the matrices' order, and remove that column if it has another", row.line, t.describe(col))
			}
			previous = number
		}
		break
	}
	return nil
}
