package input

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/parallel"
)

// features is a layout of only the samples and fields that are learned from, with their values.
type features struct {
	*layout
	values data.Rows[float64]
	// places are the positions of the fields among those with numbers. They name
	// the features of a table without names, once one of those is left out.
	places []int
	// resampled is set once values have been interpolated to another axis.
	resampled bool
}

const placePrefix = "feature "

func errNoFeatures(path string) error {
	return fmt.Errorf("%s: the table has no numbers to use as features; check that it is the data table, with commas, semicolons, tabs or spaces between cells", path)
}

// readFeatures narrows a layout to the chosen samples and their features, and reads the values.
func readFeatures(ctx context.Context, l *layout, chosen []int, sheet *data.Sheet, spec Spec) (*features, error) {
	l.samples = l.samples.pick(chosen)
	f, like := &features{layout: l}, spec.Like
	byName := like != nil && like.Names != nil && (!strings.HasPrefix(like.Names[0], placePrefix) || countFound(like.Names, f.fields.labels) > 0)
	if byName && f.fields.labels == nil {
		return nil, fmt.Errorf("%s: the model knows its features by name (%s), and the table has no names; add them, or say where they are with --header or --names\n%s",
			f.Path, data.List(like.Names[:min(3, len(like.Names))]), f.corner(nil))
	}
	otherAxis := byName && f.onOtherAxis(like.Names)
	if !byName {
		f.dropDescriptions(sheet)
	} else if otherAxis {
		f.fields = f.points()
	} else if err := f.lineUpByName(like.Names); err != nil {
		return nil, err
	}
	if len(f.fields.at) > data.MaxFeatures {
		return nil, fmt.Errorf("%s: %d features are past the limit of %d; leave some out", f.Path, len(f.fields.at), data.MaxFeatures)
	}
	selection := table.Selection{Rows: f.samples.at, Columns: f.fields.at}
	if !f.samples.isRows {
		selection = table.Selection{Rows: f.fields.at, Columns: f.samples.at, Transpose: true}
	}
	values, faults, err := f.Numbers(ctx, selection)
	if err != nil {
		return nil, err
	}
	if f.values = values; !byName {
		f.dropText(faults)
	}
	switch err := f.refuseFaults(faults); {
	case err != nil:
		return nil, err
	case otherAxis:
		return f, f.resample(like.Names, theModel, spec.Resample)
	case like != nil && !byName:
		return f, f.lineUpByCount(like)
	}
	return f, nil
}

func (f *features) space(like *data.Space) *data.Space {
	if like != nil {
		return like
	}
	space := &data.Space{Kind: data.Table, Features: len(f.fields.at), Names: f.fields.labels, Layout: f.stated}
	if space.Layout.SamplesIn = f.samples.String(); space.Names == nil && f.places != nil {
		space.Names = numbered(placePrefix, f.places)
	}
	return space
}

// drop is leave for features, whose values may have been read.
func (f *features) drop(why string, out func(j int) bool) (stay []int) {
	if stay = f.leave(&f.fields, why, out); stay != nil {
		parallel.Each(len(f.values), func(_, sample int) {
			row := f.values[sample]
			for to, from := range stay {
				row[to] = row[from]
			}
			f.values[sample] = row[:len(stay)]
		})
	}
	return stay
}

// dropData is drop for what could have been learned from, and so belongs in the methods of a report.
func (f *features) dropData(why, reason string, out func(j int) bool) (stay []int) {
	before := f.fields
	stay = f.drop(why, out)
	f.recordDropped(before, stay, reason)
	return stay
}

// dropDescriptions leaves out what is known by its name or its place to be no feature.
func (f *features) dropDescriptions(sheet *data.Sheet) {
	f.exclude(&f.fields)
	f.leaveStrays(&f.fields, true)
	if f.GCT != nil {
		f.drop("they annotate the samples", func(j int) bool { return f.fields.at[j] <= f.GCT.LabelRows })
	}
	f.dropNumbering()
	if f.fields.labels == nil {
		return
	}
	inSheet := map[string]bool{}
	for i := 0; sheet != nil && i < len(sheet.Columns); i++ {
		inSheet[data.FoldName(sheet.Columns[i])] = sheet.Columns[i] != ""
	}
	f.drop("they describe the samples", func(j int) bool {
		name := f.fields.labels[j]
		return isClassName(name) || (sheet != nil && inSheet[data.FoldName(name)])
	})
	f.dropData("they count reads that belong to no gene", "that counted reads of no gene", func(j int) bool { return isCounter(f.fields.labels[j]) })
	if onAxis := findAxis(f.fields.labels, true); onAxis != nil {
		f.dropData("they are not on the axis of the others", "that lay off the axis of the others", func(j int) bool { return !onAxis[j] })
	}
	if decoys := countFunc(f.fields.labels, isDecoy); decoys > 0 {
		f.omissions = append(f.omissions, fmt.Sprintf("features that are decoys or contaminants by their names: %d; leave them out with --exclude 'REV__*,CON__*'", decoys))
	}
}

func (f *features) dropNumbering() {
	if f.samples.isRows {
		f.drop("they number the samples", func(j int) bool { return f.isNumbering(f.fields.at[j]) })
	}
}

// dropText leaves out annotation, and what has no name among features that have. A field of which a
// tenth is numbers is no annotation: it stays, for its faults to be reported.
func (f *features) dropText(faults bool) {
	if f.fields.labels != nil {
		f.drop("", func(j int) bool {
			return f.fields.labels[j] == "" && !slices.ContainsFunc(f.values, func(row []float64) bool { return !isMissing(row[j]) })
		})
		f.drop("they have no name to be found by again", func(j int) bool { return f.fields.labels[j] == "" })
	}
	if !faults {
		return
	}
	texts, numbers := make([]int, len(f.fields.at)), make([]int, len(f.fields.at))
	for _, row := range f.values {
		for j, value := range row {
			texts[j] += count(table.IsText(value))
			numbers[j] += count(isNumber(value))
		}
	}
	f.drop("they hold text", func(j int) bool { return texts[j] > 9*numbers[j] })
}

// refuseFaults reports the first cell that is neither a number nor missing.
func (f *features) refuseFaults(faults bool) error {
	for sample := 0; faults && sample < len(f.values); sample++ {
		if j := slices.IndexFunc(f.values[sample], table.IsFault); j >= 0 {
			row, col := f.cell(f.samples.at[sample], f.fields.at[j])
			cell, remedy := f.Cells(row, col+1)[col], ""
			if table.IsText(f.values[sample][j]) {
				remedy = ", or give --missing " + data.Quote(cell)
			}
			return fmt.Errorf("%s: line %d, %s: %s%s", f.Path, f.Line(row), f.title(col), data.NumberFault(cell), remedy)
		}
	}
	return nil
}

// lineUpByName keeps the fields that bear the given names, in that order.
func (f *features) lineUpByName(names []string) error {
	if i := slices.IndexFunc(names, func(name string) bool { return excluded(f.stated, name) }); i >= 0 {
		return fmt.Errorf("%s: --exclude names %s, which the model uses; fit again without it", f.Path, data.Quote(names[i]))
	}
	m := matchNames(names, f.fields.labels)
	if len(m.repeated) > 0 { // the namesake of a feature may be annotation, which the fit left out
		f.drop("they hold text", func(j int) bool {
			at := f.fields.at[j]
			return f.fields.isRows && (f.remarks[at] || f.isWorded(f.PeekStart(at))) || !f.fields.isRows && f.text[at]
		})
		f.leaveStrays(&f.fields, true)
		f.dropNumbering()
		m = matchNames(names, f.fields.labels)
	}
	if missing := m.missing(names); missing != nil {
		return LackError{error: fmt.Errorf("%s: its %s lack %d of the model's %d features: %s; add them, under the names that the model learned",
			f.Path, f.fields, len(missing), len(names), data.List(missing))}
	}
	// Fields without a name may be more than those in a model of format 1, which left out the empty ones.
	if i := slices.IndexFunc(m.repeated, func(i int) bool { return names[i] != "" }); i >= 0 {
		return fmt.Errorf("%s: more %s are named %s than when the model was fitted; remove or rename the extra ones",
			f.Path, f.fields, data.Quote(names[m.repeated[i]]))
	}
	if extra := len(f.fields.at) - len(names); extra > 0 {
		f.notes = append(f.notes, fmt.Sprintf("%s that the model does not use: %d", f.fields, extra))
	}
	f.fields = f.fields.pick(m.at)
	return nil
}

// lineUpByCount takes the features in their order, for a model whose table gave them no names.
func (f *features) lineUpByCount(like *data.Space) error {
	if len(f.fields.at) > like.Features && like.Names != nil {
		if m := matchNames(like.Names, numbered(placePrefix, data.Indices(len(f.fields.at)))); m.found == like.Features {
			f.drop("the model does not use them", func(j int) bool {
				_, used := slices.BinarySearch(m.at, j)
				return !used
			})
		}
	}
	if len(f.fields.at) != like.Features {
		return LackError{error: fmt.Errorf("%s: the table has %d features and the model %d, and there are no names to match them by; give the same features in the same order",
			f.Path, len(f.fields.at), like.Features)}
	}
	if f.fields.labels != nil {
		f.omissions = append(f.omissions, "the model's features have no names, so the table's are taken in their order")
	}
	return nil
}
