package report

import (
	"fmt"
	"io"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/format/table"
)

// column is one of a file or of a page's table. A file has its numbers, or else its text.
type column = figure.Column

func textColumn(name string, cell func(row int) string) column { return column{Name: name, Text: cell} }

func numberColumn(name string, cell func(row int) float64) column {
	return column{Name: name, Number: cell}
}

func countColumn(name string, cell func(row int) int) column {
	return numberColumn(name, func(row int) float64 { return float64(cell(row)) })
}

// positionColumns are x, y and z, given in millimetres and kept to a thousandth of one.
func positionColumns(cell func(row, axis int) float64) (columns []column) {
	for axis, name := range []string{"x", "y", "z"} {
		columns = append(columns, numberColumn(name, func(row int) float64 { return math.Round(1e3*cell(row, axis)) / 1e3 }))
	}
	return columns
}

// formatted has a page show a column's numbers with a verb of fmt.
func formatted(verb string, c column) column {
	c.Text = func(row int) string { return fmt.Sprintf(verb, c.Number(row)) }
	return c
}

func valueColumn(name string, classes bool, cell func(row int) data.Value) column {
	if classes {
		return textColumn(name, func(row int) string { return cell(row).Class })
	}
	return numberColumn(name, func(row int) float64 { return cell(row).Number })
}

func writeColumns(w io.Writer, rows int, columns []column) error {
	csv := table.NewWriter(w)
	for _, c := range columns {
		csv.Text(c.Name)
	}
	csv.EndRow()
	for row := range rows {
		for _, c := range columns {
			if c.Number != nil {
				csv.Number(c.Number(row))
			} else {
				csv.Text(c.Text(row))
			}
		}
		csv.EndRow()
	}
	return csv.Flush()
}
