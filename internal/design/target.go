// Package design reads a study's design from its sample sheet: what is to be
// learned, which samples belong together, and which are held out in turn.
package design

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/numeric/linalg"
)

// Task says whether a target is a number or a class.
type Task string

// The tasks. The empty Task asks for the target's values to decide.
const (
	Regress  Task = "regress"
	Classify Task = "classify"
)

// Whole numbers with at most this many values could be classes or amounts.
const ambiguousValues = 10

// Target is a column of the sheet in the form that learners take.
type Target struct {
	learn.Target
	Names      []string // of its columns; several only for amounts
	Task       Task
	ClassNames []string // in natural order
}

// OutputNames names a model's outputs.
func (t *Target) OutputNames() []string {
	if t.IsClass() {
		return t.ClassNames
	}
	return t.Names
}

// ReadTargets reads the named columns: one of classes, or any number of amounts.
func ReadTargets(sheet *data.Sheet, columns []string, task Task) (*Target, error) {
	if len(columns) == 1 {
		return readTarget(sheet, columns[0], task)
	}
	all := &Target{Task: Regress}
	var values []*data.Matrix
	for _, column := range columns {
		one, err := readTarget(sheet, column, cmp.Or(task, Regress))
		if err != nil {
			return nil, fmt.Errorf("%w (several targets must all be amounts)", err)
		}
		if one.IsClass() || slices.Contains(all.Names, one.Names[0]) {
			return nil, columnError(sheet, column, "several targets must be different amounts; fit each column of classes by itself")
		}
		all.Names, values = append(all.Names, one.Names[0]), append(values, one.Values.Transposed())
	}
	all.Values = linalg.Stack(values...).Transposed()
	return all, nil
}

func readTarget(sheet *data.Sheet, column string, task Task) (*Target, error) {
	cells, err := sheet.Text(column)
	if err != nil {
		return nil, err
	}
	col, _ := sheet.Find(column)
	target := &Target{Names: []string{sheet.Columns[col]}, Task: task}
	if task == "" {
		if target.Task, err = inferTask(sheet, column, cells); err != nil {
			return nil, err
		}
	}
	if target.Task == Classify {
		target.ClassNames, target.Labels = levelsBy(cells, withoutZeros)
		target.Classes = len(target.ClassNames)
		if target.Classes < 2 {
			return nil, columnError(sheet, column, "every sample is %s; select two classes or more", data.Quote(cells[0]))
		}
		return target, nil
	}
	values, err := sheet.Numbers(column)
	if err != nil {
		return nil, err
	}
	spread := slices.Max(values) - slices.Min(values)
	if spread == 0 {
		return nil, columnError(sheet, column, "every sample has the value %s, so there is nothing to learn; choose another target", cells[0])
	}
	if spread > 1e100 || spread < 1e-100 {
		return nil, columnError(sheet, column, "the values span %.3g, which is too extreme to square; change their unit", spread)
	}
	target.Values = linalg.Wrap(len(values), 1, values)
	return target, nil
}

func inferTask(sheet *data.Sheet, column string, cells []string) (Task, error) {
	// Mostly numbers means numbers: a typo must not turn amounts into classes.
	if 2*sheet.CountNumbers(column) <= len(cells) {
		if a, b, found := differInCase(cells); found {
			return "", columnError(sheet, column, "%s and %s differ only in case or spacing; spell them alike or, if they are two classes, give --task classify", data.Quote(a), data.Quote(b))
		}
		return Classify, nil
	}
	values, err := sheet.Numbers(column)
	if err != nil {
		return "", fmt.Errorf("%w, or give --task classify if the column holds classes", err)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	whole := !slices.ContainsFunc(distinct, func(v float64) bool { return v != math.Trunc(v) })
	if whole && len(distinct) > 1 && len(distinct) <= ambiguousValues {
		return "", columnError(sheet, column, "its %d whole numbers could be classes or amounts; give --task classify or --task regress", len(distinct))
	}
	return Regress, nil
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

func columnError(sheet *data.Sheet, column, format string, args ...any) error {
	err := fmt.Errorf("column %s: %s", data.Quote(column), fmt.Sprintf(format, args...))
	if sheet.Path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", sheet.Path, err)
}
