package table

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// rawValues keeps numbers from being rounded as they are displayed.
var rawValues = excelize.Options{RawCellValue: true}

var errLargeWorksheet = fmt.Errorf("its cells span more than the limit of %d GB; clear stray cells far from the table, or save it as CSV", maxUnzipped>>30)

// worksheetText writes a worksheet with tabs, a line per row, and lists the dates in it.
func worksheetText(ctx context.Context, book *excelize.File, name string) (text []byte, dates []string, err error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	// A date is stored as a count of days, so only a second, formatted reading tells it from a number.
	shown, err := book.Rows(name)
	if err != nil {
		return nil, nil, err
	}
	defer shown.Close()
	hasDates := keepDateFormats(book)
	var page page
	for rows.Next() {
		cells, err := rows.Columns(rawValues)
		if err == nil && hasDates && shown.Next() {
			var texts []string
			texts, err = shown.Columns()
			dates = append(dates, showDates(cells, texts)...)
		}
		if err := cmp.Or(err, ctx.Err(), page.add(cells)); err != nil {
			return nil, nil, err
		}
	}
	return page.text(), dates, rows.Error()
}

// showDates puts the dates among a row's displayed texts into its cells, and returns them.
func showDates(cells, texts []string) (dates []string) {
	for i, text := range texts[:min(len(texts), len(cells))] {
		if text == cells[i] || text == "TRUE" || text == "FALSE" {
			continue
		}
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			cells[i], dates = text, append(dates, text)
		}
	}
	return dates
}

// formatLiterals are the parts of a number format that say nothing of its kind.
var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// keepDateFormats removes all number formats but those of dates, and reports whether any is left.
func keepDateFormats(book *excelize.File) (found bool) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return false
	}
	isDate := map[int]bool{14: true, 15: true, 16: true, 17: true, 22: true} // the built-in ones
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			isDate[format.NumFmtID] = strings.ContainsAny(formatLiterals.ReplaceAllString(format.FormatCode, ""), "dDyY")
		}
	}
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID != nil && isDate[*style.NumFmtID] {
			found = true
		} else {
			book.Styles.CellXfs.Xf[i].NumFmtID = new(0)
		}
	}
	return found
}

// page gathers rows of any length, to write them as a rectangle.
type page struct {
	lines       [][]byte
	widths      []int
	left, right int // the columns in use
	filled      int // rows
}

func (p *page) add(cells []string) error {
	var line []byte
	if first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" }); first >= 0 {
		if p.filled++; p.filled == 1 || first < p.left {
			p.left = first
		}
		if p.right = max(p.right, len(cells)); p.filled*p.right > maxUnzipped/8 {
			return errLargeWorksheet
		}
		for _, cell := range cells {
			line = append(appendCell(line, cell), '\t')
		}
	}
	p.lines, p.widths = append(p.lines, line), append(p.widths, len(cells))
	return nil
}

func (p *page) text() []byte {
	var text bytes.Buffer
	for i, line := range p.lines {
		if line != nil {
			text.Write(line[p.left : len(line)-1])
			text.WriteString(strings.Repeat("\t", p.right-p.widths[i]))
		}
		text.WriteByte('\n')
	}
	return text.Bytes()
}

var cellEscapes = strings.NewReplacer(`"`, `""`, "\r\n", " ", "\n", " ", "\r", " ")

func appendCell(line []byte, cell string) []byte {
	if len(cell) > 16 && strings.Contains(cell, ".") { // Excel stores 0.07 as 7.0000000000000007E-2, and it may be a name
		if value, err := strconv.ParseFloat(cell, 64); err == nil {
			return strconv.AppendFloat(line, value, 'f', -1, 64)
		}
	}
	if strings.ContainsAny(cell, "\"\t\r\n") {
		cell = `"` + cellEscapes.Replace(cell) + `"`
	}
	return append(line, cell...)
}
