package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// The headings of a column of names, best first, and of one of labels, in the form of [plainHeading].
var (
	nameHeadings  = strings.Fields("name names regionname roiname labelname parcelname structurename fullname region regions label labels roi rois parcel parcels structure area")
	labelHeadings = strings.Fields("index idx id label labelid labelindex labelvalue roi roiid roiindex roilabel regionid parcel parcelid value intensity code number no key")
)

// backgroundName matches what tables call label 0.
var backgroundName = regexp.MustCompile(`(?i)^([^\pL\pN]*|(background|bg|unknown|none|null|undefined|unlabell?ed|unassigned|unclassified|outside|clear.?label|no.?label|(freesurfer.defined.)?medial.?wall)(\W.*)?)$`)

func plainHeading(heading string) string {
	return strings.NewReplacer(" ", "", "_", "", ".", "", "-", "", "#", "").Replace(data.FoldName(heading))
}

// readLabelNames finds in a table the name of each of an atlas's labels, which ascend and lack 0.
// It refuses a table that can be read in two ways, and notes in the atlas how it read any other.
func readLabelNames(ctx context.Context, path string, labels []int, atlas *data.Atlas) (map[int]string, error) {
	t, err := readNameTable(ctx, path)
	if err != nil {
		return nil, err
	}
	names, how, err := t.namesOf(labels)
	if err != nil {
		return nil, inFile(path, err)
	}
	first, last := labels[0], labels[len(labels)-1]
	atlas.Note("%s has %s: label %d is %s, and %d is %s", filepath.Base(path), how, first, data.Quote(names[first]), last, data.Quote(names[last]))
	delete(names, 0)
	if spare := len(names) - len(labels); spare > 0 {
		atlas.Doubt("%s: the atlas does not use %d of its %d labels; check that the table belongs to this version of the atlas", filepath.Base(path), spare, len(names))
	}
	return names, nil
}

// namesOf also says how it went about it.
func (t nameTable) namesOf(labels []int) (names map[int]string, how string, err error) {
	col := t.nameColumn()
	if col < 0 {
		return nil, "", errors.New("there are no names in it; " + nameTableLayout)
	}
	candidates := t.labelColumns()
	if candidates == nil {
		names, err = t.byOrder(col, labels)
		return names, "names in the order of the labels", err
	}
	var fault error
	chosen := -1
	for _, key := range candidates {
		own, err := t.byColumn(key, col, labels)
		if err != nil {
			fault = cmp.Or(fault, err)
		} else if chosen < 0 {
			names, chosen = own, key
		} else if at := slices.IndexFunc(labels, func(label int) bool { return own[label] != names[label] }); at >= 0 {
			return nil, "", fmt.Errorf("label %d is %s by %s, but %s by %s; remove the column that does not hold the atlas's labels",
				labels[at], data.Quote(names[labels[at]]), t.describe(chosen), data.Quote(own[labels[at]]), t.describe(key))
		}
	}
	if chosen < 0 {
		return nil, "", fault
	}
	return names, "labels in " + t.describe(chosen) + " and names in " + t.describe(col), nil
}

const nameTableLayout = "give a table with the columns index and name"

func (t nameTable) describe(col int) string {
	if t.header != nil && t.header[col] != "" {
		return "column " + data.Quote(t.header[col])
	}
	return "column " + strconv.Itoa(col+1)
}

// nameColumn goes by the headings, and else takes the text that best tells the rows apart,
// and of that the longest, which is no abbreviation. It is -1 if no column has text.
func (t nameTable) nameColumn() int {
	best, bestScore := -1, []int{}
	for col := range t.width() {
		var texts []string
		for _, row := range t.rows {
			if cell := row.cells[col]; cell != "" && !data.MeansNumber(cell) && !strings.HasPrefix(cell, "#") { // nor a colour
				texts = append(texts, cell)
			}
		}
		score := []int{0, len(distinct(texts)), len(strings.Join(texts, ""))}
		if rank := slices.Index(nameHeadings, t.heading(col)); rank >= 0 {
			score[0] = len(nameHeadings) - rank
		}
		if 2*len(texts) >= len(t.rows) && slices.Compare(score, bestScore) > 0 {
			best, bestScore = col, score
		}
	}
	return best
}

// labelColumns lists the columns of whole numbers: those that are headed as labels, if any are.
func (t nameTable) labelColumns() []int {
	var all, headed []int
	for col := range t.width() {
		if mostlyWhole(t.rows, col) {
			if all = append(all, col); slices.Contains(labelHeadings, t.heading(col)) {
				headed = append(headed, col)
			}
		}
	}
	if headed != nil {
		return headed
	}
	return all
}

// byColumn takes one column for the labels, and fails if the table or the atlas speaks against that.
func (t nameTable) byColumn(key, col int, labels []int) (map[int]string, error) {
	names := map[int]string{}
	for i, row := range t.rows {
		label, ok := wholeNumber(row.cells[key])
		if !ok { // a remark; if it was meant for a label, that is missed below
			continue
		}
		name := row.cells[col]
		if data.IsMissing(name) {
			name = ""
		}
		switch earlier, seen := names[label]; {
		case seen && earlier != name:
			return nil, fmt.Errorf("line %d: %s gives label %d to both %s and %s; %s, and a row for each label",
				row.line, t.describe(key), label, data.Quote(earlier), data.Quote(name), nameTableLayout)
		case label == 0 && !backgroundName.MatchString(name):
			return nil, fmt.Errorf("line %d: %s gives %s the label 0, which is the atlas's background, so every name may be off by one; "+
				"if the table counts from 0 and the atlas from 1, add 1 to the column, and if 0 is no region, remove the line", row.line, t.describe(key), data.Quote(name))
		case label == 1 && i == 0 && isBackground(name, len(t.rows)-1, labels):
			return nil, fmt.Errorf("line %d: %s gives the background the label 1, where the atlas has 0, so every name may be off by one; "+
				"if the column only numbers the rows, remove it", row.line, t.describe(key))
		}
		names[label] = name
	}
	var unnamed []string
	for _, label := range labels {
		if _, ok := names[label]; !ok {
			unnamed = append(unnamed, strconv.Itoa(label))
		}
	}
	if unnamed != nil {
		return nil, fmt.Errorf("%s lacks %d of the atlas's %s (%s), so the table may be another atlas's; give its own, with a row for each label",
			t.describe(key), len(unnamed), words.Count(len(labels), "label"), words.Some(unnamed))
	}
	return names, nil
}

// isBackground reports whether a table's first name is that of label 0. One such as Unknown
// may also be a region's, so the number of the other names must bear it out.
func isBackground(first string, others int, labels []int) bool {
	return strings.EqualFold(first, "background") || backgroundName.MatchString(first) && (others == len(labels) || others == labels[len(labels)-1])
}

// byOrder takes a list for the names of the atlas's labels in turn, or else of 1, 2, 3 and so on.
func (t nameTable) byOrder(col int, labels []int) (map[int]string, error) {
	rows, last := t.rows, labels[len(labels)-1]
	startKnown := t.header != nil
	if isBackground(rows[0].cells[col], len(rows)-1, labels) {
		rows, startKnown = rows[1:], true
	}
	names := map[int]string{}
	switch {
	case len(rows) == len(labels):
		for i, row := range rows {
			names[labels[i]] = row.cells[col]
		}
	case len(rows) == last && labels[0] > 0 && (startKnown || len(rows)-1 != len(labels)): // or the first line might be a heading
		for i, row := range rows {
			names[i+1] = row.cells[col]
		}
	default:
		return nil, fmt.Errorf("it lists %s from %s on, without their labels, and the atlas has %s from %d to %d, so names could be shifted; %s",
			words.Count(len(rows), "name"), data.Quote(t.rows[min(len(t.rows)-len(rows), len(t.rows)-1)].cells[col]), words.Count(len(labels), "label"), labels[0], last, nameTableLayout)
	}
	return names, nil
}
