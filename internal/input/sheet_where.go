package input

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.org/sigspace/data"
)

// condition is one --where: COL=a,b or COL!=a,b.
type condition struct {
	column  string
	negated bool
	values  string
}

func parseCondition(text string) (condition, error) {
	column, values, found := strings.Cut(text, "=")
	column, negated := strings.CutSuffix(column, "!")
	if !found || strings.TrimSpace(column) == "" {
		return condition{}, fmt.Errorf("--where %s: this is no condition; write COL=a,b or COL!=a", data.Quote(text))
	}
	return condition{column, negated, strings.TrimSpace(values)}, nil
}

// selectRows returns the rows of the sheet for which every condition holds.
func selectRows(sheet *data.Sheet, where []string) ([]int, error) {
	var rows []int
	if sheet != nil {
		rows = data.Indices(len(sheet.Rows))
	}
	for _, text := range where {
		c, err := parseCondition(text)
		if err != nil {
			return nil, err
		}
		holds, err := c.test(sheet, "--where")
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(row int) bool { return !holds[row] })
		if len(rows) == 0 {
			return nil, fmt.Errorf("%s: no row is left after --where %s; loosen the conditions", sheet.Path, data.Quote(text))
		}
	}
	if len(where) == 0 {
		return rows, nil
	}
	return rows, CheckCase(sheet, where...)
}

// ColumnOf returns the column of a condition such as COL=a, or "" if it is none.
func ColumnOf(text string) string {
	c, _ := parseCondition(text)
	return c.column
}

// Holds says for each row whether a condition, which some flag gave, holds.
func Holds(sheet *data.Sheet, flag, text string) ([]bool, error) {
	c, err := parseCondition(text)
	if err != nil {
		return nil, err
	}
	return c.test(sheet, flag)
}

// CheckCase reports a cell that the sound conditions do not name, but would if its letter case were ignored.
func CheckCase(sheet *data.Sheet, conditions ...string) error {
	named := map[int][]string{}
	for _, text := range conditions {
		c, _ := parseCondition(text)
		col, _ := sheet.Find(c.column)
		for _, value := range append(strings.Split(c.values, ","), c.values) {
			named[col] = append(named[col], norm.NFC.String(strings.TrimSpace(value)))
		}
	}
	for col, column := range sheet.Columns {
		for _, value := range named[col] {
			for _, cell := range distinct(sheetColumn(sheet, col)) {
				if strings.EqualFold(cell, value) && !slices.Contains(named[col], norm.NFC.String(cell)) {
					return sheet.ColumnError(column, "%s and %s differ only in letter case; spell them alike, or name both in the conditions", data.Quote(value), data.Quote(cell))
				}
			}
		}
	}
	return nil
}

func (c condition) test(sheet *data.Sheet, flag string) ([]bool, error) {
	col, err := sheet.Column(c.column)
	if err != nil {
		return nil, err
	}
	cells, present := sheetColumn(sheet, col), map[string]bool{}
	for _, cell := range cells {
		present[cell] = true
	}
	listed := map[string]bool{}
	for _, value := range c.split(cells) {
		if !present[value] {
			value = norm.NFC.String(value)
		}
		if value != "" && !present[value] {
			return nil, fmt.Errorf("%s: column %s: no row has the value %s; give %s some of %s",
				sheet.Path, data.Quote(sheet.Columns[col]), data.Quote(value), flag, data.List(distinct(cells)))
		}
		listed[value] = true
	}
	holds := make([]bool, len(sheet.Rows))
	for row, cell := range cells {
		holds[row] = (listed[cell] || listed[""] && data.IsMissing(cell)) != c.negated
	}
	return holds, nil
}

// split returns the condition's values, given the cells of its column.
func (c condition) split(cells []string) []string {
	if slices.Contains(cells, c.values) { // one value, which may have a comma in it
		return []string{c.values}
	}
	values := strings.Split(c.values, ",")
	for k, value := range values {
		values[k] = strings.TrimSpace(value)
	}
	return values
}

// ConditionOf returns the parts of a condition that is known to be sound. The sheet may be nil.
func ConditionOf(sheet *data.Sheet, text string) data.Condition {
	c, _ := parseCondition(text)
	var cells []string
	if sheet.Has(c.column) {
		col, _ := sheet.Find(c.column)
		cells = sheetColumn(sheet, col)
	}
	return data.Condition{Column: strings.TrimSpace(c.column), Negated: c.negated, Values: c.split(cells)}
}
