package input

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/format/npy"
	"example.org/sigspace/internal/progress"
)

// arrays are the .npy files to be read, with headers that are turned to have one row per sample.
type arrays struct {
	files    []string
	headers  []*npy.Header
	inColumn map[string]bool // the files that have one column per sample
}

func openArrays(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	roster, err := newRoster(spec, sheet, data.Array)
	if err != nil {
		return nil, err
	}
	a, err := readArrayHeaders(roster.files)
	if err != nil {
		return nil, err
	}
	// Only the sheet's count of rows can vouch for turning an array.
	if h := a.headers[0]; sheet != nil && roster.named == nil && h.Rows != len(sheet.Rows) && h.Cols == len(sheet.Rows) {
		a.turn(0)
	}
	samples, err := roster.enrol(a.counts())
	if err != nil {
		return nil, err
	}
	set, err := a.read(ctx, samples, spec.Like)
	if err != nil {
		return nil, err
	}
	roster.describe(set)
	return set, nil
}

func reopenArrays(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	a, err := readArrayHeaders(filesOf(origins))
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

func readArrayHeaders(files []string) (*arrays, error) {
	a := &arrays{files, make([]*npy.Header, len(files)), map[string]bool{}}
	for i, path := range files {
		var err error
		if a.headers[i], err = readArrayHeader(path); err != nil {
			return nil, inFile(path, err)
		}
	}
	return a, nil
}

func readArrayHeader(path string) (*npy.Header, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return npy.ReadHeader(file, info.Size())
}

func (a *arrays) turn(i int) { a.headers[i], a.inColumn[a.files[i]] = a.headers[i].Transposed(), true }

func (a *arrays) counts() map[string]int {
	counts := map[string]int{}
	for i, file := range a.files {
		counts[file] = a.headers[i].Rows
	}
	return counts
}

// read loads the samples, as float32 if that loses nothing. Like may be nil.
func (a *arrays) read(ctx context.Context, samples []sample, like *data.Space) (*data.Set, error) {
	features, owner := a.headers[0].Cols, a.files[0]
	if like != nil {
		features, owner = like.Features, "the model"
	}
	load := loadArrays[float32]
	var storage []string
	for i, h := range a.headers {
		if h.Cols != features {
			return nil, fmt.Errorf("%s: its %d samples have %d features each, but %s has %d; give the same features, with one row per sample",
				a.files[i], h.Rows, h.Cols, owner, features)
		}
		if !h.FitsFloat32() {
			load = loadArrays[float64]
		}
		storage = append(storage, h.Storage())
	}
	set := newSet(samples, &data.Space{Kind: data.Array, Features: features})
	for i, s := range samples {
		set.Origins[i].InColumn = a.inColumn[s.file]
	}
	layout := "one row per sample"
	if len(a.inColumn) > 0 {
		layout = "one column per sample, since only the columns are as many as the rows of the sheet"
	}
	set.Notes = []string{".npy, stored as " + strings.Join(distinct(storage), ", "), layout}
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
		values, release, err := loadArray[T](ctx, path, a.headers[i], indices)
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

func loadArray[T data.Float](ctx context.Context, path string, h *npy.Header, rows []int) (data.Rows[T], func() error, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	return npy.Read[T](ctx, file, h, rows)
}
