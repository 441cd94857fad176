package input

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// layOut decides where a table's samples are, or says what would settle it.
func (s *survey) layOut() (*layout, error) {
	if s.sheet != nil {
		return s.joinSheet()
	}
	way, doubt, err := s.orient()
	if err != nil {
		return nil, err
	}
	l := s.lying(way, s.ownIDs)
	if doubt != "" {
		l.omissions = append(l.omissions, fmt.Sprintf("its %d rows are taken as samples, since %s; if its columns are, give --samples-in columns", len(l.samples.at), doubt))
	}
	return l, l.checkIDs()
}

func noIDs() *labelColumn { return nil }

// lying lays out a table whose samples no sheet lists.
func (s *survey) lying(way string, ids func() *labelColumn) (l *layout) {
	if way == data.InColumns {
		l = s.inColumns(nil)
	} else {
		l = s.inRows(ids())
	}
	l.leaveStraySamples()
	return l
}

// orient tells rows from columns without a sheet. Where it goes by custom alone, doubt says so.
func (s *survey) orient() (way, doubt string, err error) {
	if way = s.stated.SamplesIn; way != "" {
		return way, "", nil
	}
	if s.GCT != nil {
		return data.InColumns, "", nil
	}
	if way = cmp.Or(s.byKnownNames(), s.byFeatureCount()); way != "" {
		return way, "", nil
	}
	if s.isLongForm() {
		return "", "", fmt.Errorf("%s: each line seems to hold one value, with its sample and its feature; reshape it to a row for each sample "+
			"(pivot in pandas, pivot_wider in R), or if it has that already, give --samples-in rows\n%s", s.Path, s.corner(nil))
	}
	forRows, forColumns := s.signs()
	if way = larger(forRows, forColumns); way != "" {
		return way, "", nil
	}
	if s.like != nil { // what is wrong with it is better told by its features
		return cmp.Or(s.like.Layout.SamplesIn, data.InRows), "", nil
	}
	first := s.labelers[0]
	switch {
	case forRows > 0:
	case s.ownIDs() == nil || counts(s.topOf(first.col)):
		return data.InRows, "nothing names them", nil
	case isIDName(s.name(first.col)) && s.Len()-s.body < s.Width: // "id" also heads genes, which are many
		return data.InRows, "the first column is headed " + data.Quote(s.name(first.col)), nil
	}
	if len(s.known) > 0 && s.like == nil {
		return "", "", errNoField(s, s.known[0])
	}
	return "", "", s.errUnsettled("nothing in the table settles whether its samples are rows or columns")
}

func (s *survey) errUnsettled(why string) error {
	return fmt.Errorf("%s: %s; add --samples-in rows or --samples-in columns\n%s", s.Path, why, s.corner(nil))
}

// larger returns the way with more evidence for it, or "" if neither has.
func larger(forRows, forColumns int) string {
	return [...]string{data.InColumns, "", data.InRows}[1+cmp.Compare(forRows, forColumns)]
}

// byKnownNames looks for the model's features, and the fields that flags name.
func (s *survey) byKnownNames() string {
	across, down := countFound(s.known, s.top)*min(s.body, 1), 0
	for _, l := range s.labelColumns() {
		if found := countFound(s.known, l.cells[s.body:]); l.evident || 2*found > s.Len() {
			down = max(down, found)
		}
	}
	return larger(across, down)
}

// byFeatureCount is for a model whose features have no names.
func (s *survey) byFeatureCount() string {
	if s.like == nil || s.like.Names != nil {
		return ""
	}
	return larger(count(s.columnsOfNumbers() == s.like.Features), count(s.Len()-s.body == s.like.Features))
}

func (s *survey) columnsOfNumbers() int {
	labels := countFunc(s.labelers, func(l labelColumn) bool { return l.evident && !s.text[l.col] })
	return s.Width - labels - countFunc(data.Indices(s.Width), func(col int) bool { return s.text[col] || (s.empty[col] && s.name(col) == "") })
}

// signs counts what the table's own labels say for each way.
func (s *survey) signs() (forRows, forColumns int) {
	first := s.labelers[0]
	if len(s.labelers) > 1 && s.isRowNumbers(first.col) {
		first = s.labelers[1]
	}
	var header []string
	for col := first.col; col < s.Width && s.body > 0; col++ {
		if !s.text[col] && (col != first.col || !first.evident) {
			header = append(header, s.top[col])
		}
	}
	corner, labels := data.FoldName(s.name(first.col)), first.cells[s.body:]
	numbers := s.topOf(first.col)
	for _, sign := range []bool{
		isSampleTitle(corner),
		namesSamples(labels),
		namesFeatures(header),
		findAxis(header) != nil,
	} {
		forRows += count(sign)
	}
	for _, sign := range []bool{
		isFeatureTitle(corner) && first.evident || isAxisName(corner) && !s.text[first.col],
		namesFeatures(labels),
		namesSamples(header),
		// Steps of 1 may as well number samples, and doses or times order them.
		!s.text[first.col] && len(numbers) >= 8 && s.isAxisColumn(first.col) && isSteady(numbers) && !stepsByOne(numbers) && !ordersSamples(corner),
		s.text[first.col] && isClassName(labels[0]),
	} {
		forColumns += count(sign)
	}
	return forRows, forColumns
}

// isLongForm reports whether, in a narrow table, one column runs through the
// same labels again and again while another stays the same for each run.
func (s *survey) isLongForm() bool {
	if s.Width < 3 || s.Width > 6 {
		return false
	}
	var rows [][]string
	for row := s.body; row < min(s.Len(), s.body+200_000); row++ {
		rows = append(rows, s.Cells(row, s.Width))
	}
	for slow := range s.Width {
		run := slices.IndexFunc(rows, func(row []string) bool { return row[slow] != rows[0][slow] })
		for fast := 0; fast < s.Width && run > 1 && 2*run <= len(rows); fast++ {
			again := func(i int) bool {
				return rows[i][fast] == rows[run+i][fast] && rows[run+i][slow] == rows[run][slow] && (i == 0 || rows[i][fast] != rows[0][fast])
			}
			if countFunc(data.Indices(run), again) == run && len(rows)%run == 0 && len(rows) >= 6 {
				return true
			}
		}
	}
	return false
}
