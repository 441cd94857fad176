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
	"time"

	"github.com/xuri/excelize/v2"
	"gonum.org/v1/gonum/floats/scalar"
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
	// Only a second, formatted reading tells a date from a count of days, and a number from text that looks like one.
	shown, err := book.Rows(name)
	if err != nil {
		return nil, nil, err
	}
	defer shown.Close()
	hasDates := keepDateFormats(book)
	from1904 := book.WorkBook.WorkbookPr != nil && book.WorkBook.WorkbookPr.Date1904
	var page page
	behind := 0 // rows that the second reading has yet to pass
	for rows.Next() {
		cells, err := rows.Columns(rawValues)
		if behind++; err == nil && (hasDates || slices.ContainsFunc(cells, isLongDecimal)) {
			for ; behind > 0; behind-- {
				shown.Next()
			}
			var texts []string
			texts, err = shown.Columns()
			dates = append(dates, restate(cells, texts, from1904)...)
		}
		if err := cmp.Or(err, ctx.Err(), page.add(cells)); err != nil {
			return nil, nil, err
		}
	}
	return page.text(), dates, rows.Error()
}

// isLongDecimal finds a number such as 0.07, which Excel stores as 7.0000000000000007E-2, and which may be a name.
func isLongDecimal(cell string) bool { return len(cell) > 16 && strings.Contains(cell, ".") }

// restate rewrites a row's dates and long decimals, given its displayed texts, and returns the dates.
// Text is displayed as it is stored, and so stays as typed.
func restate(cells, texts []string, from1904 bool) (dates []string) {
	const displayed = 1e-13 // a number is shown with 15 digits
	for i, text := range texts[:min(len(texts), len(cells))] {
		if text == cells[i] || text == "TRUE" || text == "FALSE" {
			continue
		}
		stored, storedErr := strconv.ParseFloat(cells[i], 64)
		switch number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); {
		case err != nil: // a date in words, or with several separators
		case storedErr != nil: // a date that is stored as ISO 8601
			text = cells[i]
		case scalar.EqualWithinRel(number, stored, displayed):
			if isLongDecimal(cells[i]) {
				cells[i] = strconv.FormatFloat(stored, 'f', -1, 64)
			}
			continue
		default: // a date shown as 1.5 or 20240501 would pass for a number
			day, _ := excelize.ExcelDateToTime(stored, from1904) // fails below 0, where nothing is shown as a date
			text = strings.TrimSuffix(day.Format(time.DateTime), " 00:00:00")
		}
		cells[i], dates = text, append(dates, text)
	}
	return dates
}

var (
	// formatLiterals are the parts of a number format that say nothing of its kind.
	formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	dateCodes      = regexp.MustCompile(`(?i)[dy]|mmm`)
)

// builtInDates lists the built-in formats of dates under the one that shows them. How the
// East Asian and Thai ones look depends on the reader's language, so each takes a Western one.
var builtInDates = map[int][]int{
	14: {14},
	15: {15, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 74, 81},
	16: {16},
	17: {17},
	21: {32, 33},
	22: {22, 34, 35, 55, 56, 77}, // a date in some languages, and a time in others
}

// keepDateFormats removes all number formats but those of dates, and reports whether any is left.
func keepDateFormats(book *excelize.File) (found bool) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return false
	}
	const none = -1 // even General, which is 0, would round
	kept := map[int]int{}
	for shown, ids := range builtInDates {
		for _, id := range ids {
			kept[id] = shown
		}
	}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			delete(kept, format.NumFmtID)
			if dateCodes.MatchString(formatLiterals.ReplaceAllString(format.FormatCode, "")) {
				kept[format.NumFmtID] = format.NumFmtID
			}
		}
	}
	for i, style := range book.Styles.CellXfs.Xf {
		shown := none
		if style.NumFmtID != nil {
			shown = cmp.Or(kept[*style.NumFmtID], none)
		}
		book.Styles.CellXfs.Xf[i].NumFmtID, found = &shown, found || shown != none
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
	if strings.ContainsAny(cell, "\"\t\r\n") {
		cell = `"` + cellEscapes.Replace(cell) + `"`
	}
	return append(line, cell...)
}
