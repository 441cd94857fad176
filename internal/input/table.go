package input

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// openTable reads the samples of tables. The sheet, if any, is whole:
// spec.Where is applied here, since it may name the table's own columns.
//
// A survey of the table finds its header and labels, a layout says which way the
// samples lie, a join ties them to the sheet, and the features are what is left.
func openTable(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	wanted, err := wantedColumns(spec, sheet)
	if err != nil {
		return nil, err
	}
	if len(spec.Data) > 1 {
		return openStack(ctx, spec, sheet, wanted)
	}
	s, err := openSurvey(ctx, spec.Data[0], sheet)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var c *choice
	if sheet == nil {
		c, err = chooseAlone(ctx, s, spec, wanted)
	} else {
		c, err = chooseListed(ctx, s, spec, sheet, wanted)
	}
	if err != nil {
		return nil, err
	}
	if err := c.keepWhere(spec); err != nil {
		return nil, err
	}
	f, err := readFeatures(ctx, c, spec)
	if err != nil {
		return nil, err
	}
	set := &data.Set{Source: f.values, Space: f.space(spec.Like), IDs: c.sampleIDs, Sheet: c.sheet, Kept: c.kept}
	f.explain(set)
	set.Origins, err = f.origins()
	return set, err
}

// openSurvey opens a table as the user names it, and looks it over. The caller closes it.
func openSurvey(ctx context.Context, name string, sheet *data.Sheet) (*survey, error) {
	path, part := table.SplitPart(name)
	t, err := table.Open(ctx, path, part)
	if err != nil {
		return nil, err
	}
	s, err := surveyTable(ctx, t, func(name string) bool {
		return sheet != nil && data.FoldName(name) == data.FoldName(sheet.Columns[sheet.ID])
	})
	if err == nil && s.Len() == s.body() {
		err = fmt.Errorf("%s: the table has a header and no data; check that it was saved whole", t.Path)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return s, nil
}

// explain adds to a set's notes what was understood of the table, and what was left out.
func (f *features) explain(set *data.Set) {
	name := filepath.Base(f.Path)
	for _, note := range slices.Concat(f.Notes, f.describe(), f.choice.notes) {
		set.Notes = append(set.Notes, name+": "+note)
	}
	omissions := slices.Concat(f.Assumptions, f.doubts, f.omissions, f.notes)
	if len(f.OtherParts) > 0 {
		omissions = append(omissions, fmt.Sprintf("only worksheet %s is read, not %s; to choose another, write %s:NAME",
			data.Quote(f.Part), data.List(f.OtherParts), name))
	}
	for _, note := range omissions {
		noteOmission(set, name+": "+note)
	}
}

func (f *features) origins() ([]data.Origin, error) {
	path, _ := table.SplitPart(f.Path)
	file, err := filepath.Abs(path)
	origins := make([]data.Origin, len(f.picked))
	for k, i := range f.picked {
		origins[k] = data.Origin{File: file, Part: f.Part, Index: i, InColumn: f.inColumns, Resampled: f.resampled}
		if f.ids != nil {
			origins[k].Name = f.ids[i]
		}
	}
	return origins, err
}
