package figure

import (
	"html/template"

	"example.org/sigspace/data"
)

// mostCells is the most that a side of a matrix is drawn with. More could not be told apart.
const mostCells = 400

// Matrix shows maps of edges as symmetric matrices with named nodes.
type Matrix struct {
	Space     *data.Space
	Maps      []Map
	FindPeaks PeakFinder // of the edges to ring; may be nil
}

// matrixLayout is what matrix.js reads.
type matrixLayout struct {
	Nodes  []string `json:"nodes"`
	Merged int      `json:"merged"`
}

// Merged is the number of nodes in a row of the picture.
func (m Matrix) Merged() int { return (len(m.Space.Nodes) + mostCells - 1) / mostCells }

// markup packs one triangle with its diagonal, row by row.
func (m Matrix) markup(bool) template.HTML {
	k := m.Merged()
	rows := (len(m.Space.Nodes) + k - 1) / k
	triangle := cells{count: rows * (rows + 1) / 2, of: make([]int32, m.Space.Features)}
	for feature, edge := range m.Space.Edges() {
		row, column := max(edge.A, edge.B)/k, min(edge.A, edge.B)/k
		triangle.of[feature] = int32(row*(row+1)/2 + column)
	}
	return mapDrawing{
		class: "matrix", layout: matrixLayout{m.Space.NodeLabels(), k}, thing: "edge", maps: m.Maps, cells: triangle,
		findPeaks: m.FindPeaks, where: func(feature int) []string { return []string{m.Space.Names[feature]} },
	}.markup()
}
