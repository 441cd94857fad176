package input

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// series is some of a table's rows, or some of its columns, with their labels.
type series struct {
	at     []int
	labels []string // nil if the table has none
	isRows bool
}

func (s series) pick(indices []int) series {
	return series{data.Pick(s.at, indices), data.Pick(s.labels, indices), s.isRows}
}

func (s series) label(i int) string {
	if s.labels == nil {
		return ""
	}
	return s.labels[i]
}

func (s series) String() string {
	if s.isRows {
		return data.InRows
	}
	return data.InColumns
}

// layout says where a table's samples are. Across them run its fields: the
// features, and whatever else it says of each sample. Samples are rows and
// fields columns, or the reverse.
type layout struct {
	*survey
	samples, fields series
	labelColumn     int   // which holds the ids or the feature names; -1 if none does
	sheetRows       []int // by sample, its row in the sheet; nil without one
	notes           []string
	omissions       []string
	dropped         []data.Dropped
	excluded        []string // the labels that --exclude took out
	lent            []int    // the fields that flags name, and that have joined the sheet
}

// newLayout crosses some columns with the rows below the header.
func (s *survey) newLayout(cols []int, labels *labelColumn, inColumns bool) *layout {
	l := &layout{survey: s, labelColumn: -1}
	l.samples = series{at: data.Indices(s.Len())[s.body:], isRows: true}
	if labels != nil {
		l.labelColumn, l.samples.labels = labels.col, labels.cells[s.body:]
	}
	l.fields.at = slices.DeleteFunc(cols, func(col int) bool { return col == l.labelColumn })
	if s.body > 0 {
		l.fields.labels = data.Pick(s.top, l.fields.at)
	}
	if inColumns {
		l.samples, l.fields = l.fields, l.samples
	}
	if s.body > 1 {
		above := series{data.Indices(s.body - 1), s.labelers[0].cells[:s.body-1], true}
		l.leave(&above, "they lie above the header", func(int) bool { return true })
	}
	return l
}

// inRows lays the table out with a sample per row, and ids from the given column, if any.
func (s *survey) inRows(ids *labelColumn) *layout {
	l := s.newLayout(data.Indices(s.Width), ids, false)
	l.exclude(&l.samples)
	return l
}

// inColumns lays the table out with a sample per column: those that hold
// numbers, and those that the sheet lists.
func (s *survey) inColumns(listed map[int]bool) *layout {
	l := s.newLayout(data.Indices(s.Width), s.fieldNames(listed), true)
	l.exclude(&l.samples)
	unlisted := func(holds func(col int) bool) func(int) bool {
		return func(i int) bool { return !listed[l.samples.at[i]] && holds(l.samples.at[i]) }
	}
	l.leave(&l.samples, "", unlisted(func(col int) bool { return s.empty[col] && s.name(col) == "" }))
	lacksNumbers := s.lacksNumbers(l.samples.at)
	l.leave(&l.samples, "they hold text", unlisted(func(col int) bool { return lacksNumbers[col] && s.text[col] }))
	l.leave(&l.samples, "they hold no numbers", unlisted(func(col int) bool { return lacksNumbers[col] }))
	l.leave(&l.samples, "they describe the features", unlisted(func(col int) bool {
		return describesFeatures(s.name(col)) || s.isNumbering(col)
	}))
	if s.stated.SamplesIn != "" || s.ids != nil {
		return l
	}
	// Where samples are named alike, a plain word before the first of them, or among files, is no sample.
	first, files := 0, 2*countFunc(l.samples.labels, isRawFile) >= max(4, len(l.samples.at))
	if namesSamples(l.samples.labels) {
		first = slices.IndexFunc(l.samples.labels, isSampleLabel)
	}
	l.leave(&l.samples, "they are not named like the samples (--samples-in columns keeps them)", func(i int) bool {
		name := l.samples.label(i)
		return !hasDigit(name) && (i < first || files && !isRawFile(name))
	})
	return l
}

// fieldNames picks the column that names the rows of features: the one with most of the
// known names, or else the first text without repeats, or else any labels.
func (s *survey) fieldNames(listed map[int]bool) *labelColumn {
	var best *labelColumn
	var bestRank []int
	for i, l := range s.labelColumns() {
		cells, name := l.cells[s.body:], s.name(l.col)
		found := countFound(s.known, cells)
		// A word beside the samples' ids heads no sample.
		isWord := s.body > 0 && !hasDigit(name) && !isSampleLabel(name) && (listed != nil || namesSamples(s.top))
		isAxis := isLabelName(name) || isFeatureTitle(name) || (!s.text[l.col] && s.isAxisColumn(l.col))
		if isLabels := l.evident || isWord || isAxis || 2*found > len(cells); listed[l.col] || !isLabels {
			continue
		}
		rank := []int{found}
		if len(s.labelers) > 1 {
			_, repeats := repeatAt(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
			rank = append(rank, count(!s.isRowNumbers(l.col)), count(!repeats && 2*countFunc(cells, data.IsMissing) < len(cells)), count(s.text[l.col] && !repeats))
		}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = &s.labelers[i], rank
		}
	}
	return best
}

// ownIDs picks the column that identifies the rows: one that is named so, or
// else text without repeats, or else row numbers. Only the first kind may be a known field.
func (s *survey) ownIDs() *labelColumn {
	var best *labelColumn
	var bestRank []int
	for i, l := range s.labelColumns() {
		name := s.name(l.col)
		if s.stated.Names != "" {
			return &s.labelers[i]
		}
		if !l.evident || (name != "" && !isIDName(name) && countFound([]string{name}, s.known) > 0) {
			continue
		}
		if len(s.labelers) == 1 && isIDName(name) && !isGroupName(name) {
			return &s.labelers[i]
		}
		rows := s.newLayout(nil, &s.labelers[i], false)
		rows.exclude(&rows.samples)
		rows.leaveStraySamples()
		_, repeats := repeatAt(rows.samples.labels)
		unique := !repeats && !slices.Contains(rows.samples.labels, "")
		rank := []int{count(unique && isIDName(name)), count(i == 0 && isIDName(name) && !isGroupName(name)), count(unique && s.text[l.col]), count(unique)}
		if slices.Max(rank) > 0 && slices.Compare(rank, bestRank) > 0 { // a repeat in a column of ids is an error
			best, bestRank = &s.labelers[i], rank
		}
	}
	return best
}

// cell turns a sample's and a field's places into a row and a column of the table.
func (l *layout) cell(sample, field int) (row, col int) {
	if l.samples.isRows {
		return sample, field
	}
	return field, sample
}

// place names a sample's row or column in a message.
func (l *layout) place(sample int) string { return l.placeOf(l.samples, sample) }

// checkIDs is for a table whose ids no sheet vouches for.
func (l *layout) checkIDs() error {
	if len(l.samples.at) == 0 {
		return errNoFeatures(l.Path)
	}
	if i := slices.Index(l.samples.labels, ""); i >= 0 {
		return fmt.Errorf("%s: %s: the sample has no id; give it one, or leave it out with --exclude %s", l.Path, l.place(i), data.Quote(l.place(i)))
	}
	if first, second, repeats := firstRepeat(l.samples.labels, func(id string) string { return id }); repeats {
		return l.errRepeated(first, second)
	}
	return nil
}

func (l *layout) errRepeated(first, second int) error {
	return fmt.Errorf("%s: %s: the id %s is repeated from %s; give each sample an id of its own",
		l.Path, l.place(second), data.Quote(l.samples.labels[second]), l.place(first))
}

// describe says which way the samples lie.
func (l *layout) describe() string {
	switch note := "samples are " + l.samples.String(); {
	case l.labelColumn < 0:
		return note
	case l.samples.isRows:
		return note + ", with ids in " + l.title(l.labelColumn)
	default:
		return note + ", with feature names in " + l.title(l.labelColumn)
	}
}
