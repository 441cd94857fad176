package input

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
)

// stack is one or more tables that hold different samples with the same features.
type stack struct {
	tables   []*layout
	sheet    *data.Sheet // a row for each sample, whose id it has
	homes    []home      // by row of the sheet
	unlisted []string    // the tables' samples that the sheet does not have
}

// home is a sample's table, or nil if none has it, and its place among that table's samples.
type home struct {
	*layout
	sample int
}

// wantedColumns lists the columns that flags name.
func wantedColumns(spec Spec) ([]string, error) {
	names := slices.Concat(spec.Targets, spec.Columns, spec.Levels)
	for _, text := range spec.Where {
		c, err := parseCondition(text)
		if err != nil {
			return nil, err
		}
		names = append(names, c.column)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" }), nil
}

// enrolListed finds a home for the rows of a sheet.
func enrolListed(tables []*layout, sheet *data.Sheet) (*stack, error) {
	st := &stack{tables: tables, sheet: sheet.Pick(data.Indices(len(sheet.Rows))), homes: make([]home, len(sheet.Rows))}
	for _, l := range tables {
		if l.samples.labels == nil && len(tables) > 1 {
			return nil, fmt.Errorf("%s: the table has none of the ids of %s, by which several tables are joined; give it those ids", l.Path, sheet.Path)
		}
		for i, row := range l.sheetRows {
			if row < 0 {
				st.unlisted = append(st.unlisted, l.nameOf(l.samples, i))
			}
		}
		before := l.samples
		l.recordDropped(before, l.leave(&l.samples, "the sheet does not list them", func(i int) bool { return l.sheetRows[i] < 0 }), "that the sample sheet did not list")
		for sample, row := range l.sheetRows {
			if other := st.homes[row]; other.layout != nil {
				return nil, errShared(l, other.layout, sheet.Cell(row, sheet.ID))
			}
			st.homes[row] = home{l, sample}
		}
	}
	return st, nil
}

// enrolAlone makes a sheet of the tables' own ids. Those that we number ourselves
// get no heading, which could hide a field named id.
func enrolAlone(tables []*layout) (*stack, error) {
	first := tables[0]
	st := &stack{tables: tables, sheet: &data.Sheet{Path: pathsOf(tables), Columns: []string{""}, Decimal: first.Decimal}}
	if first.samples.isRows && first.labelColumn >= 0 {
		st.sheet.Columns[0] = first.name(first.labelColumn)
	}
	for _, l := range tables {
		ids, prefix := l.samples.labels, ""
		if len(tables) > 1 {
			prefix = filepath.Base(l.Path) + ":"
		}
		if ids == nil {
			ids = numbered(prefix, data.Indices(len(l.samples.at)))
		}
		st.sheet.Rows, st.homes = slices.Grow(st.sheet.Rows, len(ids)), slices.Grow(st.homes, len(ids))
		for sample := range ids {
			st.sheet.Rows, st.homes = append(st.sheet.Rows, ids[sample:sample+1:sample+1]), append(st.homes, home{l, sample})
			if len(tables) == 1 && l.samples.isRows {
				st.sheet.Lines = append(st.sheet.Lines, l.Line(l.samples.at[sample]))
			}
		}
	}
	if len(tables) == 1 { // its ids have been checked
		return st, nil
	}
	if i, j, repeats := firstRepeat(st.sheet.Rows, func(row []string) string { return row[0] }); repeats {
		return nil, errShared(st.homes[j].layout, st.homes[i].layout, st.sheet.Rows[j][0])
	}
	return st, nil
}

func errShared(l, other *layout, id string) error {
	return fmt.Errorf("%s: the sample %s is in %s too; give tables of different samples with the same features, or merge the features into one table",
		l.Path, data.Quote(id), other.Path)
}

// pathsOf names the tables at the start of a message.
func pathsOf(tables []*layout) string {
	if len(tables) == 1 {
		return tables[0].Path
	}
	return tables[0].Path + " or a later table"
}

// lend copies a field of the tables into the sheet, as its last column, unless no table has it.
func (st *stack) lend(ctx context.Context, name string) error {
	cells, fields := map[*layout][]string{}, map[*layout]int{}
	var lacks *layout
	heading, decimal := "", st.tables[0].Decimal
	for _, l := range st.tables {
		field, label, err := l.field(name)
		if field < 0 {
			lacks = l
		} else {
			heading, fields[l], l.lent = label, field, append(l.lent, field)
			cells[l], err = l.fieldCells(ctx, field)
		}
		if err != nil {
			return err
		}
		if l.Decimal != decimal {
			decimal = data.DecimalUnknown
		}
	}
	if len(fields) == 0 {
		return nil
	}
	if lacks != nil {
		return fmt.Errorf("%s: it has no %s, though another table has; give each table those that the flags name, or move them to a sample sheet", lacks.Path, data.Quote(name))
	}
	sheet, width := st.sheet, len(st.sheet.Columns)
	borrowed := data.Borrowed{Column: width, Path: pathsOf(st.tables), Decimal: decimal, Lines: make([]int, len(st.homes))}
	for row, h := range st.homes {
		extended := make([]string, width+1)
		copy(extended[:width], sheet.Rows[row])
		if sheet.Rows[row] = extended; h.layout == nil {
			continue
		}
		at := h.samples.at[h.sample]
		line, _ := h.cell(at, fields[h.layout])
		if borrowed.Lines[row] = h.Line(line); !h.IsMissing(cells[h.layout][at]) {
			extended[width] = cells[h.layout][at]
		}
	}
	sheet.Columns, sheet.Borrowed = append(slices.Clip(sheet.Columns), heading), append(slices.Clip(sheet.Borrowed), borrowed)
	return nil
}

// field finds the row or column of a field, or of the ids, by its name. It returns -1 if there is none.
func (l *layout) field(name string) (at int, label string, err error) {
	labels, places := l.fields.labels, l.fields.at
	if l.samples.isRows && l.labelColumn >= 0 && l.body > 0 {
		labels, places = append(slices.Clip(labels), l.name(l.labelColumn)), append(slices.Clip(places), l.labelColumn)
	}
	own := &data.Sheet{Path: l.Path, Columns: labels}
	if i, found := own.Find(name); found {
		return places[i], labels[i], nil
	} else if own.Has(name) {
		_, err = own.Column(name)
	}
	return -1, "", err
}

// fieldCells returns the text of a field, indexed by row or column of the table.
func (l *layout) fieldCells(ctx context.Context, field int) ([]string, error) {
	if l.fields.isRows {
		return l.Cells(field, l.Width), nil
	}
	columns, err := l.Columns(ctx, []int{field})
	return columns[0], err
}

// selectSamples is selectLevels, and checks that some table has each sample that is needed:
// those that the sheet as it was given does not rule out, and those that whole levels add.
func (st *stack) selectSamples(spec Spec, given *data.Sheet) (rows, kept []int, err error) {
	if given == nil {
		return selectLevels(st.sheet, spec.Where, spec.Levels)
	}
	// What --exclude took out of the tables is not asked for.
	stay := slices.DeleteFunc(data.Indices(len(st.homes)), func(row int) bool {
		return st.homes[row].layout == nil && excluded(spec.Layout, st.sheet.Cell(row, st.sheet.ID))
	})
	st.sheet, st.homes = st.sheet.Pick(stay), data.Pick(st.homes, stay)
	needed, err := selectRows(st.sheet, slices.DeleteFunc(slices.Clone(spec.Where), func(text string) bool { return !given.Has(ColumnOf(text)) }))
	if err == nil {
		err = st.checkHomes(needed)
	}
	if err == nil {
		rows, kept, err = selectLevels(st.sheet, spec.Where, spec.Levels)
	}
	if err == nil {
		err = st.checkHomes(rows)
	}
	return rows, kept, err
}

// checkHomes shows both sides: the ids that no table has, and the labels that the sheet has not.
func (st *stack) checkHomes(rows []int) error {
	absent := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return st.homes[row].layout != nil })
	if len(absent) == 0 {
		return nil
	}
	ids, instead := data.List(data.Pick(sheetColumn(st.sheet, st.sheet.ID), absent)), ""
	if st.unlisted != nil {
		instead = ", and the sheet lacks " + data.List(st.unlisted)
	}
	if len(st.tables) > 1 {
		return fmt.Errorf("%s: none of the tables has the ids %s%s; give the table that holds them, or leave those samples out with --where", st.sheet.Path, ids, instead)
	}
	return fmt.Errorf("%s: its %s lack %d of the ids of %s: %s%s; correct the ids, or leave those samples out with --where",
		st.tables[0].Path, st.tables[0].samples, len(absent), st.sheet.Path, ids, instead)
}
