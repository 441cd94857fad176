package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// layOut decides where a table's samples are, or says what would settle it.
func (s *survey) layOut() (*layout, error) {
	if s.like != nil && s.Header < 0 && (s.isTitle(s.top[0]) || s.isWorded(s.PeekStart(0))) {
		return nil, fmt.Errorf("%s: line %d: this is a header, though the table was said to have none; give --header %[2]d", s.Path, s.Line(0))
	}
	decide := s.layOutAlone
	if s.sheet != nil {
		decide = s.joinSheet
	}
	l, err := decide()
	if err != nil {
		return nil, err
	}
	if l.samples.isRows && l.mayHaveNoHeader() {
		l.omissions = append(l.omissions, fmt.Sprintf("the numbers on line %d are taken as the features' names; if they are a sample, give --header none", l.Line(0)))
	}
	return l, cmp.Or(l.refuseSecondHeader(), l.refusePairedColumns())
}

func (s *survey) layOutAlone() (*layout, error) {
	way, doubt, err := s.orient()
	if err != nil {
		return nil, err
	}
	var l *layout
	if way == data.InColumns {
		l = s.inColumns(nil)
	} else {
		l = s.inRows(s.ownIDs())
	}
	if l.leaveStraySamples(); doubt != "" {
		l.omissions = append(l.omissions, fmt.Sprintf("its %d %s are taken as samples, %s; if its %s are, give --samples-in %[4]s", len(l.samples.at), l.samples, doubt, l.fields))
	}
	return l, l.checkIDs()
}

// unnamed lays out a table whose samples go by position.
func (s *survey) unnamed(way string) (l *layout) {
	view := *s
	if view.stated.SamplesIn = way; way == data.InColumns {
		l = view.inColumns(nil)
	} else {
		l = view.inRows(nil)
	}
	l.leaveStraySamples()
	return l
}

// orient tells rows from columns without a sheet. Where little speaks for it, doubt says what does.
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
		if max(forRows, forColumns) == 1 && s.like == nil {
			doubt = "going by its labels alone"
		}
		return way, doubt, nil
	}
	if s.like != nil { // what is wrong with it is better told by its features
		return cmp.Or(s.like.Layout.SamplesIn, data.InRows), "", nil
	}
	first := s.firstLabels()
	switch {
	case forRows > 0:
	case countsUp(s.topOf(first.col)) || (!slices.ContainsFunc(s.labelColumns(), s.identifiesRows) && !s.startsWithAxis()):
		return data.InRows, "since nothing names them", nil
	case isIDName(s.name(first.col)) && s.isWide(): // "id" also heads genes, which are many
		return data.InRows, "since they are headed " + data.Quote(s.name(first.col)), nil
	}
	if len(s.known) > 0 && s.like == nil {
		return "", "", errNoField(s, s.known[0])
	}
	return "", "", s.errUnsettled("nothing in the table settles whether its samples are rows or columns")
}

func (s *survey) isWide() bool { return s.Len()-s.body < s.Width }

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
	return s.Width - countFunc(data.Indices(s.Width), func(col int) bool { return s.text[col] || s.isNumbering(col) || (s.empty[col] && s.name(col) == "") })
}

// firstLabels is the first column that labels the rows by more than their numbers, or else the first of all.
func (s *survey) firstLabels() labelColumn {
	return s.labelers[max(0, slices.IndexFunc(s.labelers, func(l labelColumn) bool {
		return (l.evident || s.isAxisColumn(l.col)) && !s.isRowNumbers(l.col)
	}))]
}

// signs counts what the table's own labels say for each way.
func (s *survey) signs() (forRows, forColumns int) {
	first := s.firstLabels()
	header := make([]string, 0, s.Width)
	for col := 0; col < s.Width && s.body > 0; col++ {
		if !s.text[col] && !s.isRowNumbers(col) && (col != first.col || !first.evident) {
			header = append(header, s.top[col])
		}
	}
	corner, labels := data.FoldName(s.name(first.col)), first.cells[s.body:]
	for _, sign := range []bool{
		// "Sample" may as well head the row of samples, above a long list of genes.
		isSampleTitle(corner) && (s.isWide() || areNumberedAlike(labels)),
		namesSamples(labels),
		namesFeatures(header),
		findAxis(header, false) != nil,
	} {
		forRows += count(sign)
	}
	for _, sign := range []bool{
		isFeatureTitle(corner) && first.evident || isAxisName(corner) && !s.text[first.col],
		namesFeatures(labels),
		namesSamples(header),
		// A short series under another name may be doses or times.
		s.startsWithAxis() && !ordersSamples(corner) && (len(corner) < 2 || isAxisName(corner) || len(labels) >= 50),
		s.text[first.col] && s.startsWithClasses(labels[0]),
	} {
		forColumns += count(sign)
	}
	return forRows, forColumns
}

// startsWithAxis reports whether the rows follow an axis. Steps of 1 may as well number samples.
func (s *survey) startsWithAxis() bool {
	col := s.firstLabels().col
	numbers := s.topOf(col)
	return s.stated.Names != data.None && len(numbers) >= 8 && s.isAxisColumn(col) && isSteady(numbers) && !stepsByOne(numbers) && !isSampleTitle(s.name(col))
}

// startsWithClasses reports whether the row below the header sorts the columns into a few classes.
func (s *survey) startsWithClasses(label string) bool {
	if isClassName(label) || s.body == 0 || label == "" || strings.HasPrefix(data.FoldName(label), "unit") {
		return isClassName(label)
	}
	values := s.PeekStart(s.body)
	classes, columns := s.namesIn(s.Cells(s.body, len(values)))
	return classes > 1 && 2*classes <= columns && !slices.ContainsFunc(values, isNumber)
}
