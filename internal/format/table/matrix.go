package table

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// Selection picks the cells of a table that make a matrix.
type Selection struct {
	Rows, Columns []int // in any order, without repeats
	Transpose     bool  // each of Columns becomes a row of the matrix
}

// Numbers reads the selected cells on all cores, as the stage "Reading". A cell
// that is not a number is NaN; faults reports whether [IsFault] holds for any.
func (t *Table) Numbers(ctx context.Context, s Selection) (matrix data.Rows[float64], faults bool, err error) {
	for _, row := range s.Rows {
		if len(t.rows[row].text) < t.Width-2 { // before memory is spent on cells that are not there
			return nil, false, t.errShort(row)
		}
	}
	height, width, rowStep, columnStep := len(s.Rows), len(s.Columns), len(s.Columns), 1
	if s.Transpose {
		height, width, rowStep, columnStep = width, height, 1, height
	}
	values, err := memory.Wide[float64](ctx, height, width)
	if err != nil {
		return nil, false, err
	}
	offsets := slices.Repeat([]int{-1}, t.Width)
	for i, col := range s.Columns {
		offsets[col] = i * columnStep
	}

	var anyFault atomic.Bool
	step := t.rowsPerJob()
	if s.Transpose {
		step = max(step, 16) // keep workers out of each other's cache lines
	}
	advance := progress.Start(ctx, "Reading", len(s.Rows))
	err = parallel.For(ctx, (len(s.Rows)+step-1)/step, func(_, job int) error {
		lo, hi := job*step, min(len(s.Rows), (job+1)*step)
		for i := lo; i < hi; i++ {
			fault, err := t.readRow(s.Rows[i], values[i*rowStep:], offsets)
			if err != nil {
				return err
			}
			if fault {
				anyFault.Store(true)
			}
		}
		advance(hi - lo)
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	matrix = memory.Cut(values, height, width)
	t.blankCodes(matrix)
	return matrix, anyFault.Load(), nil
}

// IsMissing reports whether a cell is one of the words that the options call missing.
func (o Options) IsMissing(cell string) bool {
	return slices.ContainsFunc(o.Missing, func(word string) bool { return strings.EqualFold(strings.TrimSpace(word), cell) })
}

func (t *Table) value(c cell) float64 {
	value := c.value(t.Decimal)
	if IsFault(value) && t.Missing != nil && t.IsMissing(c.String()) {
		return math.NaN()
	}
	return value
}

// blankCodes turns the numbers that stand for a missing value, such as -999, into NaN.
func (t *Table) blankCodes(matrix data.Rows[float64]) {
	for _, word := range t.Missing {
		if code, ok := data.ParseNumber(word, false); ok {
			parallel.Each(len(matrix), func(_, i int) {
				for j, value := range matrix[i] {
					if value == code {
						matrix[i][j] = math.NaN()
					}
				}
			})
		}
	}
}

// readRow stores each cell of a row in dst at its column's offset, unless that is negative.
func (t *Table) readRow(row int, dst []float64, offsets []int) (fault bool, err error) {
	c := t.cells(row)
	mark := fastMark(t.Decimal)
	if mark == t.separator {
		mark = noMark
	}
	for col := 0; col < len(offsets); col++ {
		if !c.lead {
			var n int
			n, c.rest = readPlain(c.rest, dst, offsets[col:], mark, t.separator)
			if col += n; col == len(offsets) {
				break
			}
		}
		if c.done || (t.separator == ' ' && len(skipSpaces(c.rest)) == 0) {
			return false, t.errShort(row)
		}
		if next := c.next(); offsets[col] >= 0 {
			value := t.value(next)
			dst[offsets[col]] = value
			fault = fault || IsFault(value)
		}
	}
	return fault, t.refuseExtra(row, &c)
}

// readPlain is the fast path of readRow: it takes cells for as long as each is a
// bare number with a separator after it, and returns their count and the rest.
func readPlain(text []byte, dst []float64, offsets []int, mark, separator byte) (int, []byte) {
	for i, offset := range offsets {
		value, n := scanNumber(text, mark)
		if n == 0 || n >= len(text) || text[n] != separator {
			return i, text
		}
		if offset >= 0 {
			dst[offset] = value
		}
		text = text[n+1:]
	}
	return len(offsets), text
}

// Peek reads one row as numbers, to judge a table's layout by. It forgives a
// row of the wrong length, which Numbers does not.
func (t *Table) Peek(row int) []float64 { return t.peek(row, t.Width) }

// PeekStart is Peek for as many cells as tell what kind of row it is.
func (t *Table) PeekStart(row int) []float64 { return t.peek(row, min(t.Width, 2000)) }

func (t *Table) peek(row, n int) []float64 {
	values := make([]float64, n)
	c := t.cells(row)
	for col := range values {
		values[col] = t.value(c.next())
	}
	return values
}
