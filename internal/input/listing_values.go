package input

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
)

// countFormats are the programs that write several columns for one sample, each with
// headings that tell it, and the column that is usually analysed.
var countFormats = []struct{ program, headings, usual string }{
	{"Salmon", "Name EffectiveLength", "NumReads"},
	{"kallisto", "target_id eff_length", "est_counts"},
	{"RSEM", "effective_length FPKM", "expected_count"},
	{"STAR", "gene_id stranded_first", "unstranded"},
}

var isTotalName = matcher(`^((grand )?totals?|sum):?$`)

// The headings of an instrument's columns: its axis, what it worked out, what it measured, and what is neither.
var (
	isAxisHeading   = matcher(`^(wave|w$|nm\b|cm\W*1|1/cm|raman.?shift|m/z)`)
	isResultHeading = matcher(`^(absorbance|transmittance|transmission|reflectance|(absolute )?irradiance|scope corrected for dark|processed|p)( *[(\[].*)?$`)
	isSignalHeading = matcher(`^(sample|intensity|counts?|scope|s)( *[(\[].*)?$`)
	isAsideHeading  = matcher(`^(dark|ref(erence)?|white|background|pixel|error|std ?dev|sd|d|r)( *[(\[].*)?$`)
)

// reading is the one sample of a listing.
type reading struct {
	names  []string  // as the file writes them
	axis   []float64 // nil unless they are positions
	values []float64
	// column is the heading or number of the values, if the file has others.
	column        string
	notes, doubts []string
}

// label is what --values and --names call a column.
func (l *listing) label(col int) string {
	if heading := l.headings[col]; heading != "" && slices.Index(l.headings, heading) == col && !data.MeansNumber(heading) {
		return heading
	}
	return strconv.Itoa(col + 1)
}

func (l *listing) labels(cols []int) (labels []string) {
	for _, col := range cols {
		labels = append(labels, l.label(col))
	}
	return labels
}

// column finds one of some columns by its number or else its heading, or returns -1.
func (l *listing) column(name string, among []int) int {
	col := slices.Index(l.headings, name)
	if number, err := strconv.Atoi(name); err == nil && number <= len(l.headings) {
		col = number - 1
	} else if col < 0 {
		col = slices.IndexFunc(l.headings, func(heading string) bool { return strings.EqualFold(heading, name) })
	}
	if name == "" || !slices.Contains(among, col) {
		return -1
	}
	return col
}

// candidates lists the columns that could hold the values.
func (l *listing) candidates(names int) []int {
	isFeatureCounts := slices.Equal(l.headings[:min(6, len(l.headings))], []string{"Geneid", "Chr", "Start", "End", "Strand", "Length"})
	return slices.DeleteFunc(slices.Clone(l.filled), func(col int) bool {
		return col == names || isFeatureCounts && col < 6 || l.headings[col] != "" && excluded(l.layout, l.headings[col]) ||
			len(l.filled) > 2 && !slices.ContainsFunc(l.rows, func(cells []string) bool { return data.MeansNumber(cells[col]) })
	})
}

// usual returns the column that the file's format or headings point to, and why; or else -1.
func (l *listing) usual(names int, candidates []int) (col int, why string) {
	for _, format := range countFormats {
		lacks := slices.ContainsFunc(strings.Fields(format.headings), func(heading string) bool { return !slices.Contains(l.headings, heading) })
		if col := l.column(format.usual, candidates); col >= 0 && !lacks {
			return col, "as is usual for " + format.program
		}
	}
	if len(l.headings) == 4 && l.rows[0][0] == "N_unmapped" && l.headings[1] == "" {
		return 1, "STAR's unstranded counts"
	}
	if !isAxisHeading(l.headings[names]) {
		return -1, ""
	}
	left := slices.Clone(candidates)
	for _, lesser := range []func(string) bool{isAsideHeading, isSignalHeading} {
		left = slices.DeleteFunc(left, func(col int) bool { return lesser(l.headings[col]) })
		if len(left) == 1 && (isResultHeading(l.headings[left[0]]) || isSignalHeading(l.headings[left[0]])) &&
			slices.ContainsFunc(candidates, func(col int) bool { return isAsideHeading(l.headings[col]) }) {
			return left[0], "by its heading"
		}
	}
	return -1, ""
}

// chooseValues returns the column of the values. Learned is the one that the model was fitted on, if it had a choice.
func (l *listing) chooseValues(names int, learned string, r *reading) (int, error) {
	candidates := l.candidates(names)
	wanted, why := cmp.Or(l.layout.Values, learned), "as --values says"
	if l.layout.Values == "" {
		why = "as for the model"
	}
	col := l.column(wanted, candidates)
	if usual, _ := l.usual(names, candidates); col >= 0 && usual >= 0 && usual != col && l.layout.Values == "" && !strings.EqualFold(l.label(col), learned) {
		col = -1 // the model's number counted the columns of another kind of file
	}
	if col >= 0 && learned != "" && col != l.column(learned, candidates) {
		r.doubts = append(r.doubts, fmt.Sprintf("the model learned from column %s; check that the values are of that kind", data.Quote(learned)))
	}
	switch {
	case len(candidates) == 0:
		return 0, fmt.Errorf("%s: no column holds values; check the file, and --exclude", l.path)
	case col >= 0:
	case len(candidates) == 1 && l.layout.Values == "":
		if col, why = candidates[0], "the only one that holds values"; learned != "" {
			r.doubts = append(r.doubts, fmt.Sprintf("there is no column %s, which the model learned from; check that the values are of that kind", data.Quote(learned)))
		}
	case wanted != "":
		return 0, fmt.Errorf("%s: there is no column %s to take the values from, %s; give --values with one of %s", l.path, data.Quote(wanted), why, data.List(l.labels(candidates)))
	default:
		if col, why = l.usual(names, candidates); col < 0 {
			return 0, fmt.Errorf("%s: the values could be in any of the columns %s; pick one, as in --values %s, or give --samples-in if the file is a table of several samples",
				l.path, data.List(l.labels(candidates)), data.Quote(l.label(candidates[len(candidates)-1])))
		}
	}
	others := slices.DeleteFunc(slices.Clone(l.filled), func(other int) bool { return other == col || other == names })
	switch {
	case len(candidates) > 1:
		r.column = l.label(col)
		r.doubts = append(r.doubts, fmt.Sprintf("the values are those of column %s, %s, and not of %s; --values picks another", data.Quote(r.column), why, data.List(l.labels(others))))
	case len(others) > 0:
		r.notes = append(r.notes, "columns left out: "+data.List(l.labels(others)))
	}
	return col, nil
}

// read returns the sample.
func (l *listing) read(learned string) (*reading, error) {
	r := &reading{notes: append([]string{l.dialect()}, l.notes...), doubts: l.doubts}
	if len(l.rows) < 2 || len(l.filled) < 2 {
		return nil, fmt.Errorf("%s: it has fewer than two values; check that it was saved whole", l.path)
	}
	names := l.column(cmp.Or(l.layout.Names, strconv.Itoa(l.filled[0]+1)), l.filled)
	if names < 0 {
		return nil, fmt.Errorf("%s: there is no column %s to name the features; give --names with one of %s", l.path, data.Quote(l.layout.Names), data.List(l.labels(l.filled)))
	}
	col, err := l.chooseValues(names, learned, r)
	if err != nil {
		return nil, err
	}
	rows := make([]int, 0, len(l.rows))
	r.names, r.values = make([]string, 0, len(l.rows)), make([]float64, 0, len(l.rows))
	var counters, unwanted []string
	for row, cells := range l.rows {
		switch name := cells[names]; {
		case isCounter(name) || row == len(l.rows)-1 && isTotalName(name):
			counters = append(counters, name)
		case excluded(l.layout, name):
			unwanted = append(unwanted, name)
		case name == "":
			return nil, fmt.Errorf("%s: the feature has no name or position; give it one, or remove the line", l.place(row, names))
		default:
			value, err := l.value(row, col)
			if err != nil {
				return nil, err
			}
			rows, r.names, r.values = append(rows, row), append(r.names, name), append(r.values, value)
		}
	}
	if counters != nil {
		r.doubts = append(r.doubts, "rows left out because they count unassigned reads or sum up the others: "+data.List(counters))
	}
	if unwanted != nil {
		r.notes = append(r.notes, "rows left out by --exclude: "+data.List(unwanted))
	}
	if len(rows) < 2 {
		return nil, fmt.Errorf("%s: fewer than two values are left; check the file, and --exclude", l.path)
	}
	if l.hasAxis(names) {
		return r, l.readAxis(r, rows, names)
	}
	if i, j, repeats := firstRepeat(r.names, func(name string) string { return name }); repeats {
		return nil, fmt.Errorf("%s: %s is on line %d too; give each feature one line, or leave it out with --exclude", l.place(rows[j], names), data.Quote(r.names[j]), l.rowLines[rows[i]]+1)
	}
	return r, nil
}

func (l *listing) place(row, col int) string {
	return fmt.Sprintf("%s: line %d, column %d", l.path, l.rowLines[row]+1, col+1)
}

func (l *listing) value(row, col int) (float64, error) {
	cell := l.rows[row][col]
	if l.isMissing(cell) {
		return math.NaN(), nil
	}
	value, ok := l.decimal.Parse(cell)
	if !ok {
		return 0, fmt.Errorf("%s: %s", l.place(row, col), data.NumberFault(cell))
	}
	for _, word := range l.layout.Missing { // -999 stands for -999.00 too
		if code, ok := l.decimal.Parse(word); ok && code == value {
			return math.NaN(), nil
		}
	}
	return value, nil
}

// hasCounts reports whether the file shows itself to be the work of a program that counts reads.
func (l *listing) hasCounts() bool {
	_, why := l.usual(0, l.filled)
	return why != "" && !isAxisHeading(l.headings[0]) || l.headings[0] == "Geneid" ||
		isCounter(l.rows[0][0]) || isCounter(l.rows[len(l.rows)-1][0])
}
