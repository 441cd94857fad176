package input

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/parallel"
)

// features are the fields of a table that are learned from, with their values.
type features struct {
	*choice
	kept   []int // indices into fields
	values data.Rows[float64]
	// places are the positions of kept among the fields with numbers. They name
	// the features of a table without names, once one of those is left out.
	places []int
	notes  []string
	// resampled is set once values have been interpolated to another axis.
	resampled bool
}

const placePrefix = "feature "

func errNoFeatures(path string) error {
	return fmt.Errorf("%s: the table has no numbers to use as features; check that it is the data table, with commas, semicolons, tabs or spaces between cells", path)
}

// readFeatures reads the values of the chosen samples.
func readFeatures(ctx context.Context, c *choice, spec Spec) (*features, error) {
	f := &features{choice: c, kept: data.Indices(len(c.fields))}
	byName := spec.Like != nil && spec.Like.Names != nil && c.names != nil
	otherAxis := byName && f.onOtherAxis(spec.Like.Names)
	if !byName {
		f.dropDescriptions()
	} else if otherAxis {
		f.kept = f.points()
	} else if err := f.lineUpByName(spec.Like.Names); err != nil {
		return nil, err
	}
	if len(f.kept) > data.MaxFeatures {
		return nil, fmt.Errorf("%s: %d features are past the limit of %d; leave some out", c.Path, len(f.kept), data.MaxFeatures)
	}
	faults, err := f.load(ctx)
	if err != nil {
		return nil, err
	}
	if !byName {
		f.dropText(faults)
	}
	if faults {
		if err := f.refuseFaults(); err != nil {
			return nil, err
		}
	}
	switch {
	case spec.Like == nil:
		f.dropRepeatsOf(spec.Targets)
	case otherAxis:
		err = f.resample(spec.Like.Names, "the model", spec.Resample)
	case !byName:
		err = f.lineUpByCount(spec.Like)
	}
	if err == nil && len(f.kept) == 0 {
		err = errNoFeatures(c.Path)
	}
	return f, err
}

func (f *features) load(ctx context.Context) (faults bool, err error) {
	samples, fields := data.Pick(f.samples, f.picked), data.Pick(f.fields, f.kept)
	selection := table.Selection{Rows: samples, Columns: fields}
	if f.inColumns {
		selection = table.Selection{Rows: fields, Columns: samples, Transpose: true}
	}
	f.values, faults, err = f.Numbers(ctx, selection)
	return faults, err
}

func (f *features) space(like *data.Space) *data.Space {
	if like != nil {
		return like
	}
	space := &data.Space{Kind: data.Table, Features: len(f.kept), Names: data.Pick(f.names, f.kept)}
	if space.Names == nil && f.places != nil {
		space.Names = numbered(placePrefix, f.places)
	}
	return space
}

// drop leaves out each kept feature j for which leave holds, and notes why.
func (f *features) drop(why string, leave func(j int) bool) (stay []int) {
	var gone []string
	for j, i := range f.kept {
		switch {
		case !leave(j):
			stay = append(stay, j)
		case f.names != nil && f.names[i] != "":
			gone = append(gone, f.names[i])
		default:
			gone = append(gone, fmt.Sprintf("#%d", f.fields[i]+1))
		}
	}
	if gone == nil {
		return stay
	}
	_, axis := f.axes()
	f.notes = append(f.notes, fmt.Sprintf("%s left out because %s: %s", axis, why, data.List(gone)))
	f.kept = data.Pick(f.kept, stay)
	parallel.Each(len(f.values), func(_, sample int) {
		row := f.values[sample]
		for to, from := range stay {
			row[to] = row[from]
		}
		f.values[sample] = row[:len(stay)]
	})
	return stay
}

// dropDescriptions leaves out what is known by its name or place to describe the samples.
func (f *features) dropDescriptions() {
	if f.GCT != nil {
		f.drop("they annotate the samples", func(j int) bool { return f.fields[f.kept[j]] <= f.GCT.LabelRows })
	}
	if f.sheet != nil && f.names != nil {
		inSheet := map[string]bool{}
		for _, column := range f.sheet.Columns {
			inSheet[data.FoldName(column)] = column != ""
		}
		f.drop("they describe the samples", func(j int) bool { return inSheet[data.FoldName(f.names[f.kept[j]])] })
	}
	if f.inColumns && f.names != nil {
		f.drop("they sum up other rows or count unassigned reads", func(j int) bool {
			i := f.kept[j]
			return slices.Contains(htseqCounters, f.names[i]) || (i == len(f.names)-1 && isMeanName(data.FoldName(f.names[i])))
		})
	}
	if !f.inColumns {
		labels := map[int]bool{}
		for _, l := range f.labelers {
			labels[l.col] = l.evident && !f.text[l.col]
		}
		f.drop("they number the samples", func(j int) bool { return labels[f.fields[f.kept[j]]] })
	}
}

// dropText leaves out annotation, and gaps that have no name. A field of which a
// tenth is numbers is no annotation: it stays, for its faults to be reported.
func (f *features) dropText(faults bool) {
	f.drop("they are empty and have no name", func(j int) bool {
		return f.names != nil && f.names[f.kept[j]] == "" &&
			!slices.ContainsFunc(f.values, func(row []float64) bool { return !isMissing(row[j]) })
	})
	if !faults {
		return
	}
	texts, numbers := make([]int, len(f.kept)), make([]int, len(f.kept))
	for _, row := range f.values {
		for j, value := range row {
			if table.IsText(value) {
				texts[j]++
			} else if !isMissing(value) {
				numbers[j]++
			}
		}
	}
	f.drop("they hold text", func(j int) bool { return texts[j] > 9*numbers[j] })
}

// refuseFaults reports the first cell that is neither a number nor missing.
func (f *features) refuseFaults() error {
	for sample, values := range f.values {
		j := slices.IndexFunc(values, table.IsFault)
		if j < 0 {
			continue
		}
		row, col := f.cell(f.samples[f.picked[sample]], f.fields[f.kept[j]])
		cells, err := f.Row(row)
		if err != nil {
			return err
		}
		return fmt.Errorf("%s: line %d, %s: %s", f.Path, f.Line(row), f.title(col), data.NumberFault(cells[col]))
	}
	return nil
}

// lineUpByName keeps the fields that bear the given names, in that order.
func (f *features) lineUpByName(names []string) error {
	m := matchNames(names, f.names)
	_, axis := f.axes()
	if missing := m.missing(names, data.Indices(len(names))); missing != nil {
		return fmt.Errorf("%s: its %s lack %d of the model's %d features: %s; add them, under the names that the model learned",
			f.Path, axis, len(missing), len(names), data.List(missing))
	}
	if len(m.repeated) > 0 {
		return fmt.Errorf("%s: more %s are named %s than when the model was fitted; remove or rename the extra ones",
			f.Path, axis, data.Quote(names[m.repeated[0]]))
	}
	if extra := len(f.kept) - len(names); extra > 0 {
		f.notes = append(f.notes, fmt.Sprintf("%s that the model does not use: %d", axis, extra))
	}
	f.kept = m.at
	return nil
}

// lineUpByCount takes the features in their order, where one side has no names.
func (f *features) lineUpByCount(like *data.Space) error {
	if len(f.kept) > like.Features && like.Names != nil {
		if m := matchNames(like.Names, numbered(placePrefix, data.Indices(len(f.kept)))); m.found == like.Features {
			f.drop("the model does not use them", func(j int) bool {
				_, used := slices.BinarySearch(m.at, j)
				return !used
			})
		}
	}
	if len(f.kept) != like.Features {
		return fmt.Errorf("%s: the table has %d features and the model %d, and there are no names to match them by; give the same features in the same order",
			f.Path, len(f.kept), like.Features)
	}
	return nil
}
