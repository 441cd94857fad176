package design

import (
	"math"
	"regexp"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/targets"
)

var categoryName = regexp.MustCompile(`^(site|batch|centre|center|scanner|plate|cohort|study|lab|hospital)` + identifier + `$`)

// Confound is a column whose effect is regressed out of the features.
type Confound data.Confound

// readConfounds decides which of the named columns are categories: those of text,
// and those of whole numbers that each recur, if they are few, count up from 0 or 1,
// or have a name such as site.
func readConfounds(sheet *data.Sheet, columns []string, groups *Groups) (confounds []Confound, err error) {
	for _, column := range columns {
		levels, of, err := readLevels(sheet, column)
		if err != nil {
			return nil, err
		}
		if 2*sheet.CountNumbers(column) > len(of) {
			if _, err := sheet.Numbers(column); err != nil {
				return nil, err
			}
			if !numbersAreCategories(sheet, column, len(levels)) {
				levels = nil
			}
		}
		if 2*len(levels) > len(of) {
			return nil, sheet.ColumnError(column, "its %d categories would leave nothing of %d samples; is it an id, or meant for --group?", len(levels), len(of))
		}
		confounds = append(confounds, Confound{Column: column, Levels: levels})
	}
	return confounds, addKnots(sheet, confounds, groups)
}

// numbersAreCategories tells a column of numbers, with so many levels, from a measurement.
func numbersAreCategories(sheet *data.Sheet, column string, levels int) bool {
	values, err := sheet.Numbers(column)
	if err != nil { // a word among them
		return true
	}
	whole := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	least, named := slices.Min(values), categoryName.MatchString(letters(column)) || namesGroups(column)
	counted := (least == 0 || least == 1) && slices.Max(values)-least == float64(levels-1)
	return whole && (named || levels <= len(values)/3 && (levels <= targets.AmbiguousValues || counted))
}

// Width is the number of columns that [Encode] gives.
func Width(confounds []Confound) (width int) {
	for _, c := range confounds {
		width += max(1, len(c.Levels)) + c.splineCount()
	}
	return width
}

// Encode returns samples × confounds, or nil if there are none: each continuous one, or an
// indicator for each level of a category, and after all those the splines.
// A sample of another level has no indicator set, and so takes the levels' mean effect.
func Encode(sheet *data.Sheet, confounds []Confound) (*data.Matrix, error) {
	var columns, curves []*data.Matrix
	for _, c := range confounds {
		encoded, err := c.encode(sheet)
		if err != nil {
			return nil, err
		}
		if columns = append(columns, encoded); c.Knots != nil {
			curves = append(curves, c.splines(encoded.Row(0)))
		}
	}
	if columns == nil {
		return nil, nil
	}
	return linalg.Stack(append(columns, curves...)...).Transposed(), nil
}

func (c Confound) encode(sheet *data.Sheet) (*data.Matrix, error) {
	if c.Levels == nil {
		values, err := sheet.Numbers(c.Column)
		return linalg.Wrap(1, len(values), values), err
	}
	levels, err := c.LevelOf(sheet)
	indicators := linalg.New(len(c.Levels), len(levels))
	for i, level := range levels {
		if level >= 0 {
			indicators.Set(level, i, 1)
		}
	}
	return indicators, err
}

// LevelOf returns each sample's place among a category's levels, or −1. It is nil for a continuous one.
func (c Confound) LevelOf(sheet *data.Sheet) ([]int, error) {
	if c.Levels == nil {
		return nil, nil
	}
	cells, err := sheet.Text(c.Column)
	keys, levels := make([]string, len(c.Levels)), make([]int, len(cells))
	for k, level := range c.Levels {
		keys[k] = LevelKey(level)
	}
	for i, cell := range cells {
		levels[i] = slices.Index(keys, LevelKey(cell))
	}
	return levels, err
}

// stratify adds the confounds to a nesting.
func stratify(nesting *folds.Nesting, sheet *data.Sheet, confounds []Confound) error {
	for _, c := range confounds {
		levels, err := c.LevelOf(sheet)
		if levels != nil {
			nesting.Strata = append(nesting.Strata, levels)
		} else {
			var values []float64
			values, err = sheet.Numbers(c.Column)
			nesting.Numbers = append(nesting.Numbers, values)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
