package input

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// readSheet reads the sample sheet, and returns nil if spec names none.
func readSheet(ctx context.Context, spec Spec) (*data.Sheet, error) {
	if spec.Samples == "" {
		return nil, nil
	}
	path, part := table.SplitPart(spec.Samples)
	if err := refuseUnread(path); err != nil {
		return nil, err
	}
	t, err := table.Open(ctx, path, part)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if len(t.OtherParts) > 0 {
		return nil, fmt.Errorf("%s: several worksheets hold tables: %s; name the one that lists the samples, as in --samples %s",
			path, data.List(append([]string{t.Part}, t.OtherParts...)), data.Quote(filepath.Base(path)+":"+t.Part))
	}
	if t.Len() < 2 {
		return nil, fmt.Errorf("%s: the sheet lists no samples; give it a header, then one row per sample", t.Path)
	}
	sheet := &data.Sheet{Path: t.Path, Decimal: t.Decimal, Assumptions: t.Assumptions}
	if sheet.Columns, err = t.Row(0); err != nil {
		return nil, err
	}
	for row := 1; row < t.Len(); row++ {
		cells, err := t.Row(row)
		if err != nil {
			return nil, err
		}
		sheet.Rows, sheet.Lines = append(sheet.Rows, cells), append(sheet.Lines, t.Line(row))
	}
	// Cells to the right of the header belong to columns without a name.
	sheet.Columns = append(sheet.Columns, make([]string, t.Width-len(sheet.Columns))...)
	if sheet.ID, err = idColumn(sheet, spec); err != nil {
		return nil, err
	}
	if first := sheet.Cell(0, sheet.ID); isIDName(first) && !isIDName(sheet.Columns[sheet.ID]) && !strings.ContainsAny(first, "_.-") {
		return nil, fmt.Errorf("%s: line %d: this looks like a second row of column names; keep one header row", t.Path, sheet.Lines[0])
	}
	return sheet, nil
}

// idColumn is the column that spec names, or else the first. If the first is a
// target, row numbers that R or pandas added, or has repeats, a column named like ids wins.
func idColumn(sheet *data.Sheet, spec Spec) (int, error) {
	if spec.ID != "" {
		return sheet.Column(spec.ID)
	}
	named := slices.IndexFunc(sheet.Columns, isIDName)
	if named <= 0 {
		return 0, nil
	}
	isIndex := named == 1 && sheet.Columns[0] == "" &&
		!slices.ContainsFunc(sheetColumn(sheet, 0), func(cell string) bool { return !data.MeansNumber(cell) })
	_, isShared := repeatAt(sheetColumn(sheet, 0))
	isShared = isShared && len(spec.Data) > 0 // a file of several samples may be named again
	if _, repeats := repeatAt(sheetColumn(sheet, named)); (isTarget(spec, sheet, 0) || isIndex || (isShared && !sheet.Has("volume"))) && (!repeats || sheet.Has("volume")) {
		return named, nil
	}
	return 0, nil
}

func sheetColumn(sheet *data.Sheet, col int) []string {
	cells := make([]string, len(sheet.Rows))
	for row := range cells {
		cells[row] = sheet.Cell(row, col)
	}
	return cells
}

// sheetIDs returns the ids of a sheet that describes a table, where each names one sample.
func sheetIDs(sheet *data.Sheet) ([]string, error) {
	const remedy = "give each sample an id of its own, or name the column of ids with --id"
	ids := sheetColumn(sheet, sheet.ID)
	if row := slices.Index(ids, ""); row == 0 {
		return nil, fmt.Errorf("%s: the id is empty; remove the row if it holds units, or else %s", sheet.Place(row, sheet.ID), remedy)
	} else if row > 0 {
		return nil, fmt.Errorf("%s: the id is empty; %s", sheet.Place(row, sheet.ID), remedy)
	}
	if row, repeats := repeatAt(ids); repeats {
		return nil, fmt.Errorf("%s: the id %s is repeated; %s", sheet.Place(row, sheet.ID), data.Quote(ids[row]), remedy)
	}
	return ids, nil
}

func isTarget(spec Spec, sheet *data.Sheet, col int) bool {
	return slices.ContainsFunc(spec.Targets, func(name string) bool {
		target, ok := sheet.Find(name)
		return ok && target == col
	})
}
