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
func readSheet(ctx context.Context, spec Spec) (_ *data.Sheet, failed error) {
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
	defer closeTable(t, &failed)
	if len(t.OtherParts) > 0 {
		return nil, fmt.Errorf("%s: several worksheets hold tables: %s; name the one that lists the samples, as in --samples %s",
			path, data.List(append([]string{t.Part}, t.OtherParts...)), data.Quote(filepath.Base(path)+":"+t.Part))
	}
	rows := make([][]string, t.Len())
	for row := range rows {
		if rows[row], err = t.Row(row); err != nil {
			return nil, err
		}
	}
	sheet := &data.Sheet{Path: t.Path, Decimal: t.Decimal, Assumptions: t.Omissions()}
	header, err := sheetHeader(t, rows, spec)
	if err != nil {
		return nil, err
	}
	// Cells to the right of the header belong to columns without a name.
	if sheet.Columns = []string{"file"}; header >= 0 {
		sheet.Columns = t.Cells(header, t.Width)
	}
	firstCells := make([]string, len(rows))
	for row, cells := range rows {
		firstCells[row] = cells[0]
	}
	remarks, summaries := t.Remarks(), findSummaries(firstCells, true)
	var strays []string
	for row, cells := range rows {
		switch {
		case row == header:
		case row < header || strings.HasPrefix(cells[0], "#q2:") || remarks[row] || summaries[row] && len(summaries) < len(rows)/2 || header >= 0 && t.Width > 1 && slices.Equal(cells, rows[header]):
			strays = append(strays, fmt.Sprintf("%s (line %d)", strings.TrimSpace(strings.Join(cells[:min(2, len(cells))], " ")), t.Line(row)))
		default:
			sheet.Rows, sheet.Lines = append(sheet.Rows, cells), append(sheet.Lines, t.Line(row))
		}
	}
	if strays != nil {
		sheet.Assumptions = append(sheet.Assumptions, "rows left out as headers, remarks or totals: "+data.List(strays))
	}
	if len(sheet.Rows) == 0 {
		return nil, fmt.Errorf("%s: the sheet lists no samples; give it a header, then one row per sample", t.Path)
	}
	if sheet.ID, err = idColumn(sheet, spec); err != nil {
		return nil, err
	}
	if first := sheet.Cell(0, sheet.ID); isIDName(first) && !isIDName(sheet.Columns[sheet.ID]) && !strings.ContainsAny(first, "_.-") {
		return nil, fmt.Errorf("%s: line %d: this looks like a second row of column names; keep one header row", t.Path, sheet.Lines[0])
	}
	return sheet, nil
}

// sheetHeader finds the row that names a sheet's columns: the first, unless only a later one has
// the names that flags give, or the first ones start with #. It returns -1 for a bare list of files.
func sheetHeader(t *table.Table, rows [][]string, spec Spec) (int, error) {
	names, err := wantedColumns(spec)
	if spec.ID != "" {
		names = append(names, spec.ID)
	}
	names, top := distinct(names), rows[0]
	_, kind := splitExtension(strings.Split(top[0], ":")[0])
	if _, whole := splitExtension(top[0]); t.Width == 1 && (kind != "" || whole != "") {
		return -1, err
	}
	commented := strings.HasPrefix(top[0], "#")
	for row := 1; row < min(len(rows)-1, maxHeaderRows); row++ {
		found := countFound(names, rows[row])
		if commented && !strings.HasPrefix(rows[row][0], "#") {
			if commented = false; found > 0 || isIDName(rows[row][0]) {
				return row, err
			}
		}
		_, repeats := repeatAt(slices.DeleteFunc(slices.Clone(rows[row]), func(cell string) bool { return cell == "" }))
		if found > 0 && found == len(names) && !repeats && countFound(names, top) == 0 && (spec.ID != "" || slices.ContainsFunc(rows[row], isIDName)) {
			return row, err
		}
	}
	// A heading is unlike the cells below it.
	isValue := func(col int) bool {
		return data.MeansNumber(top[col]) || slices.ContainsFunc(rows[1:], func(cells []string) bool { return col < len(cells) && top[col] != "" && cells[col] == top[col] })
	}
	if kind != "" || len(top) > 1 && top[0] != "" && countFound(names, top) == 0 && !isLabelName(top[0]) && countFunc(data.Indices(len(top))[1:], isValue) == len(top)-1 {
		return 0, fmt.Errorf("%s: line %d: %s looks like a sample, and the sheet needs a header; add a first line that names its columns", t.Path, t.Line(0), data.List(top))
	}
	return 0, err
}

// idColumn is the column that spec names, or else the first. If the first is a
// target, row numbers that R or pandas added, or has repeats, a column named like ids wins.
func idColumn(sheet *data.Sheet, spec Spec) (int, error) {
	if spec.ID != "" {
		return sheet.Column(spec.ID)
	}
	isIndex := isIndexTitle(sheet.Columns[0]) && countFunc(sheetColumn(sheet, 0), data.MeansNumber) == len(sheet.Rows)
	named := slices.IndexFunc(sheet.Columns, func(name string) bool {
		if isIndex {
			return (isLabelName(name) || isSampleTitle(name)) && !isIndexTitle(name)
		}
		return isIDName(name)
	})
	if named <= 0 {
		return 0, nil
	}
	_, isShared := repeatAt(sheetColumn(sheet, 0))
	isShared = isShared && len(spec.Data) > 0 // a file of several samples may be named again
	if _, repeats := repeatAt(sheetColumn(sheet, named)); (isTarget(spec, sheet, 0) || isIndex || (isShared && !sheet.Has(volumeName))) && (!repeats || sheet.Has(volumeName)) {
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
