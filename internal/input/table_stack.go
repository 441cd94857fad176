package input

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
)

// stack is several tables that hold different samples with the same features.
type stack struct {
	tables []*choice
	ids    []string
	sheet  *data.Sheet // a row per id; nil if nothing describes the samples
	homes  []home      // by id
}

// home is a sample's table, or -1 if none has it, and its place in that table's choice.
type home struct{ table, at int }

// openStack is openTable for several tables. Conditions and levels apply to all of them together.
func openStack(ctx context.Context, spec Spec, sheet *data.Sheet, wanted []string) (*data.Set, error) {
	var st stack
	for _, name := range spec.Data {
		s, err := openSurvey(ctx, name, sheet)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		if sheet == nil {
			err = st.addAlone(ctx, s, spec, wanted)
		} else {
			err = st.addListed(ctx, s, sheet, knownNames(spec, wanted), wanted)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := st.mergeSheets(); err != nil {
		return nil, err
	}
	rows, kept, err := st.selectSamples(spec, sheet)
	if err != nil {
		return nil, err
	}
	set := &data.Set{IDs: data.Pick(st.ids, rows), Sheet: st.sheet.Pick(rows), Kept: kept}
	if err := st.read(ctx, spec, data.Pick(st.homes, rows), set); err != nil {
		return nil, err
	}
	if left := leftOut(len(st.ids), rows, kept); left > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("samples left out by --where: %d", left))
	}
	return set, nil
}

// addAlone appends the samples of a table that has no sheet. The first table's names tell how the others lie.
func (st *stack) addAlone(ctx context.Context, s *survey, spec Spec, wanted []string) error {
	if len(st.tables) > 0 && spec.Like == nil {
		first := st.tables[0]
		spec.Like = &data.Space{Features: len(first.fields), Names: first.names}
	}
	c, err := chooseAlone(ctx, s, spec, wanted)
	if err != nil {
		return err
	}
	if c.ids == nil {
		c.sampleIDs = numbered(filepath.Base(c.Path)+":", c.picked)
	}
	for at, id := range c.sampleIDs {
		st.ids, st.homes = append(st.ids, id), append(st.homes, home{len(st.tables), at})
	}
	st.tables = append(st.tables, c)
	if i, repeats := repeatAt(st.ids); repeats {
		return st.errShared(c, slices.Index(st.ids, st.ids[i]))
	}
	return nil
}

// addListed finds some of the sheet's samples in a table.
func (st *stack) addListed(ctx context.Context, s *survey, sheet *data.Sheet, known, wanted []string) (err error) {
	if st.ids == nil {
		if st.ids, err = sheetIDs(sheet); err != nil {
			return err
		}
		st.homes = slices.Repeat([]home{{table: -1}}, len(st.ids))
	}
	j, err := s.joinSheet(sheet, st.ids, known)
	if err != nil {
		return err
	}
	if !j.byID {
		return fmt.Errorf("%s: the table has none of the ids of %s, by which several tables are joined; give it those ids", s.Path, sheet.Path)
	}
	if err := j.check(sheet, st.ids, nil); err != nil {
		return err
	}
	c := j.choose(sheet, st.ids)
	for row, at := range j.at {
		if at < 0 {
			continue
		}
		if st.homes[row].table >= 0 {
			return st.errShared(c, row)
		}
		st.homes[row] = home{len(st.tables), row}
	}
	st.tables = append(st.tables, c)
	return c.lendColumns(ctx, wanted)
}

func (st *stack) errShared(c *choice, sample int) error {
	return fmt.Errorf("%s: the sample %s is in %s too; give tables of different samples with the same features, or merge the features into one table",
		c.Path, data.Quote(st.ids[sample]), st.tables[st.homes[sample].table].Path)
}

// mergeSheets takes each row from the sheet of the table that has the sample, and so lent it cells.
func (st *stack) mergeSheets() error {
	first := st.tables[0]
	if first.sheet == nil {
		return nil
	}
	merged := *first.sheet
	merged.Rows, merged.Lines, merged.Borrowed = nil, nil, slices.Clone(merged.Borrowed)
	paths, decimal := first.Path, first.Decimal
	for _, c := range st.tables[1:] {
		if len(c.sheet.Columns) != len(merged.Columns) || !slices.EqualFunc(c.sheet.Columns[1:], merged.Columns[1:], sameName) {
			return fmt.Errorf("%s: the samples are described by %s, but in %s by %s; give each table those that the flags name, or move them to a sample sheet",
				c.Path, data.List(c.sheet.Columns), first.Path, data.List(merged.Columns))
		}
		if paths += " or " + c.Path; c.Decimal != decimal {
			decimal = data.DecimalUnknown
		}
	}
	if merged.Path == first.Path {
		merged.Path = paths
	} else {
		merged.Lines = first.sheet.Lines
	}
	for k, lent := range merged.Borrowed {
		merged.Borrowed[k] = data.Borrowed{Column: lent.Column, Path: paths, Decimal: decimal}
	}
	for row, h := range st.homes {
		if h.table < 0 {
			h = home{0, row}
		}
		own := st.tables[h.table].sheet
		merged.Rows = append(merged.Rows, own.Rows[h.at])
		for k := range merged.Borrowed {
			merged.Borrowed[k].Lines = append(merged.Borrowed[k].Lines, own.Borrowed[k].Lines[h.at])
		}
	}
	st.sheet = &merged
	return nil
}

func sameName(a, b string) bool { return data.FoldName(a) == data.FoldName(b) }

// selectSamples is selectLevels, and checks that some table has each sample that is needed.
func (st *stack) selectSamples(spec Spec, sheet *data.Sheet) (rows, kept []int, err error) {
	if st.sheet == nil {
		return data.Indices(len(st.ids)), nil, nil
	}
	needed, err := neededRows(sheet, spec.Where)
	if err != nil {
		return nil, nil, err
	}
	if rows, kept, err = selectLevels(st.sheet, spec.Where, spec.Levels); err != nil {
		return nil, nil, err
	}
	absent := slices.DeleteFunc(slices.Concat(needed, rows), func(row int) bool { return st.homes[row].table >= 0 })
	if slices.Sort(absent); len(absent) > 0 {
		return nil, nil, fmt.Errorf("%s: none of the tables has the ids %s; give the table that holds them, or leave those samples out with --where",
			sheet.Path, data.List(data.Pick(st.ids, slices.Compact(absent))))
	}
	return rows, kept, nil
}

// read fills the set with the samples at homes, lined up with the model or else with the first table in use.
func (st *stack) read(ctx context.Context, spec Spec, homes []home, set *data.Set) error {
	places, chosen := make([][]int, len(st.tables)), make([][]int, len(st.tables))
	for i, h := range homes {
		places[h.table], chosen[h.table] = append(places[h.table], i), append(chosen[h.table], h.at)
	}
	values := make(data.Rows[float64], len(homes))
	set.Origins = make([]data.Origin, len(homes))
	var parts []*features
	for k, c := range st.tables {
		if c.picked = data.Pick(c.picked, chosen[k]); len(c.picked) == 0 {
			continue
		}
		f, err := readFeatures(ctx, c, Spec{Like: spec.Like, Resample: spec.Resample})
		if err == nil && spec.Like == nil && parts != nil {
			err = f.follow(parts[0], spec.Resample)
		}
		if err != nil {
			return err
		}
		origins, err := f.origins()
		if err != nil {
			return err
		}
		for n, i := range places[k] {
			values[i], set.Origins[i] = f.values[n], origins[n]
		}
		parts = append(parts, f)
	}
	all := parts[0]
	if all.values, all.sheet = values, set.Sheet; spec.Like == nil {
		all.dropRepeatsOf(spec.Targets)
	}
	if len(all.kept) == 0 {
		return errNoFeatures(all.Path)
	}
	set.Source, set.Space = values, all.space(spec.Like)
	for _, f := range parts {
		f.explain(set)
	}
	return nil
}
