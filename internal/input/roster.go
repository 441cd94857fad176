package input

import (
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

// roster works out which samples to read from files other than tables, and what to
// call them. It comes in two steps, because the files must be known before
// their headers can say how many samples each holds: newRoster, then read.
type roster struct {
	spec  Spec
	kind  data.Kind
	sheet *data.Sheet
	rows  []int    // of the sheet, to be read
	kept  []int    // those of rows that --where keeps; nil if it keeps all
	named []string // the file of each of rows; nil if the sheet does not name files
	files []string // to be read, each once
	note  string   // on ids that only nearly name their files
}

func newRoster(spec Spec, sheet *data.Sheet, kind data.Kind) (*roster, error) {
	if sheet == nil && len(spec.Where) > 0 {
		return nil, errors.New("--where picks rows of a sample sheet, and there is none; give --samples")
	}
	spec.Data = oncePerPair(spec.Data)
	r := &roster{spec: spec, kind: kind, sheet: sheet, files: spec.Data}
	if i, j, found := firstRepeat(spec.Data, absolute); found {
		return nil, fmt.Errorf("%s: the file is given twice, first as %s; give it once", spec.Data[j], spec.Data[i])
	}
	if sheet == nil {
		r.files = naturally(r.files)
		return r, nil
	}
	var err error
	if r.rows, r.kept, err = selectLevels(sheet, spec.Where, spec.Levels); err != nil {
		return nil, err
	}
	if spec.Pattern != "" {
		r.named, err = filesByPattern(spec.Pattern, sheet, r.rows)
	} else if len(spec.Data) == 0 {
		r.named, err = r.filesInSheet()
	} else if matches := matchFiles(sheet, spec.Data); namesFiles(sheet, kind, spec.Data, matches) {
		r.note = matchNearly(sheet, spec.Data, matches)
		r.named, err = joinFiles(sheet, r.rows, spec.Data, matches)
	}
	if r.named != nil {
		r.files = distinct(r.named)
	}
	return r, err
}

func (r *roster) filesInSheet() ([]string, error) {
	files := make([]string, len(r.rows))
	for i, row := range r.rows {
		name := fileIn(r.sheet, row)
		files[i] = besideSheet(r.sheet, name)
		if r.kind == data.Surface { // whose reader goes by the content
			continue
		}
		_, found := splitExtension(name)
		if found == "" {
			return nil, notAFile(r.sheet, row)
		}
		if found != r.kind {
			return nil, fmt.Errorf("%s: %s is %s, unlike the files above it; list files of one kind",
				r.sheet.Place(row, r.sheet.ID), data.Quote(name), kindName(found))
		}
	}
	return files, nil
}

// read makes the set of the enrolled samples, given how many each of r.files holds.
func (r *roster) read(counts map[string]int, read func([]sample) (*data.Set, error)) (*data.Set, error) {
	samples, err := r.enrol(counts)
	if err != nil {
		return nil, err
	}
	for i := range samples {
		samples[i].mayResample = r.spec.Resample
	}
	set, err := read(samples)
	if err == nil {
		r.describe(set)
	}
	return set, err
}

// enrol lists the samples, given how many each of r.files holds.
func (r *roster) enrol(counts map[string]int) ([]sample, error) {
	if r.sheet == nil {
		return r.allSamples(counts), nil
	}
	volumes := r.volumeColumn(counts)
	if r.named == nil && volumes < 0 {
		return r.byPosition(counts[r.files[0]])
	}
	samples := make([]sample, len(r.rows))
	for i := range samples {
		var err error
		if samples[i], err = r.sampleOfRow(i, volumes, counts); err != nil {
			return nil, err
		}
	}
	if i, j, found := firstRepeat(originsOf(samples), func(o data.Origin) data.Origin {
		o.File = nifti.Identity(o.File)
		return o
	}); found {
		return nil, fmt.Errorf("%s: %s is listed twice, first at %s; list each sample once",
			r.sheet.Place(r.rows[j], r.sheet.ID), data.Quote(samples[j].id), r.sheet.Place(r.rows[i], r.sheet.ID))
	}
	if r.named == nil && r.sheet.ID != volumes {
		r.preferSheetIDs(samples)
	}
	return samples, r.checkCountsFromZero(volumes, counts)
}

// sampleOfRow finds the sample of the i-th kept row.
func (r *roster) sampleOfRow(i, volumes int, counts map[string]int) (sample, error) {
	row, col := r.rows[i], r.sheet.ID
	name, volume := splitVolume(r.sheet.Cell(row, col))
	file := r.files[0]
	if r.named == nil {
		name = file
	} else {
		file = r.named[i]
	}
	if volumes >= 0 && volume == "" {
		volume, col = r.sheet.Cell(row, volumes), volumes
	}
	s, err := pickSample(name, file, volume, counts[file])
	if err != nil {
		return s, fmt.Errorf("%s: %w", r.sheet.Place(row, col), err)
	}
	return s, nil
}

func (r *roster) allSamples(counts map[string]int) []sample {
	var samples []sample
	for _, file := range r.files {
		for index := range counts[file] {
			samples = append(samples, sampleAt(file, index, counts[file]))
		}
	}
	return samples
}

func (r *roster) byPosition(count int) ([]sample, error) {
	file := r.files[0]
	if count != len(r.sheet.Rows) {
		return nil, fmt.Errorf("%s: it holds %d samples, but %s has %d rows and does not name the file; give the sheet one row for each sample, in order",
			file, count, r.sheet.Path, len(r.sheet.Rows))
	}
	samples := make([]sample, len(r.rows))
	for i, row := range r.rows {
		samples[i] = sampleAt(file, row, count)
	}
	r.preferSheetIDs(samples)
	return samples, nil
}

// preferSheetIDs renames samples after the sheet's id column, if it does
// identify them: a sheet that goes by position may start with any column.
func (r *roster) preferSheetIDs(samples []sample) {
	ids := data.Pick(sheetColumn(r.sheet, r.sheet.ID), r.rows)
	if isTarget(r.spec, r.sheet, r.sheet.ID) || slices.Contains(ids, "") || len(distinct(ids)) < len(ids) {
		return
	}
	for i, id := range ids {
		samples[i].id = id
	}
}

// describe adds what the sheet knows to the set of the enrolled samples.
func (r *roster) describe(set *data.Set) {
	if r.sheet == nil {
		if !slices.Equal(r.files, r.spec.Data) {
			set.Notes = append(set.Notes, "the files were put in natural order, with 2 before 10")
		}
		return
	}
	if r.note != "" {
		noteOmission(set, r.note)
	}
	set.Sheet, set.Kept = r.sheet.Pick(r.rows), r.kept
	recordSelection(set, r.sheet, r.spec.Where, len(r.sheet.Rows), r.rows, r.kept)
	if left := leftOut(len(r.sheet.Rows), r.rows, r.kept); left > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("--where left out %d of %d samples", left, len(r.sheet.Rows)))
	}
}
