package input

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// choice is the samples of a table that make a set, in the set's order.
type choice struct {
	*layout
	picked    []int // indices into samples
	kept      []int // those of picked that --where keeps; nil if it keeps all
	sampleIDs []string
	sheet     *data.Sheet // with the columns that the table lends it; nil if there are none
	notes     []string
	omissions []string
}

// wantedColumns lists what spec asks for that the sheet does not have.
func wantedColumns(spec Spec, sheet *data.Sheet) ([]string, error) {
	names := slices.Concat(spec.Targets, spec.Columns, spec.Levels)
	for _, text := range spec.Where {
		c, err := parseCondition(text)
		if err != nil {
			return nil, err
		}
		names = append(names, c.column)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || sheet.Has(name) }), nil
}

// chooseAlone takes the samples of a table that has no sheet.
func chooseAlone(ctx context.Context, s *survey, spec Spec, wanted []string) (*choice, error) {
	l, err := s.layOutAlone(spec, wanted)
	if err != nil {
		return nil, err
	}
	c := &choice{layout: l, picked: data.Indices(len(l.samples)), sampleIDs: l.ids}
	if l.ids == nil {
		c.sampleIDs = numbered("", c.picked)
	}
	if len(c.picked) == 0 {
		return nil, errNoFeatures(l.Path)
	}
	if len(wanted) == 0 && spec.Like == nil && l.mayLieOtherWay() {
		c.omissions = append(c.omissions, fmt.Sprintf("its %d rows are taken as samples; if they are features, such as genes, "+
			"give --samples with a sheet that lists the columns, or head the first column \"feature\"", len(l.samples)))
	}
	if len(wanted) == 0 {
		return c, nil
	}
	c.sheet = &data.Sheet{Path: l.Path, Columns: []string{l.idName()}, Decimal: l.Decimal}
	for i, id := range c.sampleIDs {
		c.sheet.Rows = append(c.sheet.Rows, []string{id})
		if !l.inColumns {
			c.sheet.Lines = append(c.sheet.Lines, l.Line(l.samples[i]))
		}
	}
	if err := c.lendColumns(ctx, wanted); err != nil {
		return nil, err
	}
	for _, target := range spec.Targets {
		if !c.sheet.Has(target) && spec.Like == nil {
			return nil, fmt.Errorf("%s: no column or row is named %s; choose one of %s, or give a sheet with --samples",
				l.Path, data.Quote(target), data.List(l.top))
		}
	}
	return c, nil
}

// idName heads the ids in a sheet that is made from the table. Ids that we
// number ourselves must not hide a field named id.
func (l *layout) idName() string {
	if l.idColumn >= 0 {
		return l.name(l.idColumn)
	}
	return ""
}

// chooseListed takes the samples that the sheet lists, in its order.
func chooseListed(ctx context.Context, s *survey, spec Spec, sheet *data.Sheet, wanted []string) (*choice, error) {
	ids, err := sheetIDs(sheet)
	if err != nil {
		return nil, err
	}
	needed, err := neededRows(sheet, spec.Where)
	if err != nil {
		return nil, err
	}
	j, err := s.joinSheet(sheet, ids, knownNames(spec, wanted))
	if err != nil {
		return nil, err
	}
	if err := j.check(sheet, ids, needed); err != nil {
		return nil, err
	}
	c := j.choose(sheet, ids)
	if !j.byID {
		if err := j.checkSharedTargets(ctx, sheet, spec.Targets); err != nil {
			return nil, err
		}
	}
	if err := c.lendColumns(ctx, wanted); err != nil {
		return nil, err
	}
	if len(spec.Levels) > 0 { // whole levels may need more samples
		if needed, _, err = selectLevels(c.sheet, spec.Where, spec.Levels); err != nil {
			return nil, err
		}
		if err := j.check(sheet, ids, needed); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// choose takes every row of the sheet. Those that the table lacks are picked as -1.
func (j *join) choose(sheet *data.Sheet, ids []string) *choice {
	return &choice{layout: j.layout, picked: j.at, sampleIDs: ids, sheet: sheet.Pick(data.Indices(len(ids))), notes: j.notes(), omissions: j.omissions()}
}

// neededRows lists the samples that must be in a table: those that the sheet alone does not rule out.
func neededRows(sheet *data.Sheet, where []string) ([]int, error) {
	return selectRows(sheet, slices.DeleteFunc(slices.Clone(where), func(text string) bool {
		c, _ := parseCondition(text)
		return !sheet.Has(c.column)
	}))
}

// lendColumns copies the wanted fields of the table into the sheet.
func (c *choice) lendColumns(ctx context.Context, wanted []string) error {
	if len(wanted) == 0 {
		return nil
	}
	names, fields := c.names, c.fields
	if c.idColumn >= 0 && c.header && !c.sheet.Has(c.name(c.idColumn)) {
		names, fields = append(slices.Clip(names), c.name(c.idColumn)), append(slices.Clip(fields), c.idColumn)
	}
	own := &data.Sheet{Path: c.Path, Columns: names}
	var lent []int
	for _, name := range wanted {
		if c.sheet.Has(name) || !own.Has(name) {
			continue
		}
		i, err := own.Column(name)
		if err != nil {
			return err
		}
		if !slices.Contains(lent, i) {
			lent = append(lent, i)
		}
	}
	columns, err := c.fieldCells(ctx, data.Pick(fields, lent))
	if err != nil {
		return err
	}
	for i, cells := range columns {
		c.lend(names[lent[i]], fields[lent[i]], cells)
	}
	return nil
}

// fieldCells returns the text of fields, each indexed by row or column of the table.
func (l *layout) fieldCells(ctx context.Context, fields []int) ([][]string, error) {
	if !l.inColumns {
		return l.Columns(ctx, fields)
	}
	var rows [][]string
	for _, row := range fields {
		cells, err := l.Row(row)
		if err != nil {
			return nil, err
		}
		rows = append(rows, append(cells, make([]string, l.Width-len(cells))...))
	}
	return rows, nil
}

// lend adds a field to the sheet as its last column.
func (c *choice) lend(name string, field int, cells []string) {
	sheet, width := c.sheet, len(c.sheet.Columns)
	sheet.Columns = append(slices.Clip(sheet.Columns), name)
	borrowed := data.Borrowed{Column: width, Path: c.Path, Decimal: c.Decimal, Lines: make([]int, len(c.picked))}
	for row, i := range c.picked {
		extended := make([]string, width+1)
		copy(extended[:width], sheet.Rows[row])
		if i >= 0 {
			extended[width] = cells[c.samples[i]]
			line, _ := c.cell(c.samples[i], field)
			borrowed.Lines[row] = c.Line(line)
		}
		sheet.Rows[row] = extended
	}
	sheet.Borrowed = append(slices.Clip(sheet.Borrowed), borrowed)
}

// cell turns a sample and a field into a row and a column of the table.
func (l *layout) cell(sample, field int) (row, col int) {
	if l.inColumns {
		return field, sample
	}
	return sample, field
}

func (c *choice) keepWhere(spec Spec) error {
	if c.sheet == nil {
		return nil
	}
	rows, kept, err := selectLevels(c.sheet, spec.Where, spec.Levels)
	if err != nil {
		return err
	}
	if left := leftOut(len(c.picked), rows, kept); left > 0 {
		c.notes = append(c.notes, fmt.Sprintf("samples left out by --where: %d", left))
	}
	c.kept = kept
	c.picked, c.sampleIDs, c.sheet = data.Pick(c.picked, rows), data.Pick(c.sampleIDs, rows), c.sheet.Pick(rows)
	return nil
}
