package figure

import (
	"cmp"
	"html/template"
	"slices"
)

// Table is rows that the reader can search, sort and save. They travel as packed
// data, and are drawn a page at a time, so there may be tens of thousands.
type Table struct {
	Rows     int
	Columns  []Column
	PerPage  int    // 25 if it is 0
	MarkedAs string // what the marked rows are, such as "significant"
	Chooser  string // labels the menu of the columns' parts
}

// Column has text, numbers, or numbers with the text that shows them.
type Column struct {
	Name   string
	Text   func(row int) string
	Number func(row int) float64 // NaN is an empty cell
	Upper  func(row int) float64 // makes an interval from Number, which is saved as two columns
	Marks  func(row int) bool    // a row is marked if any column in view marks it
	Part   string                // the reader can hide the columns of all other parts
	Rising bool                  // the least numbers are of most interest
}

// RowsThatFit is the most rows that a table of so many columns should have, for its page to stay within about 10 MB.
func RowsThatFit(columns int) int { return max(200, 1_000_000/max(10, columns)) }

// RankColumn numbers the rows from 1.
func RankColumn() Column {
	return Column{Name: "Rank", Number: func(row int) float64 { return float64(row + 1) }, Rising: true}
}

// packedColumn is what table.js reads. The numbers of all columns are packed apart, in their order.
type packedColumn struct {
	Name     string   `json:"name"`
	Text     []string `json:"text,omitempty"`
	Numeric  bool     `json:"numeric"`
	Interval bool     `json:"interval"`
	Marks    []int    `json:"marks,omitzero"`
	Part     string   `json:"part"`
	Rising   bool     `json:"rising"`
}

func (t Table) pack() (columns []packedColumn, numbers []float64) {
	for _, c := range t.Columns {
		packed := packedColumn{Name: c.Name, Numeric: c.Number != nil, Interval: c.Upper != nil, Part: c.Part, Rising: c.Rising}
		if c.Marks != nil {
			packed.Marks = []int{}
		}
		for row := range t.Rows {
			if c.Text != nil {
				packed.Text = append(packed.Text, c.Text(row))
			}
			if c.marks(row) {
				packed.Marks = append(packed.Marks, row)
			}
		}
		for _, number := range []func(int) float64{c.Number, c.Upper} {
			for row := 0; number != nil && row < t.Rows; row++ {
				numbers = append(numbers, number(row))
			}
		}
		columns = append(columns, packed)
	}
	return columns, numbers
}

func (c Column) marks(row int) bool { return c.Marks != nil && c.Marks(row) }

// markup has the first page drawn, for readers whose viewer runs no scripts.
func (t Table) markup(bool) template.HTML {
	var d drawing
	columns, numbers := t.pack()
	perPage := cmp.Or(t.PerPage, 25)
	d.add(`<div class="table" data-rows="%d" data-per-page="%d" data-marked-as="%s" data-chooser="%s" data-columns="%s" data-numbers="%s">`,
		t.Rows, perPage, t.MarkedAs, t.Chooser, packJSON(columns), packNumbers(numbers))
	d.add(`<div class="scroll"><table><thead><tr>`)
	for _, c := range t.Columns {
		d.add(`<th class="%s">%s</th>`, c.class(), c.Name)
	}
	d.add(`</tr></thead><tbody>`)
	for row := range min(t.Rows, perPage) {
		marked := slices.ContainsFunc(t.Columns, func(c Column) bool { return c.marks(row) })
		d.add(`<tr class="%s">`, map[bool]string{true: "marked"}[marked])
		for _, c := range t.Columns {
			d.add(`<td class="%s">%s</td>`, c.class(), c.shown(row))
		}
		d.add(`</tr>`)
	}
	d.add(`</tbody></table></div>`)
	if t.Rows > perPage {
		d.add(`<noscript class="quiet">These are the first %d rows. The others need scripts to be allowed.</noscript>`, perPage)
	}
	d.add(`</div>`)
	return d.done()
}

func (c Column) class() string {
	if c.Number != nil {
		return "number"
	}
	return ""
}

func (c Column) shown(row int) string {
	if c.Text != nil {
		return c.Text(row)
	}
	return Number(c.Number(row))
}
