package geometry

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/format/table"
)

type tableSpace struct{ *data.Space }

func (tableSpace) Name() string { return "a text table or a spectrum" }

func (tableSpace) InRow() bool { return true }

func (s tableSpace) Consistent() bool {
	return s.Features >= 1 && s.Blocks == nil && (s.Names == nil || len(s.Names) == s.Features)
}

func (s tableSpace) Describe(feature int) string {
	if s.Names != nil {
		return "feature " + data.Quote(s.Names[feature])
	}
	return fmt.Sprintf("feature %d", feature+1)
}

func (s tableSpace) Label(feature int) string {
	if s.Names != nil {
		return s.Names[feature]
	}
	return strconv.Itoa(feature + 1)
}

func (s tableSpace) LinedUp(other *data.Space) bool {
	return s.Names == nil || other.Names == nil || slices.Equal(s.Names, other.Names)
}

func (s tableSpace) MapFiles() []MapFile { return []MapFile{mapFile(s.Space, ".csv", s.writeCSV)} }

// writeCSV writes a line per feature and a column per map. Features without names are numbered from 1.
func (s tableSpace) writeCSV(w io.Writer, maps data.Maps) error {
	out := table.NewWriter(w)
	out.Text("feature")
	out.Text(maps.Names...)
	out.EndRow()
	for feature := range s.Features {
		if s.Names != nil {
			out.Text(s.Names[feature])
		} else {
			out.Number(float64(feature + 1))
		}
		for i := range maps.Values.Rows {
			out.Number(maps.Values.Row(i)[feature])
		}
		out.EndRow()
	}
	return out.Flush()
}

func (s tableSpace) Figures(mean []float64, maps []figure.Map, rankBy *data.Matrix) []figure.Figure {
	var figures []figure.Figure
	if axis, label := spectralAxis(s.Space, mean); axis != nil {
		figures = spectrum{s.Space, axis, label}.figures(mean, maps)
	}
	most := s.Features
	if s.Names == nil {
		most = 20_000 // which are seldom looked up by their number
	}
	return append(figures, rankedFigure(Of(s.Space), "feature", most, rankBy, maps))
}
