package input

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
)

// dataFrame is a table that a program has saved without turning its numbers into text: they are
// in X.npy, one row per sample, and the rest is in X.labels.json. Its layout needs no guessing.
type dataFrame struct {
	Columns []string            `json:"columns"` // of the array
	IDs     []string            `json:"ids"`
	Text    map[string][]string `json:"text"` // further columns, by name
	// AllFeatures says that no column of the array describes the samples, whatever its name or its values.
	AllFeatures bool `json:"all_features"`

	path  string
	array *data.Set
}

func labelsOf(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + ".labels.json"
}

func isFrame(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".npy") && isRegular(labelsOf(path))
}

// readFrame returns a frame whose array the caller closes.
func readFrame(ctx context.Context, path string) (*dataFrame, error) {
	f := &dataFrame{path: path}
	content, err := os.ReadFile(labelsOf(path))
	if err == nil {
		err = json.Unmarshal(content, f)
	}
	if err != nil {
		return nil, inFile(labelsOf(path), err)
	}
	if f.array, err = openArrays(ctx, Spec{Data: []string{path}}, nil); err != nil {
		return nil, err
	}
	samples, columns := f.array.Source.Dims()
	fits := len(f.Columns) == columns && (f.IDs == nil || len(f.IDs) == samples)
	for _, cells := range f.Text {
		fits = fits && len(cells) == samples
	}
	if !fits {
		_ = f.array.Close()
		return nil, fmt.Errorf("%s: it does not fit the %d rows and %d columns of %s; write both again", labelsOf(path), samples, columns, path)
	}
	return f, nil
}

func (f *dataFrame) at(sample, col int) float64 {
	if single, ok := f.array.Source.(data.Rows[float32]); ok {
		return float64(single[sample][col])
	}
	return f.array.Source.(data.Rows[float64])[sample][col]
}

func openFrame(ctx context.Context, spec Spec, sheet *data.Sheet) (_ *data.Set, failed error) {
	if l := spec.Layout; len(spec.Data) > 1 || l.SamplesIn == data.InColumns || l.Header+l.Names+l.Values != "" || l.Missing != nil {
		return nil, fmt.Errorf("%s: a frame has one row per sample, and NaN for a gap; give it alone, and with no flag of a layout but --exclude", spec.Data[0])
	}
	f, err := readFrame(ctx, spec.Data[0])
	if err != nil {
		return nil, err
	}
	defer func() {
		if failed != nil {
			_ = f.array.Close()
		}
	}()
	set := &data.Set{Release: f.array.Release, Notes: f.array.Notes}
	samples, err := f.enrol(spec, sheet, set)
	if err != nil {
		return nil, err
	}
	var features []int
	if set.Space = spec.Like; spec.Like != nil {
		features, err = f.lineUp(spec.Like)
	} else {
		features, err = f.features(spec, samples, set)
		set.Space = &data.Space{Kind: data.Table, Features: len(features), Names: data.Pick(f.Columns, features)}
	}
	if set.Origins = data.Pick(f.array.Origins, samples); err == nil {
		set.Source, err = f.pick(ctx, samples, features)
	}
	return set, err
}

// pick returns some of the values, and copies them only to reorder features.
func (f *dataFrame) pick(ctx context.Context, samples, features []int) (data.Source, error) {
	if !slices.IsSorted(features) {
		return f.copyOf(ctx, samples, features)
	}
	source := f.array.Source
	if !slices.Equal(samples, data.Indices(len(f.array.IDs))) {
		source = data.Choose(source, samples)
	}
	if len(features) < len(f.Columns) {
		source = data.Columns(source, features)
	}
	return source, nil
}

func (f *dataFrame) copyOf(ctx context.Context, samples, features []int) (data.Rows[float64], error) {
	rows, err := memory.Rows[float64](ctx, len(samples), len(features))
	for i, row := range rows {
		for j, col := range features {
			row[j] = f.at(samples[i], col)
		}
	}
	return rows, err
}

// features leaves out what would be no feature of a table.
func (f *dataFrame) features(spec Spec, samples []int, set *data.Set) ([]int, error) {
	for _, name := range spec.Layout.Exclude {
		if !strings.Contains(name, "*") && !slices.ContainsFunc(f.Columns, func(column string) bool { return sameName(column, name) }) {
			return nil, fmt.Errorf("%s: --exclude %s names no column of numbers; correct it, or leave it out", f.path, data.Quote(name))
		}
	}
	features, record := data.Indices(len(f.Columns)), data.BlockReading{}
	note := func(reason string, names []string) {
		if len(names) > 0 {
			noteOmission(set, fmt.Sprintf("left out columns %s: %s", reason, data.List(names)))
			record.Dropped = append(record.Dropped, data.Dropped{Thing: "column", Count: len(names), Names: names[:min(3, len(names))], Reason: reason})
		}
	}
	// One cell such as <LOD makes pandas read a whole feature as text.
	note("that held text", slices.Sorted(maps.Keys(f.Text)))
	drop := func(reason string, out func(col int) bool) {
		var names []string
		features = slices.DeleteFunc(features, func(col int) bool {
			if !out(col) {
				return false
			}
			names = append(names, f.Columns[col])
			return true
		})
		note(reason, names)
	}
	drop(byName, func(col int) bool { return excluded(spec.Layout, f.Columns[col]) })
	if !f.AllFeatures {
		described := map[string]bool{} // folded once, since the frame may have millions of columns
		for _, name := range set.Sheet.Columns {
			described[data.FoldName(name)] = true
		}
		drop("that described the samples", func(col int) bool { return f.Columns[col] != "" && described[data.FoldName(f.Columns[col])] })
		for _, name := range spec.Targets {
			repeats := repeatsTarget(set.Sheet, name)
			drop("that repeated the target", func(col int) bool { return repeats(func(i int) float64 { return f.at(samples[i], col) }) })
		}
	}
	set.Reading.Blocks = []data.BlockReading{record}
	if len(features) == 0 {
		return nil, fmt.Errorf("%s: the frame has no numbers to use as features; check the types of its columns", f.path)
	}
	return features, nil
}

// lineUp finds a model's features: by name, if it knows any.
func (f *dataFrame) lineUp(like *data.Space) ([]int, error) {
	if like.Names == nil {
		if len(f.Columns) != like.Features {
			return nil, fmt.Errorf("%s: the frame has %d columns of numbers and the model %d features, without names; give the same features in the same order", f.path, len(f.Columns), like.Features)
		}
		return data.Indices(like.Features), nil
	}
	match := matchNames(like.Names, f.Columns)
	if missing := match.missing(like.Names); missing != nil {
		return nil, LackError{error: fmt.Errorf("%s: the frame lacks %d of the model's %d features: %s; add them, under the names that the model learned",
			f.path, len(missing), like.Features, data.List(missing))}
	}
	if len(match.repeated) > 0 {
		return nil, fmt.Errorf("%s: more columns are named %s than when the model was fitted; remove or rename the extra ones", f.path, data.Quote(like.Names[match.repeated[0]]))
	}
	return match.at, nil
}

// rereadFrame returns the values of recorded samples of one frame.
func rereadFrame(ctx context.Context, origins []data.Origin, space *data.Space) (data.Rows[float64], error) {
	f, err := readFrame(ctx, origins[0].File)
	if err != nil {
		return nil, err
	}
	defer f.array.Close()
	features, err := f.lineUp(space)
	if err != nil {
		return nil, err
	}
	samples := make([]int, len(origins))
	for i, origin := range origins {
		if samples[i] = origin.Index; origin.Index < 0 || origin.Index >= len(f.array.IDs) {
			return nil, fmt.Errorf("%s: the frame no longer holds each of the samples; restore the file as it was", f.path)
		}
	}
	return f.copyOf(ctx, samples, features)
}
