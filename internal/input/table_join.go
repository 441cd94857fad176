package input

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// join is a layout in which some of the sheet's ids were found.
type join struct {
	*layout
	idMatch
}

// joinSheet finds the sheet's ids in the table, which tells its orientation.
// Only a table that has none of them, and no others, goes by position.
func (s *survey) joinSheet() (*layout, error) {
	var best *join
	for _, how := range []likeness{exactly, bySpelling, byPart} {
		if best != nil && (how == byPart || best.found == min(len(s.ids.ids), len(best.rows))) {
			break
		}
		var err error
		if best, err = s.findIDs(how); err != nil {
			return nil, err
		}
	}
	if best == nil {
		return s.joinByPosition()
	}
	l := best.layout
	if first, second, repeats := best.repeat(); repeats {
		return nil, l.errRepeated(first, second)
	}
	l.sheetRows, l.notes = best.rows, append(l.notes, "joined to the sheet by id")
	if note := best.note(s.ids, l.samples.labels); note != "" {
		l.omissions = append(l.omissions, note)
	}
	return l, nil
}

// findIDs looks for the sheet's ids down the columns and along the header. It returns nil if they are in neither.
func (s *survey) findIDs(how likeness) (*join, error) {
	var rows, columns *join
	if s.GCT == nil && s.stated.SamplesIn != data.InColumns {
		var err error
		if rows, err = s.idsInRows(how); err != nil {
			return nil, err
		}
	}
	if s.stated.SamplesIn != data.InRows {
		columns = s.idsInColumns(how)
	}
	best, other := rows, columns
	if rows == nil || (columns != nil && columns.found > rows.found) {
		best, other = columns, rows
	}
	// A long run of numbered features holds numbered ids by chance, so more matches alone prove nothing.
	if other != nil && (other.found == best.found || (2*other.found >= best.found && best.found < len(best.rows))) {
		return nil, s.errUnsettled(fmt.Sprintf("the ids of %s stand both in the header and in %s, so samples could be rows or columns", s.sheet.Path, s.title(rows.labelColumn)))
	}
	if best != nil && s.stated.SamplesIn == "" && best.mayBeChance() {
		return nil, s.errUnsettled(fmt.Sprintf("the ids of %s are among the numbers that label its %s, which may number features instead", s.sheet.Path, best.samples))
	}
	return best, nil
}

// mayBeChance reports whether ids such as 1 to 60 may have matched the first of
// many numbered features, in a table whose samples lie the other way.
func (j *join) mayBeChance() bool {
	switch listed := len(j.ids.ids); {
	case j.found == len(j.rows) || !j.ids.areNumbers:
		return false
	case j.samples.isRows:
		return j.columnsOfNumbers() == listed && !isIDName(j.name(j.labelColumn))
	default:
		return len(j.fields.at) == listed || (j.labelColumn < 0 && 2*j.found < len(j.rows))
	}
}

// idColumns returns a join for each column that holds some of the ids.
func (s *survey) idColumns(how likeness) []*join {
	var joins []*join
	for i, column := range s.labelColumns() {
		if (how == byPart && (!column.evident || s.isRowNumbers(column.col))) || s.ids.match(column.cells, min(how, bySpelling)).found == 0 && how != byPart {
			continue
		}
		view := *s
		if top := column.cells[0]; s.Header == 0 && s.body == 1 && s.ids.has(top) && !slices.Contains(column.cells[1:], top) {
			view.body = 0 // it looked like a header, but the sheet lists it
		}
		l := view.inRows(&s.labelers[i])
		if j := (&join{l, s.ids.match(l.samples.labels, how)}); j.holds(column.evident || s.heldIDs(s.name(column.col)), how, s.columnsOfNumbers) {
			joins = append(joins, j)
		}
	}
	return joins
}

// holds reports whether a match is more than chance. In labels that may as well be data a
// few do not count, nor do numbers within names if there are as many features as ids.
func (j *join) holds(areLabels bool, how likeness, features func() int) bool {
	listed := len(j.ids.ids)
	if j.found == 0 || (how == byPart && j.byNumber && features() == listed) {
		return false
	}
	_, repeats := repeatAt(j.samples.labels)
	return areLabels || (2*j.found >= min(listed, len(j.rows)) && (!repeats || j.found >= listed))
}

// idsInRows picks the column that holds the sheet's ids, and returns nil if none does.
func (s *survey) idsInRows(how likeness) (*join, error) {
	joins := s.idColumns(how)
	// Row numbers that R or pandas added yield to real ids, even to ones that do not match.
	if slices.ContainsFunc(s.labelers[1:], func(l labelColumn) bool { return s.heldIDs(s.name(l.col)) }) || len(joins) > 1 {
		joins = slices.DeleteFunc(joins, func(j *join) bool { return s.isRowNumbers(j.labelColumn) })
	}
	if len(joins) == 0 {
		return nil, nil
	}
	if i := slices.IndexFunc(joins, func(j *join) bool { return s.heldIDs(s.name(j.labelColumn)) }); i >= 0 {
		return joins[i], nil
	}
	best := slices.MaxFunc(joins, func(a, b *join) int { return cmp.Compare(a.found, b.found) })
	for _, j := range joins {
		if j.found == best.found && !slices.Equal(j.rows, best.rows) {
			return nil, fmt.Errorf("%s: %s and %s both hold the ids of %s, in different orders; name the right one with --names",
				s.Path, s.title(best.labelColumn), s.title(j.labelColumn), s.sheet.Path)
		}
	}
	return best, nil
}

// idsInColumns tries the top row as ids, and returns nil if it holds none.
func (s *survey) idsInColumns(how likeness) *join {
	if s.Header < 0 || (how == byPart && s.body == 0) {
		return nil
	}
	labels := slices.Clone(s.top)
	for col, label := range labels {
		isLabels := s.text[col] && col == s.labelers[0].col || s.isNumbering(col)
		if excluded(s.stated, label) || (isLabels && (s.stated.Names != "" || s.text[col])) || (how == byPart && (s.text[col] || isLabels)) {
			labels[col] = ""
		}
	}
	m, listed := s.ids.match(labels, how), map[int]bool{}
	if m.found == 0 {
		return nil
	}
	for col, row := range m.rows {
		if row >= 0 {
			listed[col] = true
		}
	}
	view := *s
	view.body = max(1, s.body)
	j := &join{view.inColumns(listed), m}
	if j.rows = data.Pick(m.rows, j.samples.at); !j.holds(s.body > 0, how, func() int { return len(j.fields.at) }) {
		return nil
	}
	return j
}

// joinByPosition pairs the sheet's rows with the samples of a table that has no ids.
func (s *survey) joinByPosition() (*layout, error) {
	listed, way := len(s.ids.ids), s.stated.SamplesIn
	if way == "" && s.body == 0 {
		inRows, inColumns := len(s.unnamed(data.InRows).samples.at), len(s.unnamed(data.InColumns).samples.at)
		if inRows == listed && inColumns == listed {
			return nil, s.errUnsettled(fmt.Sprintf("it has no ids, and as many rows and columns as %s has samples", s.sheet.Path))
		}
		way = larger(count(inRows == listed), count(inColumns == listed))
	}
	l := s.unnamed(way)
	hasIDs := l.samples.labels != nil || s.GCT != nil
	if l.samples.isRows {
		hasIDs = hasIDs || slices.ContainsFunc(s.labelColumns(), s.identifiesRows) || (way == "" && s.body > 0 && namesSamples(s.top))
	}
	if hasIDs {
		return nil, s.errOtherIDs()
	}
	if len(l.samples.at) != listed {
		return nil, fmt.Errorf("%s: the table has %d %s of data and none of the ids of %s, which lists %d samples; give the table those ids, or make the counts agree\n%s",
			s.Path, len(l.samples.at), l.samples, s.sheet.Path, listed, s.corner(nil))
	}
	l.sheetRows, l.omissions = data.Indices(listed), append(l.omissions, "the table has no ids, so samples follow the order of the sheet")
	return l, nil
}

// identifiesRows reports whether a column is meant as ids, even if some repeat.
func (s *survey) identifiesRows(l labelColumn) bool {
	name, cells := s.name(l.col), l.cells[s.body:]
	if !l.evident || s.isRowNumbers(l.col) || excluded(s.stated, name) {
		return false
	}
	describes := name != "" && (s.sheet.Has(name) || countFound([]string{name}, s.known) > 0)
	return isIDName(name) || s.heldIDs(name) || s.stated.Names != "" || (!describes && 2*len(distinct(cells)) > len(cells)+1)
}

// errOtherIDs shows both sides.
func (s *survey) errOtherIDs() error {
	return fmt.Errorf("%s: none of the ids of %s (%s) is in its header or its columns of names, nor matches one of those alone; "+
		"make the ids agree, name the sheet's column of ids with --id, or leave out columns that repeat a sample with --exclude\n%s",
		s.Path, s.sheet.Path, data.List(s.ids.ids), s.corner(nil))
}
