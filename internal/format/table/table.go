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
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/gunzip"
	"example.org/sigspace/internal/parallel"
)

// Options say what a file cannot show of itself.
type Options struct {
	// Header is the line of row 0, or NoHeader. If it is 0, titles are told from the table by their shape.
	Header  int
	Missing []string // further words and numbers for a missing value
}

// NoHeader is the option Header that says that row 0 is data.
const NoHeader = -1

// Table is a rectangle of cells. Its header, if it has one, is row 0.
type Table struct {
	Options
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

	square    *Square // that the table is, if one was asked for
	separator byte
	rows      []record
	release   func() error
	padding   int      // the cells of row 0, empty ones included
	beside    sync.Map // by line, the first cell past Width of each row that was read
}

func (t *Table) parse(ctx context.Context, content []byte) (err error) {
	if gunzip.IsPacked(content) {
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
	below := text // a preamble may have another separator
	for line := 1; line < t.Header && bytes.IndexByte(below, '\n') >= 0; line++ {
		_, below, _ = bytes.Cut(below, []byte("\n"))
	}
	if t.square != nil { // of which a study has thousands, so that a long look would take most of the time
		below = firstLines(below)
	}
	t.separator = findSeparator(below)
	if err := t.findRows(text); err != nil {
		return err
	}
	shown := head(t.rows)
	if t.square != nil {
		shown = spreadOut(t.rows)
	}
	t.Decimal = findDecimal(shown, t.separator)
	t.Notes = slices.Insert(t.Notes, 0, Describe(encoding, t.separator, t.Decimal))
	return nil
}

// findRows cuts text into records, and keeps those of the table.
func (t *Table) findRows(text []byte) error {
	if t.square != nil {
		return t.square.frame(text)
	}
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
	return t.frame(records)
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
	texts := make([]string, 0, min(t.Width, len(t.rows[row].text)+1))
	c := t.cells(row)
	for !c.done && len(texts) < t.Width {
		texts = append(texts, c.next().String())
	}
	return texts, t.refuseExtra(row, &c)
}

// Cells returns the first n cells of a row, which are empty past its end.
func (t *Table) Cells(row, n int) []string {
	texts, c := make([]string, n), t.cells(row)
	for col := range texts {
		texts[col] = c.next().String()
	}
	return texts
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

// refuseExtra looks at what is left of a row after Width cells. A cell there is a note
// beside the table, unless a separator within a cell may have pushed it out.
func (t *Table) refuseExtra(row int, c *cells) error {
	for apart := t.Part != ""; !c.done; apart = true {
		extra := c.next()
		if len(extra.text) == 0 {
			continue
		}
		if !apart && shapeOf(t.rows[row], t.separator).cells > t.padding {
			return fmt.Errorf("%s: line %d: %s lies past the table's %d columns; remove it, or quote any cell that holds the separator",
				t.Path, t.Line(row), data.Quote(extra.String()), t.Width)
		}
		t.beside.Store(t.Line(row), extra.String())
		break
	}
	return nil
}

// Omissions lists the Assumptions, and the cells beside the rows that have been read.
func (t *Table) Omissions() []string {
	var cells []string
	for _, r := range t.rows {
		if text, ok := t.beside.Load(r.line); ok {
			cells = append(cells, fmt.Sprintf("%s (line %d)", text, r.line))
		}
	}
	if cells == nil {
		return t.Assumptions
	}
	return append(slices.Clip(t.Assumptions), "cells left out because they lie beside the table: "+data.List(cells))
}

func (t *Table) errShort(row int) error {
	return fmt.Errorf("%s: line %d: the row has %d of the table's %d cells; complete or remove it, and check that the file was not cut short",
		t.Path, t.Line(row), shapeOf(t.rows[row], t.separator).cells, t.Width)
}

// Spaced reports whether the cells are separated by spaces, which may also lie within names.
func (t *Table) Spaced() bool { return t.separator == ' ' }
