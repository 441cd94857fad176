package input

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// join ties the rows of a sheet to the samples of a table.
type join struct {
	*layout
	nameMatch // at holds, for each row of the sheet, an index into samples
	byID      bool
}

// joinSheet finds the sheet's ids in the table, which tells its orientation.
// Only a table that has none of them, and no others, goes by position.
func (s *survey) joinSheet(sheet *data.Sheet, ids, known []string) (*join, error) {
	if s.GCT != nil {
		if j := s.idsInColumns(ids, known); j != nil {
			return j, nil
		}
		return nil, fmt.Errorf("%s: none of the ids of %s (%s) is in the header (%s); make the ids agree, or name the sheet's column of ids with --id",
			s.Path, sheet.Path, data.List(ids), data.List(s.top[s.GCT.LabelColumns:]))
	}
	rows, err := s.idsInRows(sheet, ids)
	if err != nil {
		return nil, err
	}
	columns := s.idsInColumns(ids, known)
	best, other := rows, columns
	if rows == nil || (columns != nil && columns.found > rows.found) {
		best, other = columns, rows
	}
	if best == nil {
		return s.joinByPosition(sheet, ids, known)
	}
	// A long run of numbered features holds numbered ids by chance, so more matches alone prove nothing.
	if other != nil && (other.found == best.found || (2*other.found >= best.found && best.found < len(best.samples))) {
		return nil, fmt.Errorf("%s: the ids of %s stand both in the header and in %s, so samples could be rows or columns; rename the ids or the features",
			s.Path, sheet.Path, s.title(rows.idColumn))
	}
	if best.mayBeChance(ids) {
		axis, _ := best.axes()
		return nil, fmt.Errorf("%s: the ids of %s are among the numbers that label its %s, which may number features instead; give the samples ids that are not numbers, or remove those labels",
			s.Path, sheet.Path, axis)
	}
	return best, nil
}

// mayBeChance reports whether ids such as 1 to 60 may have matched the first of
// many numbered features, in a table whose samples lie the other way.
func (j *join) mayBeChance(ids []string) bool {
	if j.found == len(j.samples) || slices.ContainsFunc(ids, func(id string) bool { return !data.MeansNumber(id) }) {
		return false
	}
	if j.inColumns {
		return len(j.fields) == len(ids) || (j.nameColumn < 0 && 2*j.found < len(j.samples))
	}
	return len(j.numberColumns()) == len(ids) && !isIDName(j.name(j.idColumn))
}

// joinByID matches ids in a layout. Where its ids may as well be data, a few
// chance matches do not count.
func joinByID(l *layout, ids []string, evident bool) *join {
	m := matchNames(ids, l.ids)
	if m.found == 0 {
		return nil
	}
	if !evident {
		if _, repeats := repeatAt(l.ids); 2*m.found < min(len(ids), len(l.ids)) || (repeats && m.found < len(ids)-len(m.repeated)) {
			return nil
		}
	}
	return &join{l, m, true}
}

// idColumns returns a join for each column that holds some of the ids. One that
// is trusted needs no other sign of being ids.
func (s *survey) idColumns(ids []string, trusted func(col int) bool) []*join {
	var joins []*join
	for i, l := range s.labelers {
		view := *s
		view.header = s.header && !s.startsWithSample(l, ids)
		if j := joinByID(view.inRows(&s.labelers[i]), ids, l.evident || trusted(l.col)); j != nil {
			joins = append(joins, j)
		}
	}
	return joins
}

// idsInRows picks the column that holds the sheet's ids, and returns nil if none does.
func (s *survey) idsInRows(sheet *data.Sheet, ids []string) (*join, error) {
	joins := s.idColumns(ids, func(col int) bool { return s.sharesIDName(col, sheet) })
	// Row numbers that R or pandas added yield to real ids, even to ones that do not match.
	if slices.ContainsFunc(s.labelers[1:], func(l labelColumn) bool { return s.sharesIDName(l.col, sheet) }) || len(joins) > 1 {
		joins = slices.DeleteFunc(joins, func(j *join) bool { return s.isRowNumbers(j.idColumn) })
	}
	if len(joins) == 0 {
		return nil, nil
	}
	if i := slices.IndexFunc(joins, func(j *join) bool { return s.sharesIDName(j.idColumn, sheet) }); i >= 0 {
		return joins[i], nil
	}
	best := slices.MaxFunc(joins, func(a, b *join) int { return cmp.Compare(a.found, b.found) })
	for _, j := range joins {
		if j.found == best.found && !slices.Equal(j.at, best.at) {
			return nil, fmt.Errorf("%s: %s and %s both hold the ids of %s, in different orders; name the right one %s",
				s.Path, s.title(best.idColumn), s.title(j.idColumn), sheet.Path, data.Quote(sheet.Columns[sheet.ID]))
		}
	}
	return best, nil
}

// startsWithSample reports whether row 0, though it looks like a header, is a sample of the sheet.
func (s *survey) startsWithSample(l labelColumn, ids []string) bool {
	return slices.Contains(ids, l.cells[0]) && !slices.Contains(l.cells[1:], l.cells[0])
}

func (s *survey) sharesIDName(col int, sheet *data.Sheet) bool {
	return s.name(col) != "" && data.FoldName(s.name(col)) == data.FoldName(sheet.Columns[sheet.ID])
}

func (s *survey) isRowNumbers(col int) bool {
	name := data.FoldName(s.name(col))
	return col == 0 && s.whole[0] && s.header && (name == "" || name == "unnamed: 0")
}

// idsInColumns tries row 0 as ids, and returns nil if it holds none.
func (s *survey) idsInColumns(ids, known []string) *join {
	m := matchNames(ids, s.top)
	if m.found == 0 || (m.found == 1 && slices.Contains(m.at, 0) && s.text[0]) { // the corner of a table with no header
		return nil
	}
	listed := slices.DeleteFunc(m.at, func(col int) bool { return col < 0 })
	view := *s
	view.header = true
	return joinByID(view.inColumns(listed, known), ids, s.header)
}

func (s *survey) joinByPosition(sheet *data.Sheet, ids, known []string) (*join, error) {
	s.countInHeader(known)
	if err := s.refuseUnits(); err != nil {
		return nil, err
	}
	l := s.inRows(nil)
	own := s.ownIDs(known)
	switch {
	case !s.header && len(l.samples) != len(ids) && len(s.numberColumns()) == len(ids):
		l = s.inColumns(nil, known)
	case own != nil && !s.isRowNumbers(own.col):
		return nil, fmt.Errorf("%s: none of the ids of %s (%s) is in the header or in %s (%s); make the ids agree, or name the sheet's column of ids with --id",
			s.Path, sheet.Path, data.List(ids[:min(3, len(ids))]), s.title(own.col), data.List(own.cells[s.body():min(s.body()+3, s.Len())]))
	}
	if len(l.samples) != len(ids) {
		axis, _ := l.axes()
		return nil, fmt.Errorf("%s: the table has %d %s of data and none of the ids of %s, which lists %d samples; give the table those ids, or make the counts agree",
			s.Path, len(l.samples), axis, sheet.Path, len(ids))
	}
	return &join{layout: l, nameMatch: nameMatch{at: data.Indices(len(ids)), found: len(ids)}}, nil
}

// check makes sure that the needed rows of the sheet each have one sample.
func (j *join) check(sheet *data.Sheet, ids []string, needed []int) error {
	if len(j.repeated) > 0 {
		return j.errRepeated(ids[j.repeated[0]])
	}
	if missing := j.missing(ids, needed); missing != nil {
		axis, _ := j.axes()
		return fmt.Errorf("%s: its %s lack %d of the ids of %s: %s; correct the ids, or leave those samples out with --where",
			j.Path, axis, len(missing), sheet.Path, data.List(missing))
	}
	return nil
}

func (j *join) notes() []string {
	if !j.byID {
		return []string{"the table has no ids, so samples follow the order of the sheet"}
	}
	notes := []string{"joined to the sheet by id"}
	if j.loose > 0 {
		notes = append(notes, fmt.Sprintf("ids that match only apart from case, spaces or zeros: %d", j.loose))
	}
	return notes
}

func (j *join) omissions() (notes []string) {
	if !j.byID {
		return nil
	}
	unlisted := slices.Clone(j.ids)
	if !j.inColumns && j.hasUnits() && !slices.Contains(j.at, 0) {
		notes, unlisted[0] = append(notes, fmt.Sprintf("line %d is skipped as a row of units", j.Line(1))), ""
	}
	for _, at := range j.at {
		if at >= 0 {
			unlisted[at] = ""
		}
	}
	if unlisted = slices.DeleteFunc(unlisted, func(id string) bool { return id == "" }); len(unlisted) > 0 {
		notes = append(notes, "samples left out because the sheet does not list them: "+data.List(unlisted))
	}
	return notes
}
