package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
)

// layout says where a table's samples are. Across them run its fields: the
// features, and whatever else it says of each sample. Samples are rows and
// fields columns, or the reverse.
type layout struct {
	*survey
	inColumns bool
	samples   []int    // rows or columns
	ids       []string // by sample; nil if the table has none
	idColumn  int      // where ids are, if in a column; else -1
	fields    []int
	names     []string // by field; nil if the table has none
	// nameColumn is where names are if samples are columns, or -1.
	nameColumn int
	// doubts says what was guessed about the samples, and which columns were taken for none.
	doubts []string
}

// inRows lays the table out with a sample per row, and ids from the given column, if any.
func (s *survey) inRows(ids *labelColumn) *layout {
	l := &layout{survey: s, samples: s.bodyRows(), idColumn: -1}
	if ids != nil {
		l.ids, l.idColumn = ids.cells[s.body():], ids.col
	}
	l.fields = slices.DeleteFunc(data.Indices(s.Width), func(col int) bool { return col == l.idColumn })
	if s.header {
		l.names = data.Pick(s.top, l.fields)
	}
	return l
}

// inColumns lays the table out with a sample per column: those that hold
// numbers, and those that the sheet lists. Known are names that fields may have.
func (s *survey) inColumns(listed []int, known []string) *layout {
	l := &layout{survey: s, inColumns: true, fields: s.bodyRows(), idColumn: -1, nameColumn: -1}
	isSample := make([]bool, s.Width)
	for _, col := range s.numberColumns() {
		isSample[col] = !s.empty[col] || s.name(col) != ""
	}
	if isSample[0] && (isLabelName(s.name(0)) || s.firstColumnIsAxis()) { // wavelengths
		isSample[0] = false
	}
	for _, col := range listed {
		isSample[col] = true
	}
	l.doubts = s.unmarkAnnotation(isSample, listed)
	if names := s.fieldNames(isSample, listed, known); names != nil {
		l.names, l.nameColumn, isSample[names.col] = names.cells[s.body():], names.col, false
	}
	l.samples = slices.DeleteFunc(data.Indices(s.Width), func(col int) bool { return !isSample[col] })
	if s.header {
		l.ids = data.Pick(s.top, l.samples)
	}
	return l
}

// fieldNames picks the column that names the rows: the one with most of the
// known names, or else the first text without repeats, or else any labels.
func (s *survey) fieldNames(isSample []bool, listed []int, known []string) *labelColumn {
	var best *labelColumn
	bestScore := 0
	for i, l := range s.labelers {
		if slices.Contains(listed, l.col) {
			continue
		}
		cells, score := l.cells[s.body():], 0
		if found := countFound(known, cells); !isSample[l.col] || 2*found > len(cells) {
			score = 1 + 4*found
		}
		if s.text[l.col] && len(s.labelers) > 1 {
			if _, repeats := repeatAt(cells); !repeats {
				score += 2
			} else if l.col < slices.Index(isSample, true) {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = &s.labelers[i], score
		}
	}
	return best
}

func countFound(want, have []string) int {
	if len(want) == 0 {
		return 0
	}
	return matchNames(want, have).found
}

// knownNames are the names that spec expects among a table's fields.
func knownNames(spec Spec, wanted []string) []string {
	if spec.Like == nil {
		return wanted
	}
	return slices.Concat(wanted, spec.Like.Names)
}

// countInHeader counts the known names in row 0. If they fill most of it, it is
// a header, however much it looks like data.
func (s *survey) countInHeader(known []string) int {
	found := countFound(known, s.top)
	s.header = s.header || 2*found > s.Width
	return found
}

// layOutAlone finds the samples of a table that has no sheet. They are rows,
// unless the file, the names that spec knows or the count of features say otherwise.
func (s *survey) layOutAlone(spec Spec, wanted []string) (*layout, error) {
	known := knownNames(spec, wanted)
	across, down := s.countInHeader(known), 0
	for _, l := range s.labelers {
		if found := countFound(known, l.cells); l.evident || 2*found > s.Len() {
			down = max(down, found)
		}
	}
	inColumns := down > across
	if like := spec.Like; like != nil && down == 0 && across == 0 {
		inColumns = len(s.numberColumns()) != like.Features && len(s.bodyRows()) == like.Features && (like.Names == nil || !s.header)
	}
	var l *layout
	switch {
	case inColumns || s.GCT != nil || (across == 0 && s.headsFeatures()):
		l = s.inColumns(nil, known)
	case spec.Like == nil && across == 0 && s.seemsToListFeatures():
		l = s.inColumns(nil, known)
		l.doubts = append(l.doubts, fmt.Sprintf("its %d columns are taken as samples and its %d rows as features; "+
			"if the rows are the samples, give --samples with a sheet that lists them", len(l.samples), len(l.fields)))
	default:
		if err := s.refuseUnits(); err != nil {
			return nil, err
		}
		l = s.inRows(s.ownIDs(known))
	}
	if i := slices.Index(l.ids, ""); i >= 0 {
		return nil, fmt.Errorf("%s: %s: the sample has no id; give it one", s.Path, l.place(l.samples[i]))
	}
	if i, repeats := repeatAt(l.ids); repeats {
		return nil, l.errRepeated(l.ids[i])
	}
	return l, nil
}

// ownIDs picks the column that identifies the rows: one that is named so, or
// else text without repeats, or else row numbers. Only the first kind may be a known field.
func (s *survey) ownIDs(known []string) *labelColumn {
	var best *labelColumn
	bestScore := 0
	for i, l := range s.labelers {
		name := s.name(l.col)
		if !l.evident || (name != "" && !isIDName(name) && countFound([]string{name}, known) > 0) {
			continue
		}
		cells := l.cells[s.body():]
		_, repeats := repeatAt(cells)
		score := 0
		switch unique := !repeats && !slices.Contains(cells, ""); {
		case unique && isIDName(name):
			score = 5
		case l.col == 0 && isIDName(name) && !isGroupName(name):
			score = 4 // and the repeat is an error
		case unique && s.text[l.col]:
			score = 3
		case unique:
			score = 2
		}
		if score > bestScore {
			best, bestScore = &s.labelers[i], score
		}
	}
	return best
}

// isGroupName reports whether an id column of this name may have several samples per value.
func isGroupName(name string) bool {
	name = data.FoldName(name)
	return strings.HasPrefix(name, "subject") || strings.HasPrefix(name, "patient")
}

// place names a sample's row or column in a message.
func (l *layout) place(sample int) string {
	if l.inColumns {
		return fmt.Sprintf("column %d", sample+1)
	}
	return fmt.Sprintf("line %d", l.Line(sample))
}

func (l *layout) errRepeated(id string) error {
	first := slices.Index(l.ids, id)
	second := first + 1 + slices.Index(l.ids[first+1:], id)
	return fmt.Errorf("%s: %s: the id %s is repeated from %s; give each sample an id of its own",
		l.Path, l.place(l.samples[second]), data.Quote(id), l.place(l.samples[first]))
}

// describe says which way the samples lie, and which columns are none.
func (l *layout) describe() []string {
	if !l.inColumns {
		if l.ids == nil {
			return []string{"samples are rows"}
		}
		return []string{"samples are rows, with ids in " + l.title(l.idColumn)}
	}
	notes := []string{"samples are columns"}
	if l.nameColumn >= 0 {
		notes[0] += ", with feature names in " + l.title(l.nameColumn)
	}
	var text []string
	for col, isText := range l.text {
		if _, isSample := slices.BinarySearch(l.samples, col); isText && !isSample && col != l.nameColumn {
			text = append(text, cmp.Or(l.name(col), fmt.Sprintf("#%d", col+1)))
		}
	}
	if text = slices.Compact(text); text != nil {
		notes = append(notes, "columns left out because they hold text: "+data.List(text))
	}
	return notes
}

// axes names what samples and fields are in this table.
func (l *layout) axes() (samples, fields string) {
	if l.inColumns {
		return "columns", "rows"
	}
	return "rows", "columns"
}
