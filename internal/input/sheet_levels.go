package input

import (
	"slices"

	"example.org/sigspace/data"
)

// selectLevels returns the rows to read: those for which the conditions hold,
// and all that make their levels in the named columns whole. If the latter are
// more, kept lists the places of the former among them.
func selectLevels(sheet *data.Sheet, where, columns []string) (rows, kept []int, err error) {
	chosen, err := selectRows(sheet, where)
	if err != nil || len(where) == 0 || len(columns) == 0 {
		return chosen, nil, err
	}
	cols := make([]int, len(columns))
	for k, name := range columns {
		if cols[k], err = sheet.Column(name); err != nil {
			return nil, nil, err
		}
	}
	if rows = wholeLevels(sheet, chosen, cols); len(rows) == len(chosen) {
		return rows, nil, nil
	}
	for _, row := range chosen {
		at, _ := slices.BinarySearch(rows, row)
		kept = append(kept, at)
	}
	return rows, kept, nil
}

// wholeLevels adds the rows that share a level with one of rows, and then those
// that share one with them, since one step's results are the next one's input.
func wholeLevels(sheet *data.Sheet, rows, cols []int) []int {
	type level struct {
		col  int
		name string
	}
	levelOf := func(row, col int) level { return level{col, data.FoldName(sheet.Cell(row, col))} }
	members, taken := map[level][]int{}, make([]bool, len(sheet.Rows))
	for row := range sheet.Rows {
		for _, col := range cols {
			if l := levelOf(row, col); !data.IsMissing(sheet.Cell(row, col)) {
				members[l] = append(members[l], row)
			}
		}
	}
	var whole []int
	for queue := slices.Clone(rows); len(queue) > 0; queue = queue[1:] {
		if row := queue[0]; !taken[row] {
			taken[row], whole = true, append(whole, row)
			for _, col := range cols {
				l := levelOf(row, col)
				queue = append(queue, members[l]...)
				delete(members, l)
			}
		}
	}
	slices.Sort(whole)
	return whole
}

// leftOut counts those of all rows that the conditions do not keep, given the results of selectLevels.
func leftOut(all int, rows, kept []int) int {
	if kept != nil {
		return all - len(kept)
	}
	return all - len(rows)
}
