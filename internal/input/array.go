package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/mat"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/progress"
)

// arrays are the .npy files and MATLAB variables to be read, turned to have one row per sample.
type arrays struct {
	files    []string // as the user named them, so with any :variable
	stored   []storedArray
	inColumn map[string]bool // the files that have one column per sample
}

// storedArray is an [*npy.Header] or a [*mat.Variable].
type storedArray interface {
	Dims() (rows, cols int)
	Storage() string
	FitsFloat32() bool
	Reshape(rows, cols int)
	Transpose()
}

func openArrays(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	roster, err := newRoster(spec, sheet, data.Array)
	if err != nil {
		return nil, err
	}
	var want wantedShape
	if sheet != nil && roster.named == nil {
		want.samples = len(sheet.Rows)
	}
	if spec.Like != nil {
		want.features = spec.Like.Features
	}
	a, err := findArrays(ctx, roster.files, want)
	if err != nil {
		return nil, err
	}
	// Only the user, the sheet's count of rows, or else the model's of features, can vouch for turning an array.
	for i, stored := range a.stored {
		rows, cols := stored.Dims()
		bySheet := want.samples > 0 && rows != want.samples && cols == want.samples
		byModel := want.samples == 0 && want.features > 0 && cols != want.features && rows == want.features
		if way := spec.Layout.SamplesIn; way == data.InColumns || (way == "" && (bySheet || byModel)) {
			a.turn(i)
		}
	}
	return roster.read(a.counts(), func(samples []sample) (*data.Set, error) { return a.read(ctx, samples, spec.Like) })
}

func reopenArrays(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	origins = withVariables(origins)
	a, err := findArrays(ctx, filesOf(origins), wantedShape{})
	if err != nil {
		return nil, err
	}
	for _, origin := range origins {
		if origin.InColumn && !a.inColumn[origin.File] {
			a.turn(slices.Index(a.files, origin.File))
		}
	}
	samples, err := samplesAt(origins, a.counts())
	if err != nil {
		return nil, err
	}
	return a.read(ctx, samples, space)
}

func findArrays(ctx context.Context, files []string, want wantedShape) (*arrays, error) {
	a := &arrays{files, make([]storedArray, len(files)), map[string]bool{}}
	for i, name := range files {
		var err error
		if a.stored[i], err = findArray(ctx, name, want); err != nil {
			return nil, inFile(withoutVariable(name), err)
		}
	}
	return a, nil
}

func findArray(ctx context.Context, name string, want wantedShape) (storedArray, error) {
	return describeArray(ctx, name, npy.ReadHeader, func(variables []*mat.Variable, name string) (*mat.Variable, error) {
		return chooseVariable(variables, name, want)
	})
}

// describeArray reads the header of a .npy file, or chooses among the variables of a MAT-file.
func describeArray(ctx context.Context, name string, readHeader func(io.ReaderAt, int64) (*npy.Header, error),
	choose func(variables []*mat.Variable, name string) (*mat.Variable, error),
) (storedArray, error) {
	path, variable, isMatlab := splitVariable(name)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !isMatlab {
		return readHeader(file, info.Size())
	}
	variables, err := mat.List(ctx, file, info.Size())
	if err != nil {
		return nil, err
	}
	return choose(variables, variable)
}

func (a *arrays) turn(i int) {
	a.stored[i].Transpose()
	a.inColumn[a.files[i]] = true
}

func (a *arrays) counts() map[string]int {
	return countsOf(a.files, func(i int) int {
		rows, _ := a.stored[i].Dims()
		return rows
	})
}

// read loads the samples, as float32 if that loses nothing. Like may be nil.
func (a *arrays) read(ctx context.Context, samples []sample, like *data.Space) (*data.Set, error) {
	_, features := a.stored[0].Dims()
	owner := a.files[0]
	if like != nil {
		features, owner = like.Features, theModel
	}
	if err := memory.Expect(ctx, len(samples), features); err != nil {
		return nil, err
	}
	load := loadArrays[float32]
	var storage []string
	variables := map[string]string{}
	for i, stored := range a.stored {
		if rows, cols := stored.Dims(); cols != features {
			return nil, fmt.Errorf("%s: its %d samples have %d features each, but %s has %d; give the same features, with one row per sample",
				a.files[i], rows, cols, owner, features)
		}
		if !stored.FitsFloat32() {
			load = loadArrays[float64]
		}
		format := ".npy"
		if v, ok := stored.(*mat.Variable); ok {
			format, variables[a.files[i]] = "MATLAB variable "+data.Quote(v.Name), v.Name
		}
		storage = append(storage, format+", stored as "+stored.Storage())
	}
	set := newSet(samples, &data.Space{Kind: data.Array, Features: features})
	for i, s := range samples {
		origin := &set.Origins[i]
		origin.File, origin.Part, origin.InColumn = withoutVariable(origin.File), variables[s.file], a.inColumn[s.file]
	}
	layout := "one row per sample"
	if len(a.inColumn) > 0 {
		layout = "one column per sample"
	}
	set.Notes = append(distinct(storage), layout)
	if err := load(ctx, a, samples, set); err != nil {
		_ = set.Close()
		return nil, err
	}
	return set, nil
}

// loadArrays gives set its Source, and its Release even if it fails.
func loadArrays[T data.Float](ctx context.Context, a *arrays, samples []sample, set *data.Set) error {
	var releases []func() error
	set.Release = func() (err error) {
		for _, release := range releases {
			err = errors.Join(err, release())
		}
		return err
	}
	rows, positions := make(data.Rows[T], len(samples)), byFile(samples)
	advance := progress.Start(ctx, stage, len(samples))
	for i, path := range a.files {
		var indices []int
		for _, at := range positions[path] {
			indices = append(indices, samples[at].index)
		}
		values, release, err := loadArray[T](ctx, withoutVariable(path), a.stored[i], indices)
		if err != nil {
			return inFile(path, err)
		}
		releases = append(releases, release)
		for k, at := range positions[path] {
			rows[at] = values[k]
		}
		advance(len(values))
	}
	set.Source = rows
	return ctx.Err()
}

func loadArray[T data.Float](ctx context.Context, path string, s storedArray, rows []int) (data.Rows[T], func() error, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if header, ok := s.(*npy.Header); ok {
		return npy.Read[T](ctx, file, header, rows)
	}
	values, err := mat.Read[T](ctx, file, s.(*mat.Variable), rows)
	return values, func() error { return nil }, err
}
