package input

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// spectrumPart starts the Part of a spectrum's origin, and the units that its
// axis was converted to follow. No worksheet's name can hold a bracket.
const spectrumPart = "[spectrum]"

func isSpectrum(origin data.Origin) bool { return strings.HasPrefix(origin.Part, spectrumPart) }

// spectrumFiles are the files that have been read, by name.
type spectrumFiles map[string]*spectrumFile

// openText reads text files, each of which is a spectrum or else a table of samples.
func openText(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	if holdsSpectra(ctx, spec, sheet) {
		return openSpectra(ctx, spec, sheet)
	}
	return openTable(ctx, spec, sheet)
}

// openSpectra makes a table of spectra, whose features are named by the axis.
func openSpectra(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	roster, err := newRoster(spec, sheet, data.Table)
	if err != nil {
		return nil, err
	}
	files, counts, err := readSpectrumFiles(ctx, roster.files)
	if err != nil {
		return nil, err
	}
	return roster.read(counts, func(samples []sample) (*data.Set, error) { return files.lineUp(ctx, spec, roster.files, samples) })
}

// lineUp puts the samples on one axis, and passes on the doubts about each of paths.
func (files spectrumFiles) lineUp(ctx context.Context, spec Spec, paths []string, samples []sample) (*data.Set, error) {
	axis, err := newCommonAxis(spec, files.trace(samples[0]))
	if err != nil {
		return nil, err
	}
	set, rows := newSet(samples, axis.space), make(data.Rows[float64], len(samples))
	for i, s := range samples {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if rows[i], err = axis.place(files.trace(s), &set.Origins[i]); err != nil {
			return nil, err
		}
	}
	set.Source, set.Omissions = rows, axis.omissions()
	var formats []string
	for _, path := range paths {
		formats = append(formats, "spectra in "+files[path].format)
		for _, doubt := range files[path].doubts {
			set.Omissions = append(set.Omissions, path+": "+doubt)
		}
	}
	if most := 8; len(set.Omissions) > most {
		set.Omissions = append(set.Omissions[:most], fmt.Sprintf("and %d more such notes", len(set.Omissions)-most))
	}
	set.Notes = slices.Concat(distinct(formats), axis.notes(), set.Omissions)
	return set, nil
}

// reopenText reads spectra and the rows of tables again. A set has both if one was added to the other.
func reopenText(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	rows := make(data.Rows[float64], len(origins))
	set := &data.Set{Source: rows, Space: space, IDs: make([]string, len(origins)), Origins: origins}
	if err := rereadSpectra(ctx, set, rows); err != nil {
		return nil, err
	}
	return set, rereadTables(ctx, set, rows)
}

// rereadSpectra fills in the rows and ids of those of a set's origins that are spectra.
func rereadSpectra(ctx context.Context, set *data.Set, rows data.Rows[float64]) error {
	spectra := slices.DeleteFunc(data.Indices(len(rows)), func(i int) bool { return !isSpectrum(set.Origins[i]) })
	if len(spectra) == 0 {
		return nil
	}
	origins := data.Pick(set.Origins, spectra)
	files, counts, err := readSpectrumFiles(ctx, filesOf(origins))
	if err != nil {
		return err
	}
	samples, err := samplesAt(origins, counts)
	if err != nil {
		return err
	}
	axis, err := newCommonAxis(Spec{Like: set.Space}, files.trace(samples[0]))
	if err != nil {
		return err
	}
	for k, i := range spectra {
		set.IDs[i] = samples[k].id
		if rows[i], err = axis.placeAgain(files.trace(samples[k]), origins[k]); err != nil {
			return err
		}
	}
	return nil
}

// readSpectrumFiles also returns how many samples each file holds.
func readSpectrumFiles(ctx context.Context, paths []string) (spectrumFiles, map[string]int, error) {
	read, advance := make([]*spectrumFile, len(paths)), progress.Start(ctx, stage, len(paths))
	err := parallel.For(ctx, len(paths), func(_, i int) (err error) {
		read[i], err = readSpectrumFile(ctx, paths[i])
		advance(1)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	files, counts := spectrumFiles{}, map[string]int{}
	for i, path := range paths {
		files[path], counts[path] = read[i], len(read[i].spectra)
	}
	return files, counts, nil
}

func (files spectrumFiles) trace(s sample) trace {
	spectra := files[s.file].spectra
	t := trace{sampleAt(s.file, s.index, len(spectra)).id, spectra[s.index]}
	t.XUnits, t.YUnits = usualUnits(t.XUnits), usualUnits(t.YUnits)
	return t
}
