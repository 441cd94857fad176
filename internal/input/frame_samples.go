package input

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.org/sigspace/data"
)

// enrol gives the set its ids and its sheet, which borrows the columns that only the frame has, and returns the rows to read.
func (f *dataFrame) enrol(spec Spec, given *data.Sheet, set *data.Set) ([]int, error) {
	if at, repeats := repeatAt(f.IDs); repeats {
		return nil, fmt.Errorf("%s: the id %s is repeated; give each sample an id of its own", f.path, data.Quote(f.IDs[at]))
	}
	wanted, err := wantedColumns(spec)
	if err != nil {
		return nil, err
	}
	own, ids := f.descriptions(wanted), f.IDs
	if given != nil && isTarget(spec, given, given.ID) { // so the sheet has no ids to join by
		f.IDs = nil
	}
	sheet, rowOf, err := f.join(given, own, set)
	if err == nil && f.IDs == nil {
		err = checkSameOrder(sheet, own, spec.Targets)
	}
	if err != nil {
		return nil, err
	}
	lent := *own
	lent.Rows = make([][]string, len(rowOf))
	for row, sample := range rowOf {
		if sample >= 0 {
			lent.Rows[row] = own.Rows[sample]
		}
	}
	sheet = withColumnsOf(sheet, &lent)
	rows, kept, err := selectLevels(sheet, spec.Where, spec.Levels)
	if err != nil {
		return nil, err
	}
	set.Sheet, set.Kept = sheet.Pick(rows), kept
	recordSelection(set, sheet, spec.Where, len(rowOf), rows, kept)
	if i := slices.IndexFunc(rows, func(row int) bool { return rowOf[row] < 0 }); i >= 0 {
		return nil, fmt.Errorf("%s: %s is none of the frame's ids (%s); correct it, name the sheet's column of ids with --id, or leave the row out with --where",
			sheet.Place(rows[i], sheet.ID), data.Quote(sheet.Cell(rows[i], sheet.ID)), data.List(f.IDs))
	}
	set.IDs = sheetColumn(set.Sheet, sheet.ID)
	if _, err := sheetIDs(sheet); err != nil || isTarget(spec, sheet, sheet.ID) { // a sheet that goes by position may start with any column
		if set.IDs = numbered("", rows); ids != nil {
			set.IDs = data.Pick(ids, rows)
		}
	}
	return data.Pick(rowOf, rows), nil
}

// join returns the sheet, or makes one, and for each of its rows the frame's, or -1.
func (f *dataFrame) join(sheet, own *data.Sheet, set *data.Set) (_ *data.Sheet, rowOf []int, err error) {
	all := data.Indices(len(f.array.IDs))
	if sheet != nil && f.IDs == nil && isIDName(sheet.Columns[sheet.ID]) {
		if cells, err := own.Text(sheet.Columns[sheet.ID]); err == nil && len(distinct(cells)) == len(cells) {
			f.IDs = cells
		}
	}
	switch {
	case sheet == nil:
		ids := f.IDs
		if ids == nil {
			ids = numbered("", all)
		}
		return &data.Sheet{Path: f.path, Columns: []string{""}, Rows: slices.Collect(slices.Chunk(ids, 1))}, all, nil
	case f.IDs == nil && len(sheet.Rows) != len(all):
		return nil, nil, fmt.Errorf("%s: the frame has %d rows, but %s has %d; give both ids, or make the counts agree", f.path, len(all), sheet.Path, len(sheet.Rows))
	case f.IDs == nil:
		if !f.AllFeatures {
			noteOmission(set, "the frame and the sheet share no ids, so samples follow the order of the sheet")
		}
		return sheet, all, nil
	}
	ids, err := sheetIDs(sheet)
	match := matchNames(ids, f.IDs)
	if unlisted := len(all) - match.found; unlisted > 0 {
		noteOmission(set, fmt.Sprintf("samples left out because the sheet does not list them: %d", unlisted))
	}
	return sheet, match.at, err
}

// checkSameOrder catches a sheet in another order than a frame without ids, where both have the target.
func checkSameOrder(sheet, own *data.Sheet, targets []string) error {
	for _, name := range targets {
		col, listed := sheet.Find(name)
		cells, _ := own.Text(name)
		for row, cell := range cells {
			if listed && contradicts(cell, sheet.Cell(row, col)) {
				return fmt.Errorf("%s: is %s, but the frame has %s in that place; put the sheet in the frame's order, or give both ids",
					sheet.Place(row, col), data.Quote(sheet.Cell(row, col)), data.Quote(cell))
			}
		}
	}
	return nil
}

// descriptions returns a sheet of the columns that are no features: text, and numbers that are wanted or named like ids or classes.
func (f *dataFrame) descriptions(wanted []string) *data.Sheet {
	sheet := &data.Sheet{Path: f.path, Columns: slices.Sorted(maps.Keys(f.Text)), ID: -1, Rows: make([][]string, len(f.array.IDs))}
	for _, name := range sheet.Columns {
		for sample, cell := range f.Text[name] {
			sheet.Rows[sample] = append(sheet.Rows[sample], cell)
		}
	}
	for col, name := range f.Columns {
		if !f.AllFeatures && (isIDName(name) || isClassName(name) || slices.ContainsFunc(wanted, func(other string) bool { return sameName(name, other) })) {
			sheet.Columns = append(sheet.Columns, name)
			for sample := range sheet.Rows {
				sheet.Rows[sample] = append(sheet.Rows[sample], strconv.FormatFloat(f.at(sample, col), 'f', -1, 64))
			}
		}
	}
	return sheet
}
