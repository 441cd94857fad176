package input

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/format/table"
)

// openTable reads the samples of a text table. The sheet, if any, is whole:
// spec.Where is applied here, since it may name the table's own columns.
//
// A survey of the table finds its header and labels, a layout says which way the
// samples lie, a join ties them to the sheet, and the features are what is left.
func openTable(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	if len(spec.Data) != 1 {
		return nil, fmt.Errorf("%s: only one table can be read at a time; join them into one file", data.List(spec.Data))
	}
	wanted, err := wantedColumns(spec, sheet)
	if err != nil {
		return nil, err
	}
	t, err := table.Open(spec.Data[0])
	if err != nil {
		return nil, err
	}
	defer t.Close()
	s, err := surveyTable(ctx, t, func(name string) bool {
		return sheet != nil && data.FoldName(name) == data.FoldName(sheet.Columns[sheet.ID])
	})
	if err != nil {
		return nil, err
	}
	if s.Len() == s.body() {
		return nil, fmt.Errorf("%s: the table has a header and no data; check that it was saved whole", t.Path)
	}
	var c *choice
	if sheet == nil {
		c, err = chooseAlone(ctx, s, spec, wanted)
	} else {
		c, err = chooseListed(ctx, s, spec, sheet, wanted)
	}
	if err != nil {
		return nil, err
	}
	return c.read(ctx, spec)
}

// read makes the set of the chosen samples.
func (c *choice) read(ctx context.Context, spec Spec) (*data.Set, error) {
	file, err := filepath.Abs(c.Path)
	if err != nil {
		return nil, err
	}
	f, err := readFeatures(ctx, c, spec)
	if err != nil {
		return nil, err
	}
	set := &data.Set{Source: f.values, Space: f.space(spec.Like), IDs: c.sampleIDs, Sheet: c.sheet, Kept: c.kept}
	for _, note := range slices.Concat(c.Notes, c.describe(), c.notes) {
		set.Notes = append(set.Notes, filepath.Base(file)+": "+note)
	}
	for _, note := range slices.Concat(c.omissions, f.notes) {
		set.Omissions = append(set.Omissions, filepath.Base(file)+": "+note)
	}
	set.Notes = append(set.Notes, set.Omissions...)
	for _, i := range c.picked {
		origin := data.Origin{File: file, Index: i, InColumn: c.inColumns}
		if c.ids != nil {
			origin.Name = c.ids[i]
		}
		set.Origins = append(set.Origins, origin)
	}
	return set, nil
}
