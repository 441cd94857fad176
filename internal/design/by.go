package design

import (
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/targets"
)

// readBy reads the column for whose levels scores are given, if one is named. The samples without
// a value make a last level. A measurement, or an id, is refused: its levels would have nothing to score.
func readBy(sheet *data.Sheet, column string) (by targets.Levels, err error) {
	if column == "" {
		return by, nil
	}
	col, err := sheet.Column(column)
	if err != nil {
		return by, err
	}
	var rows []int
	var cells []string
	for row := range sheet.Rows {
		if cell := sheet.Cell(row, col); !data.IsMissing(cell) {
			rows, cells = append(rows, row), append(cells, cell)
		}
	}
	names, of := data.LevelsBy(cells, LevelKey)
	switch many := len(names) > targets.AmbiguousValues; {
	case cells == nil:
		return by, sheet.ColumnError(column, "no sample has a value, after any averaging, so there are no levels to score; give --by another column")
	case many && 2*sheet.CountNumbers(column) > len(cells) && !numbersAreCategories(sheet.Pick(rows), column, len(names)):
		return by, sheet.ColumnError(column, "its %d different numbers look like a measurement, and --by needs levels; add a column of a few ranges, such as young and old, and name that", len(names))
	case many && 2*len(names) > len(cells):
		return by, sheet.ColumnError(column, "its %d levels have too few of the %d samples each to be scored; give --by a column such as site or sex", len(names), len(cells))
	}
	by = targets.Levels{Column: sheet.Columns[col], Names: append(names, ""), Of: slices.Repeat([]int{len(names)}, len(sheet.Rows))}
	for k, row := range rows {
		by.Of[row] = of[k]
	}
	return by, nil
}
