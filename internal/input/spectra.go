package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/spectrum"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// One of these starts the Part of a sample that is a file, or a block of one. No worksheet's name can hold a bracket.
const (
	spectrumPart = "[spectrum]" // then any units that its axis was converted to
	valuesPart   = "[values]"   // then the column that was picked among several
)

// isSpectrum reports whether a sample is no part of a table: a spectrum, or a file of counts.
func isSpectrum(origin data.Origin) bool { return strings.HasPrefix(origin.Part, "[") }

// sampleFiles are the files that have been read.
type sampleFiles struct {
	byPath   map[string]*sampleFile
	features []string // nil if they are spectra
}

// openText reads text files, each of which is one sample or else a table of samples.
func openText(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	if slices.ContainsFunc(spec.Data, isFrame) {
		return openFrame(ctx, spec, sheet)
	}
	if holdsOneEach(ctx, spec, sheet) {
		return openSampleFiles(ctx, spec, sheet)
	}
	return openTable(ctx, spec, sheet)
}

// openSampleFiles makes a table of spectra, whose features are named by the axis, or of counts.
func openSampleFiles(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	if spec.Layout.SamplesIn != "" {
		return nil, errors.New("--samples-in is for tables, but JCAMP-DX files and the files that a sheet names are samples themselves; leave it out, or name the tables as data files")
	}
	roster, err := newRoster(spec, sheet, data.Table)
	if err != nil {
		return nil, err
	}
	learned := ""
	if spec.Like != nil {
		learned = spec.Like.Layout.Values
	}
	layout := listingLayout(spec)
	files, err := readSampleFiles(ctx, roster.files, spec.Like, layout, func(string) string { return learned })
	if err != nil {
		return nil, err
	}
	if layout.Values, err = files.commonColumn(roster.files, layout.Values); err != nil {
		return nil, err
	}
	picksBlocks := sheet != nil && (sheet.Has(volumeName) || slices.ContainsFunc(sheetColumn(sheet, sheet.ID), func(id string) bool {
		_, volume := splitVolume(id)
		return volume != ""
	}))
	blocks, counts := map[string][]int{}, map[string]int{}
	for path, file := range files.byPath {
		blocks[path] = file.samples(picksBlocks)
		counts[path] = len(blocks[path])
	}
	return roster.read(counts, func(samples []sample) (*data.Set, error) {
		for i, s := range samples {
			samples[i].index = blocks[s.file][s.index]
		}
		set, err := files.lineUp(ctx, spec, samples)
		if err != nil {
			return nil, err
		}
		if spec.Like == nil {
			set.Space.Layout = layout
		}
		files.explain(set, roster.files)
		return set, nil
	})
}

// listingLayout completes the stated layout with the model's. The header and names of a table that it learned from say nothing here.
func listingLayout(spec Spec) data.Layout {
	if spec.Like == nil {
		return spec.Layout
	}
	learned := spec.Like.Layout
	kept := data.Layout{Exclude: learned.Exclude, Missing: learned.Missing}
	if learned.SamplesIn == "" {
		kept.Header, kept.Names = learned.Header, learned.Names
	}
	return spec.Layout.Or(kept)
}

// commonColumn returns the column that was picked in the files that have several, by its heading if they share one.
// Unless it was stated, it must be the same in all.
func (files *sampleFiles) commonColumn(paths []string, stated string) (string, error) {
	column, owner := stated, ""
	for _, path := range paths {
		switch own := files.byPath[path].column; {
		case own == "":
		case owner == "":
			column, owner = own, path
		case !strings.EqualFold(own, column) && stated != "":
			return stated, nil
		case !strings.EqualFold(own, column):
			return "", fmt.Errorf("%s: its values are in column %s, but those of %s in %s; give files of one kind, or --values with a column that all have",
				path, data.Quote(own), owner, data.Quote(column))
		}
	}
	return column, nil
}

// lineUp makes the set of the samples, with any spectra on one axis.
func (files *sampleFiles) lineUp(ctx context.Context, spec Spec, samples []sample) (*data.Set, error) {
	set, rows := newSet(samples, spec.Like), make(data.Rows[float64], len(samples))
	set.Source = rows
	for i, s := range samples {
		rows[i], set.Origins[i].Part = files.trace(s).Y, spectrumPart
		if column := files.byPath[s.file].column; column != "" {
			set.Origins[i].Part = valuesPart + column
		}
	}
	if files.features != nil {
		set.Space = cmp.Or(spec.Like, &data.Space{Kind: data.Table, Features: len(files.features), Names: files.features})
		set.Notes = []string{"each file is one sample, and its features are matched by name"}
		return set, nil
	}
	axis, err := newCommonAxis(spec, files.trace(samples[0]))
	if err != nil {
		return nil, err
	}
	for i, s := range samples {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if rows[i], err = axis.place(files.trace(s), &set.Origins[i]); err != nil {
			return nil, err
		}
	}
	set.Space, set.Omissions = axis.space, axis.omissions()
	set.Notes = slices.Concat(axis.notes(), set.Omissions)
	if len(samples) == 1 && spec.Like == nil && spec.Samples == "" && !isJCAMP(samples[0].file) {
		set.Notes = append(set.Notes, "the file is one spectrum; if it is a table of samples, give --samples-in rows")
	}
	return set, nil
}

// explain passes on what was understood of the files, and the doubts about them.
func (files *sampleFiles) explain(set *data.Set, paths []string) {
	set.Notes = append(firstNotes(paths, func(path string) []string { return files.byPath[path].notes }), set.Notes...)
	noteOmission(set, firstNotes(paths, func(path string) []string { return files.byPath[path].doubts })...)
}

// reopenText reads files of one sample and the rows of tables again. A set has both if one was added to the other.
func reopenText(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	rows := make(data.Rows[float64], len(origins))
	set := &data.Set{Source: rows, Space: space, IDs: make([]string, len(origins)), Origins: origins}
	if err := rereadSampleFiles(ctx, set, rows); err != nil {
		return nil, err
	}
	return set, rereadTables(ctx, set, rows)
}

// rereadSampleFiles fills in the rows and ids of those of a set's origins that lie in no table.
func rereadSampleFiles(ctx context.Context, set *data.Set, rows data.Rows[float64]) error {
	own := slices.DeleteFunc(data.Indices(len(rows)), func(i int) bool { return !isSpectrum(set.Origins[i]) })
	if len(own) == 0 {
		return nil
	}
	origins, spec, columns := data.Pick(set.Origins, own), Spec{Like: set.Space}, map[string]string{}
	for _, origin := range origins {
		if column, ok := strings.CutPrefix(origin.Part, valuesPart); ok {
			columns[origin.File] = column
		}
	}
	paths := filesOf(origins)
	files, err := readSampleFiles(ctx, paths, set.Space, listingLayout(spec), func(path string) string { return columns[path] })
	if err != nil {
		return err
	}
	samples, err := samplesAt(origins, countsOf(paths, func(i int) int { return len(files.byPath[paths[i]].spectra) }))
	if err != nil {
		return err
	}
	for k, i := range own {
		set.IDs[i], rows[i] = samples[k].id, files.trace(samples[k]).Y
	}
	if files.features != nil {
		return nil
	}
	axis, err := newCommonAxis(spec, files.trace(samples[0]))
	for k := 0; k < len(own) && err == nil; k++ {
		rows[own[k]], err = axis.placeAgain(files.trace(samples[k]), origins[k])
	}
	return err
}

// readSampleFiles reads the first file, which shows whether they are spectra, and then the rest.
func readSampleFiles(ctx context.Context, paths []string, like *data.Space, layout data.Layout, learned func(path string) string) (*sampleFiles, error) {
	first, err := readSampleFile(ctx, paths[0], layout, learned(paths[0]))
	if err != nil {
		return nil, err
	}
	files, axis, owner := &sampleFiles{byPath: map[string]*sampleFile{}}, spectrum.Axis(first.axis), paths[0]
	isSpectral := axis != nil || first.spectra != nil
	if first.spectra != nil {
		axis = first.spectra[0].X
	}
	switch {
	case like == nil && !isSpectral:
		files.features = first.names
	case like != nil && like.Names == nil && !isSpectral:
		return nil, fmt.Errorf("%s: its features have names, and the model's have none; give a table like the one it learned from", owner)
	case like != nil:
		if positions, _ := spectrum.ParseAxis(like.Names); !isSpectral || positions == nil {
			files.features, owner = like.Names, theModel
		}
	}
	if err := memory.Expect(ctx, len(paths), max(len(axis), len(files.features))); err != nil {
		return nil, err
	}
	read, advance := make([]*sampleFile, len(paths)), progress.Start(ctx, stage, len(paths))
	read[0] = first
	err = parallel.For(ctx, len(paths), func(_, i int) (err error) {
		defer advance(1)
		if i > 0 {
			if read[i], err = readSampleFile(ctx, paths[i], layout, learned(paths[i])); err != nil {
				return err
			}
		}
		return read[i].settle(ctx, paths[i], files.features, axis, owner)
	})
	for i, path := range paths {
		files.byPath[path] = read[i]
	}
	return files, err
}

func (files *sampleFiles) trace(s sample) trace {
	spectra := files.byPath[s.file].spectra
	t := trace{sampleAt(s.file, s.index, len(spectra)).id, spectra[s.index]}
	t.XUnits, t.YUnits = usualUnits(t.XUnits), usualUnits(t.YUnits)
	return t
}
