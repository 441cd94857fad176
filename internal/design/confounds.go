package design

import (
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/linalg"
)

// Confound is a column whose effect is regressed out of the features.
type Confound struct {
	Column string   `json:"column"`
	Levels []string `json:"levels,omitempty"` // of a category; nil for an amount
}

// ReadConfounds decides which of the named columns are categories: those of text,
// and those of a few whole numbers that each recur, such as sites 1, 2 and 3.
func ReadConfounds(sheet *data.Sheet, columns []string) (confounds []Confound, err error) {
	for _, column := range columns {
		levels, of, err := readLevels(sheet, column)
		if err != nil {
			return nil, err
		}
		if 2*sheet.CountNumbers(column) > len(of) {
			values, err := sheet.Numbers(column)
			if err != nil {
				return nil, err
			}
			whole := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
			if !whole || len(levels) > min(ambiguousValues, len(of)/3) {
				levels = nil
			}
		}
		if 2*len(levels) > len(of) {
			return nil, columnError(sheet, column, "its %d categories would leave nothing of %d samples; is it an id, or meant for --group?", len(levels), len(of))
		}
		confounds = append(confounds, Confound{column, levels})
	}
	return confounds, nil
}

// Width is the number of columns that [Encode] gives.
func Width(confounds []Confound) (width int) {
	for _, c := range confounds {
		width += max(1, len(c.Levels))
	}
	return width
}

// Encode returns samples × confounds, with an indicator for each level of a
// category, or nil if there are no confounds.
func Encode(sheet *data.Sheet, confounds []Confound) (*data.Matrix, error) {
	var columns []*data.Matrix
	for _, c := range confounds {
		encoded, err := c.encode(sheet)
		if err != nil {
			return nil, err
		}
		columns = append(columns, encoded)
	}
	if columns == nil {
		return nil, nil
	}
	return linalg.Stack(columns...).Transposed(), nil
}

func (c Confound) encode(sheet *data.Sheet) (*data.Matrix, error) {
	if c.Levels == nil {
		values, err := sheet.Numbers(c.Column)
		return linalg.Wrap(1, len(values), values), err
	}
	cells, err := sheet.Text(c.Column)
	if err != nil {
		return nil, err
	}
	indicators := linalg.New(len(c.Levels), len(cells))
	for i, cell := range cells {
		level := slices.IndexFunc(c.Levels, func(level string) bool { return levelKey(level) == levelKey(cell) })
		if level < 0 {
			return nil, columnError(sheet, c.Column, "%s was not among the training values, %s, so its effect is unknown; add samples of it to the model", data.Quote(cell), data.List(c.Levels))
		}
		indicators.Set(level, i, 1)
	}
	return indicators, nil
}
