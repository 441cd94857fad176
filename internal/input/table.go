package input

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// openTable reads the samples of tables. The sheet, if any, is whole:
// spec.Where is applied here, since it may name the table's own columns.
//
// A survey of each table finds its header and labels, and a layout says where its samples
// are. Only then are the samples enrolled, and their features read.
//
// A table for a model is tried both as it shows itself and as the model's own table was
// stated to lie. Names can tell which is right; without names the model's layout goes first.
func openTable(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	if spec.Like == nil {
		return readTables(ctx, spec, sheet)
	}
	first, second := spec, spec
	first.Layout, second.Layout = layoutsFor(spec.Like, spec.Layout)
	if spec.Like.Names == nil {
		first, second = second, first
	}
	set, err := readTables(ctx, first, sheet)
	if err != nil && (first.Layout.Header != second.Layout.Header || first.Layout.Names != second.Layout.Names) {
		if set, secondErr := readTables(ctx, second, sheet); secondErr == nil {
			return set, nil
		}
	}
	return set, err
}

// layoutsFor adds to a stated layout the words that a model's table took for missing, and then also
// where its header and its names were. Of what it left out, only the places of features are passed on:
// a new sample may bear an old one's name, and features are picked by the model's names anyway.
func layoutsFor(model *data.Space, stated data.Layout) (own, asModel data.Layout) {
	kept, unnamedField := model.Layout, "column "
	if kept.SamplesIn == data.InColumns {
		unnamedField = "line "
	}
	kept.Exclude = slices.DeleteFunc(slices.Clone(kept.Exclude), func(name string) bool {
		return !strings.HasPrefix(data.FoldName(name), unnamedField)
	})
	own = stated.Or(data.Layout{Exclude: kept.Exclude, Missing: kept.Missing})
	return own, own.Or(data.Layout{Header: kept.Header, Names: kept.Names})
}

func readTables(ctx context.Context, spec Spec, sheet *data.Sheet) (_ *data.Set, failed error) {
	wanted, err := wantedColumns(spec)
	if err != nil {
		return nil, err
	}
	wanted = slices.DeleteFunc(wanted, sheet.Has)
	c, err := gatherClues(spec, sheet, wanted)
	if err != nil {
		return nil, err
	}
	var tables []*layout
	for _, name := range spec.Data {
		path, part := table.SplitPart(name)
		s, err := openSurvey(ctx, path, part, c)
		if err != nil {
			return nil, err
		}
		defer closeTable(s.Table, &failed)
		l, err := s.layOut()
		if err != nil {
			return nil, err
		}
		if tables = append(tables, l); c.like == nil && len(spec.Data) > 1 { // the first table shows how the others lie
			c.like = &data.Space{Features: len(l.fields.at), Names: l.fields.labels, Layout: data.Layout{SamplesIn: l.samples.String()}}
			c.known = slices.Concat(wanted, l.fields.labels)
		}
	}
	st, err := enrol(ctx, tables, spec, sheet, wanted)
	if err != nil {
		return nil, err
	}
	rows, kept, err := st.selectSamples(spec, sheet)
	if err != nil {
		return nil, err
	}
	set := &data.Set{IDs: data.Pick(sheetColumn(st.sheet, st.sheet.ID), rows), Kept: kept}
	if sheet != nil || len(wanted) > 0 {
		set.Sheet = st.sheet.Pick(rows)
	}
	if err := st.read(ctx, spec, data.Pick(st.homes, rows), set); err != nil {
		return nil, err
	}
	recordSelection(set, st.sheet, spec.Where, len(st.homes), rows, kept)
	if left := leftOut(len(st.homes), rows, kept); left > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("samples left out by --where: %d", left))
	}
	return set, st.checkExcluded(spec)
}

// closeTable passes on that a file changed while it was read, which explains any other error too.
func closeTable(t *table.Table, failed *error) { *failed = cmp.Or(t.Close(), *failed) }

func gatherClues(spec Spec, sheet *data.Sheet, wanted []string) (clues, error) {
	c := clues{stated: spec.Layout, sheet: sheet, known: wanted, like: spec.Like, heldIDs: func(string) bool { return false }}
	if spec.Like != nil {
		c.known = slices.Concat(wanted, spec.Like.Names)
	}
	if sheet == nil {
		return c, nil
	}
	ids, err := sheetIDs(sheet)
	c.ids, c.heldIDs = newIDIndex(ids), func(heading string) bool { return heading != "" && sameName(heading, sheet.Columns[sheet.ID]) }
	return c, err
}

// enrol makes one sheet of all samples, with the wanted columns that only the tables have.
func enrol(ctx context.Context, tables []*layout, spec Spec, sheet *data.Sheet, wanted []string) (st *stack, err error) {
	first := tables[0]
	if sheet == nil {
		st, err = enrolAlone(tables)
	} else if st, err = enrolListed(tables, sheet); err == nil && first.samples.labels == nil {
		err = first.checkSharedTargets(ctx, spec.Targets)
	}
	for _, name := range wanted {
		if err == nil && !st.sheet.Has(name) {
			err = st.lend(ctx, name)
		}
		if err == nil && sheet == nil && spec.Like == nil && !st.sheet.Has(name) && slices.Contains(spec.Targets, name) {
			err = errNoField(first.survey, name)
		}
	}
	return st, err
}

func errNoField(s *survey, name string) error {
	return fmt.Errorf("%s: no column or row is named %s; choose one of %s, or give a sheet with --samples", s.Path, data.Quote(name), data.List(s.top))
}

// checkExcluded keeps a typing error from leaving in what was meant to be left out.
func (st *stack) checkExcluded(spec Spec) error {
	for _, name := range spec.Layout.Exclude {
		hasIt := func(l *layout) bool {
			return slices.ContainsFunc(l.excluded, func(label string) bool { return sameName(label, name) })
		}
		if spec.Like == nil && !strings.Contains(name, "*") && !slices.ContainsFunc(st.tables, hasIt) {
			return fmt.Errorf("%s: --exclude %s names no row or column; correct it, or leave it out", pathsOf(st.tables), data.Quote(name))
		}
	}
	return nil
}

// read fills the set with the samples at homes, lined up with the model or else with the first table in use.
func (st *stack) read(ctx context.Context, spec Spec, homes []home, set *data.Set) error {
	places, chosen := map[*layout][]int{}, map[*layout][]int{}
	for i, h := range homes {
		places[h.layout], chosen[h.layout] = append(places[h.layout], i), append(chosen[h.layout], h.sample)
	}
	values := make(data.Rows[float64], len(homes))
	set.Origins = make([]data.Origin, len(homes))
	var parts []*features
	for _, l := range st.tables {
		if chosen[l] == nil {
			continue
		}
		f, err := readFeatures(ctx, l, chosen[l], set.Sheet, spec)
		if err == nil && spec.Like == nil && parts != nil {
			err = f.follow(parts[0], spec.Resample)
		}
		if err != nil {
			return err
		}
		for k, origin := range f.origins() {
			values[places[l][k]], set.Origins[places[l][k]] = f.values[k], origin
		}
		parts = append(parts, f)
	}
	all := parts[0]
	if all.values = values; spec.Like == nil {
		all.dropRepeatsOf(set.Sheet, spec.Targets)
	}
	if len(all.fields.at) == 0 {
		return errNoFeatures(all.Path)
	}
	set.Source, set.Space, set.Corner = values, all.space(spec.Like), all.corner(all.layout)
	name := func(f *features) string { return filepath.Base(f.Path) }
	notes, omissions := notesOnce(parts, name, (*features).understood), notesOnce(parts, name, (*features).leftOut)
	set.Notes, set.Omissions = slices.Concat(notes, omissions), omissions
	set.Reading.Blocks = []data.BlockReading{{Dropped: droppedFrom(parts)}}
	return nil
}

func (f *features) understood() []string {
	return slices.Concat(f.Notes, []string{f.describe()}, f.notes)
}

func (f *features) leftOut() []string {
	omissions := slices.Concat(f.Omissions(), f.omissions)
	if len(f.OtherParts) > 0 {
		omissions = append(omissions, fmt.Sprintf("only worksheet %s is read, not %s; to choose another, write %s:NAME",
			data.Quote(f.Part), data.List(f.OtherParts), filepath.Base(f.Path)))
	}
	return omissions
}

// origins says where the samples that were read lie. Their indices count as they would without ids or a sheet.
func (f *features) origins() []data.Origin {
	path, _ := table.SplitPart(f.Path)
	file, all, origins := absolute(path), f.unnamed(f.samples.String()).samples.at, make([]data.Origin, len(f.samples.at))
	header := table.NoHeader
	if f.body > 0 {
		header = f.Line(f.body - 1)
	}
	for k, at := range f.samples.at {
		index, found := slices.BinarySearch(all, at)
		if !found {
			index = -1
		}
		origins[k] = data.Origin{File: file, Part: f.Part, Header: header, Index: index, Name: f.samples.label(k), InColumn: !f.samples.isRows, Resampled: f.resampled}
	}
	return origins
}
