package input

import (
	"fmt"
	"slices"
	"strconv"

	"example.org/sigspace/data"
)

// volumeName heads the column of the sheet that picks a sample within its file.
const volumeName = "volume"

// volumeColumn returns the column that picks samples within their files, or -1.
// A column of that name is an ordinary one, such as the size of a tumour, if it
// is a target, if no file has volumes to pick from, and beside an array that the
// sheet does not name.
func (r *roster) volumeColumn(counts map[string]int) int {
	col, ok := r.sheet.Find(volumeName)
	if !ok || isTarget(r.spec, r.sheet, col) || r.kind != data.Image && r.kind != data.Surface && r.named == nil {
		return -1
	}
	several := slices.ContainsFunc(r.files, func(file string) bool { return counts[file] > 1 })
	if !several && slices.ContainsFunc(r.rows, func(row int) bool { return r.sheet.Cell(row, col) != "0" }) {
		return -1
	}
	return col
}

// checkCountsFromZero catches volumes counted from 1 when --where has dropped
// the last, which would otherwise shift every sample by one in silence.
func (r *roster) checkCountsFromZero(volumes int, counts map[string]int) error {
	if volumes < 0 || slices.Contains(sheetColumn(r.sheet, volumes), "0") {
		return nil
	}
	fileOf := map[string]string{}
	for i, file := range r.named {
		fileOf[fileIn(r.sheet, r.rows[i])] = file
	}
	for row := range r.sheet.Rows {
		file := r.files[0]
		if r.named != nil {
			file = fileOf[fileIn(r.sheet, row)]
		}
		if volume := r.sheet.Cell(row, volumes); volume == strconv.Itoa(counts[file]) {
			return fmt.Errorf("%s: %w", r.sheet.Place(row, volumes), errNoVolume(file, volume, counts[file]))
		}
	}
	return nil
}

func errNoVolume(file, volume string, count int) error {
	return fmt.Errorf("%s has no volume %s; give a whole number from 0 to %d", file, data.Quote(volume), count-1)
}

// pickSample finds a sample among the count in a file. Volume may be missing if there is one.
func pickSample(name, file, volume string, count int) (sample, error) {
	if data.IsMissing(volume) {
		if count > 1 {
			return sample{}, fmt.Errorf("%s holds %d samples; say which one in a column named %q, counting from 0", file, count, volumeName)
		}
		return sample{id: name, file: file}, nil
	}
	number, ok := data.ParseNumber(volume, false)
	if !ok || number < 0 || number >= float64(count) || number != float64(int(number)) {
		return sample{}, errNoVolume(file, volume, count)
	}
	return sample{id: indexedID(name, int(number)), file: file, index: int(number)}, nil
}
