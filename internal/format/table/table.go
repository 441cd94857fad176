// Package table reads tables, in text or workbooks, as people save them, and writes CSV.
//
// Reading finds the encoding, the dialect and the rows, and skips titles,
// comments and empty rows. Cells stay in the file's bytes until they are asked
// for, as text or as numbers. What rows and columns mean is for the caller.
package table

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// Table is a rectangle of cells. Its header, if it has one, is row 0.
type Table struct {
	Path  string
	Width int
	// Decimal is the mark that the numbers in the first rows show.
	Decimal data.Decimal
	// ShortHeader is set if row 0 lacked its first cell, as R writes it. The
	// cell reads as empty.
	ShortHeader bool
	// Notes says how the file is written, and what was skipped.
	Notes []string
	// Assumptions says what the file left open, and the user should check.
	Assumptions []string
	// Part is the worksheet, if the file is a workbook. If none was asked for,
	// OtherParts lists the later ones that hold tables too.
	Part       string
	OtherParts []string
	GCT        *GCT // nil for any other file

	separator byte
	rows      []record
	release   func() error
}

func (t *Table) parse(ctx context.Context, content []byte) (err error) {
	if isGzip(content) {
		if content, err = inflate(ctx, content, maxInflated); err != nil {
			return err
		}
	}
	text, encoding, err := decode(content)
	if err != nil {
		return err
	}
	if encoding == "windows-1252" {
		t.Assumptions = []string{"the text is not UTF-8, and is read as Windows-1252; if names look wrong, save it as UTF-8"}
	}
	t.separator = findSeparator(text)
	if err := t.findRows(text); err != nil {
		return err
	}
	t.Decimal = findDecimal(head(t.rows), t.separator)
	t.Notes = slices.Insert(t.Notes, 0, t.describe(encoding))
	return nil
}

// findRows cuts text into records, and keeps those of the table.
func (t *Table) findRows(text []byte) error {
	if isPastLimit(text, t.separator, data.MaxFeatures) {
		return fmt.Errorf("the table has more rows or columns than the limit of %d features; leave some out", data.MaxFeatures)
	}
	var records []record
	err := splitRecords(text, t.separator, func(r record) bool {
		records = append(records, r)
		return true
	})
	if err != nil {
		return err
	}
	if len(records) > 0 && gctVersion.Match(records[0].text) {
		return t.frameGCT(string(gctVersion.FindSubmatch(records[0].text)[1]), records)
	}
	if err := t.frame(records); err != nil {
		return err
	}
	return t.refuseTotals()
}

// isPastLimit counts lines, and the cells of the first few, without spending memory on them.
func isPastLimit(text []byte, separator byte, features int) bool {
	most := features + 1000 // with room for labels and titles
	if len(text) <= most {
		return false
	}
	past := bytes.Count(text, []byte("\n")) > most
	for _, r := range splitHead(text, separator) {
		padded := separator == ' ' && bytes.Contains(r.text, []byte("  "))
		past = past || (!padded && bytes.Count(r.text, []byte{separator}) > most)
	}
	return past
}

// Len is the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Line is the line of the file on which a row starts, counted from 1.
func (t *Table) Line(row int) int { return t.rows[row].line }

func (t *Table) cells(row int) cells {
	return cells{rest: t.rows[row].text, separator: t.separator, lead: row == 0 && t.ShortHeader}
}

// Row returns the trimmed cells of a row: at most Width, and fewer if the row is short.
func (t *Table) Row(row int) ([]string, error) {
	var texts []string
	c := t.cells(row)
	for !c.done && len(texts) < t.Width {
		texts = append(texts, c.next().String())
	}
	return texts, t.refuseExtra(row, &c)
}

// Columns returns the trimmed cells of the listed columns, one slice per column.
func (t *Table) Columns(ctx context.Context, cols []int) ([][]string, error) {
	columns := make([][]string, len(cols))
	for i := range columns {
		columns[i] = make([]string, t.Len())
	}
	order := data.Indices(len(cols))
	slices.SortFunc(order, func(a, b int) int { return cols[a] - cols[b] })
	step := t.rowsPerJob()
	err := parallel.For(ctx, (t.Len()+step-1)/step, func(_, job int) error {
		for row := job * step; row < min(t.Len(), (job+1)*step); row++ {
			c, at := t.cells(row), -1
			var current cell
			for _, i := range order {
				for ; at < cols[i]; at++ {
					current = c.next()
				}
				columns[i][row] = current.String()
			}
		}
		return nil
	})
	return columns, err
}

// rowsPerJob cuts the table into jobs of about 256 kB.
func (t *Table) rowsPerJob() int { return max(1, (32<<10)/t.Width) }

// refuseExtra checks that what is left of a row after Width cells is empty.
func (t *Table) refuseExtra(row int, c *cells) error {
	for !c.done {
		if extra := c.next(); len(extra.text) > 0 {
			return fmt.Errorf("%s: line %d: %s lies past the table's %d columns; remove it, or quote any cell that holds the separator",
				t.Path, t.Line(row), data.Quote(extra.String()), t.Width)
		}
	}
	return nil
}

func (t *Table) errShort(row int) error {
	return fmt.Errorf("%s: line %d: the row has %d of the table's %d cells; complete or remove it, and check that the file was not cut short",
		t.Path, t.Line(row), shapeOf(t.rows[row], t.separator).cells, t.Width)
}
