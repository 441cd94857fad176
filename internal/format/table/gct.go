package table

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// GCT is what a GCT file declares: its samples are columns, and its first column names the features.
type GCT struct {
	LabelColumns int // at the left, which name and describe the features
	LabelRows    int // below the header, which describe the samples
}

var (
	gctVersion = regexp.MustCompile(`^"?#(1\.[23])"?[\t;, ]*$`)
	gctCount   = regexp.MustCompile(`\b\d{1,9}\b`)
)

// frameGCT is frame for a file that starts with a GCT version, and checks it against its counts.
func (t *Table) frameGCT(version string, records []record) error {
	if len(records) < 3 {
		return fmt.Errorf("the GCT %s file ends before its header; check that it was saved whole", version)
	}
	line, found := records[1].line, gctCount.FindAllString(string(records[1].text), 5)
	meanings := []string{"rows", "columns", "row annotations", "column annotations"}
	if version == "1.2" {
		meanings = meanings[:2]
	}
	if len(found) != len(meanings) {
		return fmt.Errorf("line %d: GCT %s needs the numbers of %s here; add them, or remove the lines above the header",
			line, version, strings.Join(meanings, ", "))
	}
	counts := [4]int{2: 1} // version 1.2 has one annotation, the description
	for i, text := range found {
		counts[i], _ = strconv.Atoi(text)
	}
	t.GCT = &GCT{LabelColumns: 1 + counts[2], LabelRows: counts[3]}
	t.rows, t.Width = records[2:], shapeOf(records[2], t.separator).reach
	if rows, columns := t.Len()-1-t.GCT.LabelRows, t.Width-t.GCT.LabelColumns; rows != counts[0] || columns != counts[1] {
		return fmt.Errorf("line %d: the GCT file promises %d rows and %d columns of data, but has %d and %d; check that it is whole, or correct this line",
			line, counts[0], counts[1], max(rows, 0), max(columns, 0))
	}
	t.Notes = append(t.Notes, "GCT "+version)
	return nil
}
