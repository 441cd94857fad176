package table

import (
	"bufio"
	"io"
	"math"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

// Writer writes CSV cell by cell. The first error is kept for Flush.
type Writer struct {
	out   *bufio.Writer
	inRow bool
}

// NewWriter returns a Writer that buffers its output until Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(w, 64<<10)} }

// Text adds cells to the row. One that a spreadsheet would run as a formula
// gets an apostrophe in front; one that is a number, such as -1, stays as it is.
func (w *Writer) Text(cells ...string) {
	for _, cell := range cells {
		w.separate()
		cell = Escape(cell)
		// Spreadsheets in some regions split at semicolons and tabs as well, and a row must not start as a comment does.
		if strings.ContainsAny(cell, "\",;\t\r\n") || isComment([]byte(cell)) {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		_, _ = w.out.WriteString(cell)
	}
}

// Escape returns a cell's text as a reader of the CSV finds it. Doing so again changes nothing.
func Escape(cell string) string {
	if isFormula(cell) {
		return "'" + cell
	}
	return cell
}

func isFormula(cell string) bool {
	cell = strings.TrimSpace(cell)
	if cell == "" || !strings.ContainsAny(cell[:1], "=+-@") {
		return false
	}
	value, ok := data.DecimalPoint.Parse(cell)
	return !ok || math.IsInf(value, 0)
}

// Number adds values to the row, each in the shortest form that reads back
// exactly. NaN is an empty cell.
func (w *Writer) Number(values ...float64) {
	for _, value := range values {
		w.separate()
		if math.IsNaN(value) {
			continue
		}
		format := byte('g')
		if size := math.Abs(value); size >= 1 && size < 1e15 {
			format = 'f' // 1000000, not 1e+06
		}
		_, _ = w.out.Write(strconv.AppendFloat(w.out.AvailableBuffer(), value, format, -1, 64))
	}
}

func (w *Writer) separate() {
	if w.inRow {
		_ = w.out.WriteByte(',')
	}
	w.inRow = true
}

// EndRow ends the row.
func (w *Writer) EndRow() {
	_ = w.out.WriteByte('\n')
	w.inRow = false
}

// Flush writes what is buffered, and returns the first error of any write.
func (w *Writer) Flush() error { return w.out.Flush() }
