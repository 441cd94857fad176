package report

import (
	"fmt"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/figure"
)

// Check reports a column of Colour that the sheet lacks.
func (o Options) Check(sheet *data.Sheet) error {
	for _, column := range o.Colour {
		if _, err := sheet.Column(column); err != nil {
			return fmt.Errorf("--colour: %w", err)
		}
	}
	return nil
}

// ColourNotes names those of some columns that cannot colour a result's samples.
func ColourNotes(r *analysis.Result, columns []string) (notes []string) {
	for _, column := range columns {
		if (result{Result: r}).colouringsBy(column) == nil {
			notes = append(notes, fmt.Sprintf("Column %s cannot colour the report: that takes numbers that vary, or 2 or more labels with twice as many samples.", data.Quote(column)))
		}
	}
	return notes
}

// colourings offers each of some columns that can colour, once. No other may reach the page.
func (r result) colourings(columns []string) (all []figure.Colouring) {
	for _, column := range columns {
		for _, c := range r.colouringsBy(column) {
			if !slices.ContainsFunc(all, func(other figure.Colouring) bool { return other.Name == c.Name }) {
				all = append(all, c)
			}
		}
	}
	return all
}

// colouringsBy takes a column's labels, the quartiles of its numbers, or both if the numbers may be labels.
// Labels that few samples share reach the page only if the design rests on them.
func (r result) colouringsBy(column string) (all []figure.Colouring) {
	sheet := r.Sheet
	col, ok := sheet.Find(column)
	if !ok || column == "" {
		return nil
	}
	rows := slices.DeleteFunc(data.Indices(len(sheet.Rows)), func(row int) bool { return data.IsMissing(sheet.Cell(row, col)) })
	add := func(name string, levels []string, of []int) {
		c := figure.Colouring{Name: name, Levels: levels, Of: slices.Repeat([]int{len(levels)}, len(sheet.Rows))}
		for k, row := range rows {
			c.Of[row] = of[k]
		}
		if len(rows) < len(sheet.Rows) {
			c.Levels = append(c.Levels, "missing")
		}
		if len(c.Levels) > 1 {
			all = append(all, c)
		}
	}
	present, name := sheet.Pick(rows), sheet.Columns[col]
	cells, _ := present.Text(column)
	values, _ := present.Numbers(column)
	spec, key := r.Design.Spec, design.LevelKey
	isClasses := r.Summary.Task == data.Classify && r.namesColumn(col, spec.Targets...)
	if isClasses {
		key = data.WithoutZeros
	}
	levels, of := data.LevelsBy(cells, key)
	shared := len(levels) <= len(sheet.Rows)/2
	switch {
	case isClasses, r.namesColumn(col, append([]string{spec.GroupColumn(), spec.Folds.Column, spec.By}, spec.Levels...)...),
		shared && (values == nil || len(levels) <= figure.Colours):
		add(name, levels, of)
	case values == nil:
	case shared && couldNumberBatches(values, len(levels), of):
		add(name, levels, of)
		name += ", in quartiles"
		fallthrough
	default:
		levels, of = quartiles(values)
		add(name, levels, of)
	}
	return all
}

// namesColumn reports whether any of some names is that of a column of the sheet.
func (r result) namesColumn(col int, names ...string) bool {
	return slices.ContainsFunc(names, func(column string) bool {
		other, ok := r.Sheet.Find(column)
		return column != "" && ok && other == col
	})
}

// couldNumberBatches reports whether some numbers are whole, and either count up from 0 or 1 or are nearly all repeated.
func couldNumberBatches(values []float64, levels int, of []int) bool {
	if slices.ContainsFunc(values, func(v float64) bool { return v != math.Round(v) }) {
		return false
	}
	counts := make([]int, levels)
	for _, level := range of {
		counts[level]++
	}
	repeated := len(slices.DeleteFunc(counts, func(count int) bool { return count < 2 }))
	return slices.Min(values) >= 0 && slices.Max(values) <= float64(levels) || 10*repeated >= 9*levels
}

func quartiles(values []float64) (levels []string, of []int) {
	sorted := slices.Sorted(slices.Values(values))
	cuts := slices.Compact([]float64{sorted[len(sorted)/4], sorted[len(sorted)/2], sorted[3*len(sorted)/4]})
	for k, cut := range cuts {
		if levels = append(levels, "up to "+figure.Number(cut)); k > 0 {
			levels[k] = "over " + figure.Number(cuts[k-1]) + ", " + levels[k]
		}
	}
	if last := cuts[len(cuts)-1]; last < sorted[len(sorted)-1] {
		levels = append(levels, "over "+figure.Number(last))
	}
	for _, v := range values {
		level, _ := slices.BinarySearch(cuts, v)
		of = append(of, level)
	}
	return levels, of
}
