package geometry

import (
	"fmt"
	"io"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/numeric/linalg"
)

// edgeSpace is a table whose features are the pairs of some nodes.
type edgeSpace struct{ tableSpace }

func (edgeSpace) Name() string { return "a symmetric matrix (--edges)" }

func (edgeSpace) InRow() bool { return false }

func (s edgeSpace) Consistent() bool {
	nodes, previous := len(s.Nodes), -1
	for _, row := range s.Excluded {
		if row <= previous {
			return false
		}
		previous = row
	}
	return s.tableSpace.Consistent() && nodes <= data.MaxNodes && s.Features == nodes*(nodes-1)/2 && previous < nodes+len(s.Excluded)
}

func (s edgeSpace) Describe(feature int) string { return "edge " + data.Quote(s.Label(feature)) }

func (s edgeSpace) MapFiles() []MapFile { return []MapFile{mapFile(s.Space, ".csv", s.writeSquares)} }

// writeSquares writes a map as a matrix with the nodes' names, and the background on its
// diagonal. Several maps lie one below the other, after a first column that names them.
func (s edgeSpace) writeSquares(w io.Writer, maps data.Maps) error {
	out, labels, several := table.NewWriter(w), s.NodeLabels(), maps.Values.Rows > 1
	if several {
		out.Text("map")
	}
	out.Text("node")
	out.Text(labels...)
	out.EndRow()
	for k := range maps.Values.Rows {
		values := maps.Values.Row(k)
		for a, label := range labels {
			if several {
				out.Text(maps.Names[k])
			}
			out.Text(label)
			for b := range labels {
				if a == b {
					out.Number(maps.Background)
				} else {
					out.Number(values[s.EdgeBetween(a, b)])
				}
			}
			out.EndRow()
		}
	}
	return out.Flush()
}

func (s edgeSpace) Figures(mean []float64, maps []figure.Map, rankBy *data.Matrix) []figure.Figure {
	average := figure.Map{Kind: figure.Kind{Title: "mean of the samples"}, Values: mean}
	matrix := figure.Matrix{Space: s.Space, Maps: append(slices.Clip(maps), average), FindPeaks: standingOut}
	caption := "The diagonal, and edges without a value, are grey. Rings mark the strongest edges that pass the threshold, if a few stand out. Where the nodes are many, only some are named; point at a cell to see its edge."
	if k := matrix.Merged(); k > 1 {
		caption += fmt.Sprintf(" A cell stands for %d × %[1]d edges, and shows the strongest of them.", k)
	}
	drawn := figure.NewFigure("Maps as matrices", caption, matrix).Widened()
	return []figure.Figure{drawn, rankedFigure(s, "edge", s.Features, rankBy, maps)}
}

// standingOut lists the few edges that are larger than all others. There may be none, as in a map of regions' scores.
func standingOut(values []float64) []int {
	const most = 20
	largest := LargestFeatures(linalg.Wrap(1, len(values), values), most+1)
	if len(largest) <= most {
		return largest
	}
	next := math.Abs(values[largest[most]])
	return slices.DeleteFunc(largest, func(j int) bool { return math.Abs(values[j]) == next })
}
