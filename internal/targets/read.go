package targets

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
)

// AmbiguousValues is the most whole numbers that could be classes as well as continuous.
const AmbiguousValues = 10

var readers = map[data.Task]func(sheet *data.Sheet, column string, cells []string) (Target, error){data.Classify: readClasses, data.Regress: readContinuous}

// Read reads the named columns: one of classes, or any number of continuous ones.
func Read(sheet *data.Sheet, columns []string, task data.Task) (all Target, err error) {
	if len(columns) == 1 {
		return readColumn(sheet, columns[0], task)
	}
	var values []*data.Matrix
	for _, column := range columns {
		one, err := readColumn(sheet, column, cmp.Or(task, data.Regress))
		if err != nil {
			return all, fmt.Errorf("%w (several targets must all be continuous)", err)
		}
		if one.Values == nil || slices.Contains(all.Names, one.Names[0]) {
			return all, sheet.ColumnError(column, "several targets must be different and continuous; fit each column of classes by itself")
		}
		all.Names, values = append(all.Names, one.Names[0]), append(values, one.Values.Transposed())
	}
	all.Values = linalg.Stack(values...).Transposed()
	return all, nil
}

func readColumn(sheet *data.Sheet, column string, task data.Task) (target Target, err error) {
	cells, err := sheet.Text(column)
	if err == nil && task == "" {
		task, err = inferTask(sheet, column, cells)
	}
	if err != nil {
		return target, err
	}
	target, err = readers[task](sheet, column, cells)
	col, _ := sheet.Find(column)
	target.Names = []string{sheet.Columns[col]}
	return target, err
}

func inferTask(sheet *data.Sheet, column string, cells []string) (data.Task, error) {
	// Mostly numbers means numbers: a typo must not turn a continuous target into classes.
	if 2*sheet.CountNumbers(column) <= len(cells) {
		if a, b, found := differInCase(cells); found {
			return "", sheet.ColumnError(column, "%s and %s differ only in case or spacing; spell them alike or, if they are two classes, give --task classify", data.Quote(a), data.Quote(b))
		}
		return data.Classify, nil
	}
	values, err := sheet.Numbers(column)
	if err != nil {
		return "", fmt.Errorf("%w, or give --task classify if the column holds classes", err)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	whole := !slices.ContainsFunc(distinct, func(v float64) bool { return v != math.Trunc(v) })
	if whole && len(distinct) > 1 && len(distinct) <= AmbiguousValues {
		return "", sheet.ColumnError(column, "its %d whole numbers could be classes or a continuous target; give --task classify or --task regress", len(distinct))
	}
	return data.Regress, nil
}

func differInCase(cells []string) (a, b string, found bool) {
	spelling := map[string]string{}
	for _, cell := range cells {
		if other, seen := spelling[data.FoldName(cell)]; seen && other != cell {
			return other, cell, true
		}
		spelling[data.FoldName(cell)] = cell
	}
	return "", "", false
}
