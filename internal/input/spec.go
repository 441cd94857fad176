package input

import (
	"strings"

	"example.org/sigspace/data"
)

// Spec names the files of a set of samples, and says which to keep.
type Spec struct {
	Data    []string // data files; with none, the sheet's id column names them
	Samples string   // the sample sheet
	ID      string   // the sheet's id column, if not the first
	Mask    string   // an image whose non-zero voxels are the features
	Where   []string // conditions COL=a,b or COL!=a, all of which must hold
	// Resample interpolates images, pictures and spectra that lie on other grids or
	// axes to Like, or else to the mask, or else to the first sample.
	Resample bool
	// Targets and Columns name what will be asked of the sheet: the values to
	// learn, and groups or folds. They may be columns of the data table instead,
	// and are then no features; nor is a column that repeats a target.
	Targets, Columns []string
	// Levels names columns whose levels are prepared whole: samples that Where
	// leaves out are read too if they share a level with one that it keeps.
	Levels []string
	// Learns says that the samples that are read will be learned from as they are
	// counted here, so that too small a memory budget is refused before the reading.
	Learns bool
	// Like, if set, is the space that the samples must be lined up with.
	Like *data.Space
}

// Files lists the files that s may name, which no output may replace.
func (s Spec) Files() []string {
	files := append([]string{s.Samples, s.Mask}, s.Data...)
	for _, name := range files {
		if colon := strings.LastIndexByte(name, ':'); colon > 0 { // a sheet of a workbook, or a variable
			files = append(files, name[:colon])
		}
	}
	return files
}
