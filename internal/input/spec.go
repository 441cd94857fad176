package input

import (
	"strings"

	"example.org/sigspace/data"
)

// Spec has the fields of the root package's Input, which documents them.
type Spec struct {
	Data              []string
	Samples, ID, Mask string
	Where             []string
	Resample          bool
	Targets, Columns  []string
	Levels            []string
	Learns            bool
	Like              *data.Space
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
