package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// Spec has the fields of the root package's Input, which documents them.
type Spec struct {
	Data              []string
	Samples, ID, Mask string
	Where             []string
	Pattern           string
	Layout            data.Layout
	Edges             bool
	Nodes             string
	Resample          bool
	Targets, Columns  []string
	Levels            []string
	Reference         string
	Learns            bool
	Like              *data.Space
	Blocks            []data.BlockInput
}

// Files lists the files that s may name, which no output may replace.
func (s Spec) Files() []string {
	files := append([]string{s.Samples, s.Mask, s.Reference, s.Nodes}, s.Data...)
	for _, block := range s.Blocks {
		files = append(append(files, block.Mask, block.Reference, block.Nodes), block.Data...)
	}
	for _, name := range files {
		if colon := strings.LastIndexByte(name, ':'); colon > 0 { // a sheet of a workbook, or a variable
			files = append(files, name[:colon])
		}
	}
	return files
}

// checkLayout refuses a layout that fits no table.
func checkLayout(l data.Layout) error {
	if !slices.Contains([]string{"", data.InRows, data.InColumns}, l.SamplesIn) {
		return fmt.Errorf("--samples-in %s: samples lie in rows or in columns; give one of those words", data.Quote(l.SamplesIn))
	}
	if line, err := strconv.Atoi(l.Header); l.Header != "" && l.Header != data.None && (err != nil || line < 0) {
		return fmt.Errorf("--header %s: this is no line; give its number, counting from 1, or none", data.Quote(l.Header))
	}
	return nil
}

// headerLine turns a checked --header into the option of a table.
func headerLine(stated string) int {
	line, _ := strconv.Atoi(stated)
	if stated != "" && line == 0 {
		return table.NoHeader
	}
	return line
}

// excluded reports whether --exclude names a row or column.
func excluded(layout data.Layout, name string) bool {
	return slices.ContainsFunc(layout.Exclude, func(pattern string) bool {
		parts := strings.Split(data.FoldName(pattern), "*")
		rest, ok := strings.CutPrefix(data.FoldName(name), parts[0])
		if len(parts) == 1 {
			return ok && rest == ""
		}
		for i := 1; ok && i < len(parts)-1; i++ {
			_, rest, ok = strings.Cut(rest, parts[i])
		}
		return ok && strings.HasSuffix(rest, parts[len(parts)-1])
	})
}
