package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// The corner that is shown of a table.
const cornerRows, cornerColumns, cornerCell = 4, 6, 18

// corner draws the top left of the table. With a layout, each row and column has its role.
func (s *survey) corner(l *layout) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	width := min(s.Width, cornerColumns)
	line := func(start string, cells []string) {
		fmt.Fprintf(w, "  %s\t%s\n", start, strings.Join(cells, "\t"))
	}
	if l != nil {
		roles := make([]string, width)
		for col := range roles {
			roles[col] = l.role(col, false)
		}
		line("\t", roles)
	}
	for row := max(0, s.body-cornerRows); row < min(s.Len(), s.body+cornerRows); row++ {
		start, cells := fmt.Sprint("line ", s.Line(row)), s.Cells(row, width)
		if l != nil {
			start += "\t" + l.role(row, true)
		}
		for col, cell := range cells {
			if runes := []rune(cell); len(runes) > cornerCell {
				cell = string(runes[:cornerCell/2]) + "…" + string(runes[len(runes)-cornerCell/2:])
			}
			quoted := strconv.Quote(cell) // a terminal would obey control characters
			cells[col] = quoted[1 : len(quoted)-1]
		}
		if width < s.Width {
			cells = append(cells, "…")
		}
		line(start, cells)
	}
	_ = w.Flush() // a builder cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}

// role says what a row or a column is.
func (l *layout) role(at int, isRow bool) string {
	isSamples := l.samples.isRows == isRow
	switch {
	case isRow && at == l.body-1:
		return "header"
	case !isRow && at == l.labelColumn && isSamples:
		return "names"
	case !isRow && at == l.labelColumn:
		return "ids"
	case isSamples && slices.Contains(l.samples.at, at):
		return "sample"
	case !isSamples && slices.Contains(l.fields.at, at):
		return "feature"
	case !isSamples && slices.Contains(l.lent, at):
		return "sheet"
	}
	return "left out"
}
