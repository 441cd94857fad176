package input

import (
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// writeTableMaps writes maps (one per row) as CSV, with a line per feature and
// a column per map. Features without names are numbered from 1.
func writeTableMaps(w io.Writer, space *data.Space, names []string, maps *data.Matrix) error {
	out := table.NewWriter(w)
	out.Text("feature")
	out.Text(names...)
	out.EndRow()
	for feature := range space.Features {
		if space.Names != nil {
			out.Text(space.Names[feature])
		} else {
			out.Number(float64(feature + 1))
		}
		for i := range maps.Rows {
			out.Number(maps.Row(i)[feature])
		}
		out.EndRow()
	}
	return out.Flush()
}
