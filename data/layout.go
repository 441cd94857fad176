package data

import (
	"cmp"
	"slices"
)

// The ways that samples can lie in a table.
const (
	InRows    = "rows"
	InColumns = "columns"
)

// None is a layout's Header or Names to say that the table has none.
const None = "none"

// Layout says how to read a data table. What is left empty is inferred where the table,
// the sheet or the model settles it, and is an error otherwise.
type Layout struct {
	SamplesIn string `json:"samples_in,omitempty"` // InRows or InColumns
	// Header is the line that names the columns, counting from 1, or None.
	Header string `json:"header,omitempty"`
	// Names is the column that names the rows, by its heading or its number, or None.
	Names string `json:"names,omitempty"`
	// Values is the column, by its heading or its number, that holds the values in a file of one sample.
	Values  string   `json:"values,omitempty"`
	Exclude []string `json:"exclude,omitempty"` // rows and columns to leave out, by name; * stands for any text
	Missing []string `json:"missing,omitempty"` // further words for a missing value
}

// Or fills in what l leaves empty from another layout, and joins their lists.
func (l Layout) Or(other Layout) Layout {
	join := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Layout{
		SamplesIn: cmp.Or(l.SamplesIn, other.SamplesIn), Header: cmp.Or(l.Header, other.Header),
		Names: cmp.Or(l.Names, other.Names), Values: cmp.Or(l.Values, other.Values),
		Exclude: join(l.Exclude, other.Exclude), Missing: join(l.Missing, other.Missing),
	}
}
