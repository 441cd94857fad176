package input

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/jcamp"
	"example.org/sigspace/internal/format/spectrum"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/progress"
)

var jcampExtensions = strings.Fields(".jdx .dx .jcm .jcamp")

// spectrumFile is what one file holds.
type spectrumFile struct {
	spectra []jcamp.Spectrum
	format  string
	doubts  []string
}

// holdsSpectra tells files that are each one sample from tables of many samples.
// Only one shape is in doubt: two columns of numbers, the first in order.
func holdsSpectra(ctx context.Context, spec Spec, sheet *data.Sheet) bool {
	if len(spec.Data) == 0 || slices.ContainsFunc(spec.Data, isJCAMP) {
		return true
	}
	if sheet != nil {
		// Tables that are to be joined have the sheet's ids within them, not as their names.
		named := slices.ContainsFunc(matchFiles(sheet, spec.Data), func(files []string) bool { return files != nil })
		return named && slices.ContainsFunc(spec.Data[:min(2, len(spec.Data))], func(path string) bool { return looksLikeSpectrum(ctx, path) })
	}
	if len(spec.Targets) > 0 || len(spec.Data) == 1 && spec.Like == nil {
		return false
	}
	if spec.Like != nil {
		if axis, ok := spectrum.ParseAxis(spec.Like.Names); !ok || len(axis) <= 2 {
			return false
		}
	}
	return looksLikeSpectrum(ctx, spec.Data[0])
}

func isJCAMP(path string) bool {
	if slices.Contains(jcampExtensions, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && jcamp.Recognise(firstBytes(path)) // looking into a pipe would use it up
}

// looksLikeSpectrum goes by shape and the first points alone, so that a spectrum with a bad cell gets a spectrum's error.
func looksLikeSpectrum(ctx context.Context, path string) bool {
	// A larger file is taken for a table, which then need not be opened twice.
	const maxBytes = 16 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes || ctx.Err() != nil {
		return false
	}
	t, err := table.Open(ctx, path, "")
	if err != nil {
		return false
	}
	defer t.Close()
	rows := pointRows(t)
	if len(rows) < 3 || !hasTwoCells(t, rows[len(rows)/2]) {
		return false
	}
	var start spectrum.Axis
	for _, row := range rows[:min(len(rows), 50)] {
		if cells := t.Peek(row); len(cells) > 0 && !math.IsNaN(cells[0]) {
			start = append(start, cells[0])
		}
	}
	heading, _ := t.Row(max(rows[0]-1, 0))
	return start.Disorder() < 0 && len(heading) > 0 && !isIDName(heading[0])
}

// pointRows leaves out the lines of text that instruments write above and below the points.
func pointRows(t *table.Table) []int {
	rows := data.Indices(t.Len())
	for len(rows) > 0 && isRemark(t, rows[0]) {
		rows = rows[1:]
	}
	for len(rows) > 0 && isRemark(t, rows[len(rows)-1]) {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// isRemark tells a line of text from a point, even one whose position is damaged.
func isRemark(t *table.Table, row int) bool {
	values := t.Peek(row)
	cells, _ := t.Row(row)
	switch {
	case len(values) == 0 || len(cells) == 0:
		return true
	case !math.IsNaN(values[0]):
		return false
	case len(values) < 2 || math.IsNaN(values[1]):
		return true
	case cells[0] == "":
		return row == 0 // pandas heads a series ",0"
	}
	first, _ := utf8.DecodeRuneInString(cells[0])
	return table.IsText(values[0]) && unicode.IsLetter(first) // a setting and its value
}

func hasTwoCells(t *table.Table, row int) bool {
	cells, err := t.Row(row)
	return err == nil && len(cells) >= 2 && strings.Join(cells[2:], "") == ""
}

func readSpectrumFile(ctx context.Context, path string) (*spectrumFile, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, inFile(path, err)
	}
	if !isJCAMP(path) {
		return readTwoColumns(ctx, path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	file, err := jcamp.Parse(ctx, content)
	if err != nil {
		return nil, inFile(path, err)
	}
	return &spectrumFile{spectra: file.Spectra, format: "JCAMP-DX", doubts: file.Notes}, nil
}

func readTwoColumns(ctx context.Context, path string) (*spectrumFile, error) {
	t, err := table.Open(ctx, path, "")
	if err != nil {
		return nil, err
	}
	defer t.Close()
	rows := pointRows(t)
	if len(rows) < 2 || t.Width < 2 {
		return nil, fmt.Errorf("%s: this is no spectrum; give two columns of numbers: the axis, then the values", path)
	}
	x, y, err := readPoints(ctx, t, rows)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		if !math.IsNaN(x[i]) && !table.IsFault(y[i]) {
			continue
		}
		cells, _ := t.Row(row)
		col := 0
		if !math.IsNaN(x[i]) {
			col = 1
		}
		return nil, fmt.Errorf("%s: line %d, column %d: %s cannot be read as a number; write it plainly, as in 1234.5", path, t.Line(row), col+1, data.Quote(cells[col]))
	}
	if at := spectrum.Axis(x).Disorder(); at >= 0 {
		return nil, fmt.Errorf("%s: line %d: %g repeats or is out of order; the first column must be the axis, rising or falling throughout", path, t.Line(rows[at]), x[at])
	}
	file := &spectrumFile{spectra: []jcamp.Spectrum{{X: x, Y: y}}, format: "two columns of text, " + t.Notes[0]}
	if last := rows[len(rows)-1]; last+1 < t.Len() {
		file.doubts = []string{fmt.Sprintf("line %d: left out the text below the points", t.Line(last+1))}
	}
	return file, nil
}

func readPoints(ctx context.Context, t *table.Table, rows []int) (x, y []float64, err error) {
	if t.Width == 2 {
		quiet := progress.With(ctx, func(string, int, int) {})
		columns, _, err := t.Numbers(quiet, table.Selection{Rows: rows, Columns: []int{0, 1}, Transpose: true})
		if err != nil {
			return nil, nil, err
		}
		return columns[0], columns[1], nil
	}
	for _, row := range rows { // under a heading of more words than there are columns
		if !hasTwoCells(t, row) {
			return nil, nil, fmt.Errorf("%s: line %d: a spectrum has two columns; keep only the axis and the values", t.Path, t.Line(row))
		}
		cells := t.Peek(row)
		x, y = append(x, cells[0]), append(y, cells[1])
	}
	return x, y, ctx.Err()
}
