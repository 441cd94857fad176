package prep

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
)

// level is the samples that agree in some columns of the sheet.
type level struct {
	name    string
	samples []int
}

// levels lists the levels of a step's columns, in the order in which they appear.
func (w *work) levels(s step) ([]level, error) {
	cells := make([][]string, len(w.IDs))
	for _, name := range s.columns {
		column, err := w.Sheet.Text(name)
		if err != nil {
			return nil, fmt.Errorf("--prep %s: %w", s.text, err)
		}
		for i, cell := range column {
			cells[i] = append(cells[i], cell)
		}
	}
	var levels []level
	index := map[string]int{}
	for i, names := range cells {
		key := data.FoldName(strings.Join(names, "\x00"))
		if _, seen := index[key]; !seen {
			index[key], levels = len(levels), append(levels, level{name: strings.Join(names, "+")})
		}
		l := &levels[index[key]]
		l.samples = append(l.samples, i)
	}
	return levels, nil
}

// eachLevel visits every strip of every level.
func (w *work) eachLevel(ctx context.Context, levels []level, visit func(l int, s *strip)) error {
	source := func(l int) data.Source { return data.Choose(w.Source, levels[l].samples) }
	return w.eachStripOf(ctx, len(levels), source, 0, func(_, l int, s *strip) { visit(l, s) })
}

// withinLevels detrends or z-scores each feature.
func (w *work) withinLevels(ctx context.Context, s step) error {
	levels, err := w.levels(s)
	if err != nil {
		return err
	}
	change, least := (*strip).zscore, 2
	if s.name == "detrend" {
		change, least = (*strip).detrend, 3
	}
	for _, l := range levels {
		if len(l.samples) < least {
			return fmt.Errorf("--prep %s: level %s has too few samples, %d of the %d that the step needs; give whole levels, or leave this one out with --where",
				s.text, data.Quote(l.name), len(l.samples), least)
		}
	}
	out, err := w.room(ctx, w.Space.Features)
	if err != nil {
		return err
	}
	err = w.eachLevel(ctx, levels, func(l int, s *strip) {
		change(s)
		for _, gap := range s.gaps {
			s.values.Set(gap[0], gap[1], math.NaN())
		}
		for k, i := range levels[l].samples {
			copy(out[i][s.features.Lo:], s.values.Row(k))
		}
	})
	w.adopt(out)
	return err
}

// multiply scales each column, and makes those without a mean NaN.
func (s *strip) multiply(factor func(j int) float64) {
	factors := make([]float64, len(s.mean))
	for j, mean := range s.mean {
		factors[j] = factor(j) + 0*mean
	}
	for i := range s.values.Rows {
		floats.Mul(s.values.Row(i), factors)
	}
}

func (s *strip) zscore() { s.multiply(s.factor) }

// detrend takes each column's least-squares line out of it.
func (s *strip) detrend() {
	n, width := float64(s.values.Rows), len(s.mean)
	time := func(i int) float64 { return float64(i) - (n-1)/2 }
	slopes, middles, spreads := make([]float64, width), make([]float64, width), slices.Repeat([]float64{n * (n*n - 1) / 12}, width)
	for i := range s.values.Rows {
		floats.AddScaled(slopes, time(i), s.values.Row(i))
	}
	for _, gap := range s.gaps {
		t, j := time(gap[0]), gap[1]
		middles[j], spreads[j] = middles[j]-t/s.count[j], spreads[j]-t*t
	}
	for j, middle := range middles {
		if spreads[j] -= s.count[j] * middle * middle; s.count[j] > 1 {
			slopes[j] /= spreads[j]
		}
	}
	for i := range s.values.Rows {
		t, row := time(i), s.values.Row(i)
		for j, slope := range slopes {
			row[j] -= slope * (t - middles[j])
		}
	}
	// A straight line leaves only rounding, which a later step would magnify.
	s.multiply(func(j int) float64 {
		if slopes[j]*slopes[j]*spreads[j] >= (1-1e-14)*s.squares[j] {
			return 0
		}
		return 1
	})
}

// average replaces the samples of each level by their mean.
func (w *work) average(ctx context.Context, s step) error {
	levels, err := w.levels(s)
	if err != nil {
		return err
	}
	out, err := w.newRows(ctx, len(levels), w.Space.Features)
	if err != nil {
		return err
	}
	err = w.eachLevel(ctx, levels, func(l int, s *strip) { copy(out[l][s.features.Lo:], s.mean) })
	w.Notes = append(w.Notes, fmt.Sprintf("%s made %d samples of %d", s.text, len(levels), len(w.IDs)))
	w.adopt(out)
	w.Sheet, w.IDs = averageSheet(w.Sheet, levels, s.text), nil
	for _, l := range levels {
		w.IDs = append(w.IDs, l.name)
	}
	return err
}

// averageSheet has a row for each level, with the cells in which its samples agree.
func averageSheet(sheet *data.Sheet, levels []level, text string) *data.Sheet {
	firsts := make([]int, len(levels))
	for k, l := range levels {
		firsts[k] = l.samples[0]
	}
	merged, varied := sheet.Pick(firsts), make([]bool, len(sheet.Columns))
	for k, l := range levels {
		merged.Rows[k] = make([]string, len(sheet.Columns))
		for col := range sheet.Columns {
			cell := sheet.Cell(firsts[k], col)
			if slices.ContainsFunc(l.samples, func(i int) bool { return !strings.EqualFold(sheet.Cell(i, col), cell) }) {
				cell, varied[col] = "", true
			}
			merged.Rows[k][col] = cell
		}
	}
	for col := range varied {
		if varied[col] {
			explain(merged, col, " (after "+text+", which has no value where the averaged rows differ)")
		}
	}
	return merged
}

// explain adds a remark to the file's name in every message about a column.
func explain(sheet *data.Sheet, col int, remark string) {
	at := slices.IndexFunc(sheet.Borrowed, func(b data.Borrowed) bool { return b.Column == col })
	if at < 0 {
		at = len(sheet.Borrowed)
		sheet.Borrowed = append(sheet.Borrowed, data.Borrowed{Column: col, Path: sheet.Path, Lines: sheet.Lines, Decimal: sheet.Decimal})
	}
	sheet.Borrowed[at].Path += remark
}
