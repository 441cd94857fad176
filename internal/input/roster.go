package input

import (
	"fmt"
	"slices"
	"strconv"

	"example.org/sigspace/data"
)

// volumeColumn is the column of the sheet that picks a sample within its file.
const volumeColumn = "volume"

// roster works out which samples to read from images or arrays, and what to
// call them. It comes in two steps, because the files must be known before
// their headers can say how many samples each holds: newRoster, then enrol.
type roster struct {
	spec  Spec
	kind  data.Kind
	sheet *data.Sheet
	rows  []int    // of the sheet, that --where keeps
	named []string // the file of each of rows; nil if the sheet does not name files
	files []string // to be read, each once
}

// sample is a volume of an image or a row of an array.
type sample struct {
	id    string
	file  string // as the user would recognise it
	index int
}

func newRoster(spec Spec, sheet *data.Sheet, kind data.Kind) (*roster, error) {
	r := &roster{spec: spec, kind: kind, sheet: sheet, files: spec.Data}
	if i, j, found := firstRepeat(spec.Data, absolute); found {
		return nil, fmt.Errorf("%s: the file is given twice, first as %s; give it once", spec.Data[j], spec.Data[i])
	}
	if sheet == nil {
		return r, nil
	}
	var err error
	if r.rows, err = selectRows(sheet, spec.Where); err != nil {
		return nil, err
	}
	if len(spec.Data) == 0 {
		r.named, err = r.filesInSheet()
	} else if matches := matchFiles(sheet, spec.Data); namesFiles(sheet, kind, spec.Data, matches) {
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
		_, kind := splitExtension(name)
		if kind == "" {
			return nil, notAFile(r.sheet, row)
		}
		if kind != r.kind {
			return nil, fmt.Errorf("%s: %s is %s, unlike the files above it; list files of one kind",
				r.sheet.Place(row, r.sheet.ID), data.Quote(name), kindNames[kind])
		}
		files[i] = besideSheet(r.sheet, name)
	}
	return files, nil
}

// enrol lists the samples, given how many each of r.files holds.
func (r *roster) enrol(counts map[string]int) ([]sample, error) {
	if r.sheet == nil {
		return r.allSamples(counts), nil
	}
	col, picks := r.picksVolumes(counts)
	if r.named == nil && !picks {
		return r.byPosition(counts[r.files[0]])
	}
	samples := make([]sample, len(r.rows))
	for i, row := range r.rows {
		name, volume := splitVolume(r.sheet.Cell(row, r.sheet.ID))
		file, place := r.files[0], r.sheet.ID
		if r.named == nil {
			name = file
		} else {
			file = r.named[i]
		}
		if picks && volume == "" {
			volume, place = r.sheet.Cell(row, col), col
		}
		var err error
		if samples[i], err = pickSample(name, file, volume, counts[file]); err != nil {
			return nil, fmt.Errorf("%s: %w", r.sheet.Place(row, place), err)
		}
	}
	if i, j, found := firstRepeat(originsOf(samples), func(o data.Origin) data.Origin { return o }); found {
		return nil, fmt.Errorf("%s: %s is listed twice, first at %s; list each sample once",
			r.sheet.Place(r.rows[j], r.sheet.ID), data.Quote(samples[j].id), r.sheet.Place(r.rows[i], r.sheet.ID))
	}
	if r.named == nil && r.sheet.ID != col {
		r.preferSheetIDs(samples)
	}
	return samples, nil
}

// picksVolumes finds the volume column. It is an ordinary column, such as the
// size of a brain, where no file has volumes to pick from, and beside an array
// that the sheet does not name.
func (r *roster) picksVolumes(counts map[string]int) (col int, ok bool) {
	col, ok = r.sheet.Find(volumeColumn)
	if !ok || r.kind == data.Array && r.named == nil {
		return 0, false
	}
	several := slices.ContainsFunc(r.files, func(file string) bool { return counts[file] > 1 })
	return col, several || !slices.ContainsFunc(r.rows, func(row int) bool { return r.sheet.Cell(row, col) != "0" })
}

// pickSample finds a sample among the count in a file. Volume may be missing if there is one.
func pickSample(name, file, volume string, count int) (sample, error) {
	if data.IsMissing(volume) {
		if count > 1 {
			return sample{}, fmt.Errorf("%s holds %d samples; say which one in a column named %q, counting from 0", file, count, volumeColumn)
		}
		return sample{name, file, 0}, nil
	}
	number, ok := data.ParseNumber(volume, false)
	if !ok || number < 0 || number >= float64(count) || number != float64(int(number)) {
		return sample{}, fmt.Errorf("%s has no volume %s; give a whole number from 0 to %d", file, data.Quote(volume), count-1)
	}
	return sample{indexedID(name, int(number)), file, int(number)}, nil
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
	ids := make([]string, len(r.rows))
	for i, row := range r.rows {
		ids[i] = r.sheet.Cell(row, r.sheet.ID)
	}
	isTarget := slices.ContainsFunc(r.spec.Targets, func(name string) bool {
		col, ok := r.sheet.Find(name)
		return ok && col == r.sheet.ID
	})
	if isTarget || slices.Contains(ids, "") || len(distinct(ids)) < len(ids) {
		return
	}
	for i, id := range ids {
		samples[i].id = id
	}
}

// describe adds what the sheet knows to the set of the enrolled samples.
func (r *roster) describe(set *data.Set) {
	if r.sheet == nil {
		return
	}
	set.Sheet = r.sheet.Pick(r.rows)
	if left := len(r.sheet.Rows) - len(r.rows); left > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("--where left out %d of %d samples", left, len(r.sheet.Rows)))
	}
}

func sampleAt(file string, index, count int) sample {
	if count == 1 {
		return sample{file, file, index}
	}
	return sample{indexedID(file, index), file, index}
}

func indexedID(name string, index int) string { return name + ":" + strconv.Itoa(index) }
