package input

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/spectrum"
)

// order looks at the numbers in a column. It returns their share of its cells, the share of their steps
// that go against the others, and whether all are whole.
func (l *listing) order(col int) (numbers, backward float64, whole bool) {
	count, up, down, last, whole := 0, 0, 0, math.NaN(), true
	for _, cells := range l.rows {
		x, ok := data.ParseNumber(strings.Replace(cells[col], ",", ".", 1), false)
		if !ok {
			continue
		}
		if x > last {
			up++
		} else if x < last {
			down++
		}
		count, last, whole = count+1, x, whole && x == math.Trunc(x)
	}
	if 2*(up+down) < count-1 { // a few values that repeat are in no order
		return float64(count) / float64(len(l.rows)), 1, whole
	}
	return float64(count) / float64(len(l.rows)), float64(min(up, down)) / float64(max(1, up+down)), whole
}

// mostBackward is the share of an axis's steps that may be faulty before it is taken for something else.
const mostBackward = 0.05

// hasAxis tells positions from names, which may be numbers too, as Entrez ids are.
func (l *listing) hasAxis(names int) bool {
	if l.hasCounts() || names == 0 && !l.numbered {
		return false
	}
	if names == 0 && strings.ContainsAny(l.rows[len(l.rows)/2][0], ".,") { // no id has decimals
		return true
	}
	numbers, backward, whole := l.order(names)
	return numbers > 0.5 && (!whole || backward <= mostBackward || isAxisHeading(l.headings[names]))
}

// readAxis gives a reading its positions, and averages the values where one is repeated.
func (l *listing) readAxis(r *reading, rows []int, col int) error {
	x := make([]float64, len(rows))
	direction := 0
	for i, row := range rows {
		var ok bool
		if x[i], ok = l.decimal.Parse(r.names[i]); !ok || !data.Finite(x[i]) {
			return fmt.Errorf("%s: %s cannot be read as a position; write it plainly, as in 1234.5, or give --header with the last line above the points", l.place(row, col), data.Quote(r.names[i]))
		}
		step := cmp.Compare(x[i], x[max(0, i-1)])
		if direction = cmp.Or(direction, step); step*direction < 0 {
			return fmt.Errorf("%s: %g is out of order; the axis must rise or fall throughout, so give each spectrum its own file, --names with the column of the axis, or --header with the last line above the points", l.place(row, col), x[i])
		}
	}
	if r.axis, r.values = inOrder(x, r.values); len(r.axis) < max(2, len(x)/2) {
		return fmt.Errorf("%s: column %s has only %d positions for %d values; give each spectrum its own file, or --names with the column of the axis", l.path, data.Quote(l.label(col)), len(r.axis), len(x))
	}
	if repeats := len(x) - len(r.axis); repeats > 0 {
		r.doubts = append(r.doubts, fmt.Sprintf("points that repeat the position before, and were averaged with it: %d", repeats))
		if direction < 0 {
			slices.Reverse(r.axis)
			slices.Reverse(r.values)
		}
		r.names = spectrum.Axis(r.axis).Names()
	}
	if x = r.axis; len(x) > 2 && math.Abs(x[1]-x[0]) > 50*math.Abs(x[2]-x[1]) {
		r.doubts = append(r.doubts, fmt.Sprintf("the point at %g lies far from the next; if its line is a heading, give --header %d", x[0], l.rowLines[rows[0]]+1))
	}
	return nil
}
